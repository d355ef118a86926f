neighbours_jobs = study.rule(reporting.neighbours)


rule neighbours:
    input:
        neighbours_jobs.input,
    output:
        layout.neighbours,
    log:
        neighbours_jobs.log,
    benchmark:
        neighbours_jobs.benchmark
    conda:
        ENVIRONMENT
    resources:
        **neighbours_jobs.resources,
    params:
        job=neighbours_jobs.description,
    shell:
        study.command


report_jobs = study.rule(reporting.report)


rule report:
    input:
        report_jobs.input,
    output:
        report(str(layout.report), category="Report"),
        layout.report_index,
        layout.finding,
    log:
        report_jobs.log,
    benchmark:
        report_jobs.benchmark
    conda:
        ENVIRONMENT
    resources:
        **report_jobs.resources,
    params:
        job=report_jobs.description,
    shell:
        study.command
