from ordrum.study.plan.evaluations import ORACLES, UNTOUCHED

evaluations = plan.evaluations
UNTOUCHED_TASK = "{task}%s" % UNTOUCHED


rule test_pairs:
    input:
        lambda wildcards: inputs.declared(evaluations.test_pair_files(wildcards.corpus)),
    output:
        layout.test_pairs,
    log:
        layout.log("test_pairs", "{corpus}"),
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **asked(needs.parsing),
    params:
        script=command("test_pairs.py"),
        policy=lambda wildcards: as_json(study.corpora[wildcards.corpus].policy),
        contents=lambda wildcards: inputs.digest(evaluations.test_pair_files(wildcards.corpus)),
        code=code_digest(SCRIPTS / "test_pairs.py"),
    shell:
        "{params.script} --log {log:q} --files {input:q} --policy {params.policy:q}"
        " --output {output:q}"


rule touched:
    input:
        files=lambda wildcards: inputs.declared(evaluations.files_of(**wildcards)),
        edges=lambda wildcards: evaluations.edge_files(wildcards.corpus),
    output:
        evaluations.touched,
    log:
        layout.log("touched", "{corpus}", "{task}"),
    conda:
        ENVIRONMENT
    resources:
        **asked(needs.parsing),
    params:
        script=command("touched.py"),
        kind=lambda wildcards: evaluations.of(**wildcards).kind,
        tasks=lambda wildcards: evaluations.tasks(evaluations.of(**wildcards)),
        policy=lambda wildcards: as_json(study.corpora[wildcards.corpus].policy),
        contents=lambda wildcards: inputs.digest(evaluations.files_of(**wildcards)),
        code=code_digest(SCRIPTS / "touched.py"),
    shell:
        "{params.script} --log {log:q} --files {input.files:q} --edges {input.edges:q}"
        " --kind {params.kind:q} --tasks {params.tasks:q} --policy {params.policy:q}"
        " --output {output:q}"


rule similarity:
    input:
        unpack(plan.subjects.scored_files),
        files=lambda wildcards: inputs.declared(evaluations.files_of(**wildcards)),
    output:
        layout.result,
    log:
        layout.log("{task}", "{corpus}", "{model}", "seed{seed}"),
    wildcard_constraints:
        task=evaluations.named("pairs"),
    conda:
        ENVIRONMENT
    resources:
        **asked(needs.scoring),
    params:
        script=command("similarity.py"),
        tasks=lambda wildcards: evaluations.tasks(evaluations.of(**wildcards)),
        metrics=lambda wildcards: evaluations.of(**wildcards).metrics,
        policy=plan.subjects.scored_policy,
        contents=lambda wildcards: inputs.digest(evaluations.files_of(**wildcards)),
        code=code_digest(SCRIPTS / "similarity.py"),
    shell:
        "{params.script} --log {log:q} --vectors {input.vectors:q} --subwords {input.subwords:q}"
        " --files {input.files:q} --tasks {params.tasks:q} --metrics {params.metrics:q}"
        " --policy {params.policy:q} --output {output:q}"


rule untouched_pairs:
    input:
        result=layout.result,
        touched=lambda wildcards: evaluations.touched_files(evaluations.of(**wildcards)),
    output:
        layout.result.replace("{task}", UNTOUCHED_TASK),
    log:
        layout.log(UNTOUCHED_TASK, "{corpus}", "{model}", "seed{seed}"),
    wildcard_constraints:
        task=evaluations.named("pairs"),
    conda:
        ENVIRONMENT
    resources:
        **asked(needs.parsing),
    params:
        script=command("untouched_pairs.py"),
        code=code_digest(SCRIPTS / "untouched_pairs.py"),
    shell:
        "{params.script} --log {log:q} --result {input.result:q} --touched {input.touched:q}"
        " --output {output:q}"


rule answers:
    input:
        unpack(plan.subjects.scored_files),
        files=lambda wildcards: inputs.declared(evaluations.files_of(**wildcards)),
    output:
        evaluations.answers,
    log:
        layout.log("answers", "{task}", "{corpus}", "{model}", "seed{seed}"),
    conda:
        ENVIRONMENT
    resources:
        **asked(needs.scoring),
    params:
        script=command("answers.py"),
        policy=plan.subjects.scored_policy,
        contents=lambda wildcards: inputs.digest(evaluations.files_of(**wildcards)),
        code=code_digest(SCRIPTS / "answers.py"),
    shell:
        "{params.script} --log {log:q} --vectors {input.vectors:q} --subwords {input.subwords:q}"
        " --files {input.files:q} --policy {params.policy:q} --output {output:q}"


rule analogies:
    input:
        answers=evaluations.answers,
        touched=lambda wildcards: evaluations.touched_files(evaluations.of(**wildcards)),
    output:
        layout.result,
    log:
        layout.log("{task}", "{corpus}", "{model}", "seed{seed}"),
    wildcard_constraints:
        task=evaluations.named("analogies"),
    conda:
        ENVIRONMENT
    resources:
        **asked(needs.parsing),
    params:
        script=command("analogies.py"),
        code=code_digest(SCRIPTS / "analogies.py"),
    shell:
        "{params.script} --log {log:q} --task {wildcards.task:q} --answers {input.answers:q}"
        " --touched {input.touched:q} --output {output:q}"


rule oracle:
    input:
        lambda wildcards: inputs.declared(evaluations.oracle_sources(**wildcards)),
    output:
        evaluations.oracle,
    log:
        layout.log("oracle", "{language}", "{task}"),
    conda:
        ENVIRONMENT
    resources:
        **asked(needs.parsing),
    params:
        script=command("oracle.py", long=True),
        kind=lambda wildcards: evaluations.in_language(**wildcards).kind,
        min_count=lambda wildcards: evaluations.min_count(evaluations.in_language(**wildcards)),
        contents=lambda wildcards: inputs.digest(evaluations.oracle_sources(**wildcards)),
        code=code_digest(SCRIPTS / "oracle.py"),
    shell:
        "{params.script} --log {log:q} --files {input:q} --kind {params.kind:q}"
        " --min-count {params.min_count:q} --output {output:q}"


rule qvec:
    input:
        unpack(plan.subjects.scored_files),
        oracle=lambda wildcards: evaluations.oracle_file(evaluations.of(**wildcards)),
    output:
        layout.result,
    log:
        layout.log("{task}", "{corpus}", "{model}", "seed{seed}"),
    wildcard_constraints:
        task=evaluations.named(*ORACLES),
    conda:
        ENVIRONMENT
    resources:
        **asked(needs.scoring),
    params:
        script=command("qvec.py"),
        policy=plan.subjects.scored_policy,
        code=code_digest(SCRIPTS / "qvec.py"),
    shell:
        "{params.script} --log {log:q} --task {wildcards.task:q} --vectors {input.vectors:q}"
        " --subwords {input.subwords:q} --oracle {input.oracle:q} --policy {params.policy:q}"
        " --output {output:q}"
