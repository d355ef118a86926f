from ordrum.study.plan.labels import result_labels


rule scores:
    input:
        paths(layout.result, plan.results),
    output:
        scores=layout.scores,
        summary=plan.subjects.summary,
    log:
        layout.log("scores"),
    conda:
        ENVIRONMENT
    resources:
        **asked(needs.tables),
    params:
        script=command("scores.py", long=True),
        labels=lambda _: result_labels(plan),
        code=code_digest(SCRIPTS / "scores.py"),
    shell:
        "{params.script} --log {log:q} --results {input:q}"
        " --labels {params.labels:q} --scores {output.scores:q} --summary {output.summary:q}"


rule comparisons:
    input:
        paths(layout.result, plan.results),
    output:
        layout.comparisons,
    log:
        layout.log("comparisons"),
    conda:
        ENVIRONMENT
    resources:
        **asked(needs.tables),
    params:
        script=command("comparisons.py", long=True),
        labels=lambda _: result_labels(plan),
        baseline=study.baseline or "",
        code=code_digest(SCRIPTS / "comparisons.py"),
    shell:
        "{params.script} --log {log:q} --results {input:q}"
        " --labels {params.labels:q} --baseline={params.baseline:q} --output {output:q}"
