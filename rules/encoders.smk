fetch_encoder_jobs = study.rule(encoders.fetch_encoder)


rule fetch_encoder:
    input:
        fetch_encoder_jobs.input,
    output:
        layout.encoder,
    log:
        fetch_encoder_jobs.log,
    benchmark:
        fetch_encoder_jobs.benchmark
    priority: BEFORE_TRAINING
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **fetch_encoder_jobs.resources,
    params:
        job=fetch_encoder_jobs.description,
    shell:
        study.command


encode_jobs = study.rule(encoders.encode)


rule encode:
    input:
        encode_jobs.input,
    output:
        layout.encoded,
    log:
        encode_jobs.log,
    benchmark:
        encode_jobs.benchmark
    priority: BEFORE_TRAINING
    conda:
        ENVIRONMENT
    threads: encode_jobs.threads
    resources:
        **encode_jobs.resources,
    params:
        job=encode_jobs.description,
    shell:
        study.command
