download_jobs = study.rule(downloads.download)


rule download:
    input:
        download_jobs.input,
    output:
        layout.source,
    log:
        download_jobs.log,
    benchmark:
        download_jobs.benchmark
    priority: BEFORE_TRAINING
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **download_jobs.resources,
    params:
        job=download_jobs.description,
    shell:
        study.command


download_url_jobs = study.rule(downloads.download_url)


rule download_url:
    input:
        download_url_jobs.input,
    output:
        layout.download,
    log:
        download_url_jobs.log,
    benchmark:
        download_url_jobs.benchmark
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **download_url_jobs.resources,
    params:
        job=download_url_jobs.description,
    shell:
        study.command


if study.plan.study.demo:
    demo_jobs = study.rule(downloads.demo_inputs)

    rule demo_inputs:
        input:
            demo_jobs.input,
        output:
            list(downloads.demo_inputs(study.plan).outputs.values()),
        log:
            demo_jobs.log,
        benchmark:
            demo_jobs.benchmark
        localrule: True
        conda:
            ENVIRONMENT
        resources:
            **demo_jobs.resources,
        params:
            job=demo_jobs.description,
        shell:
            study.command
