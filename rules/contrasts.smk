contrast_jobs = study.rule(contrasts.contrast)


rule contrast:
    input:
        contrast_jobs.input,
    output:
        layout.contrast,
        layout.contrast_record,
    log:
        contrast_jobs.log,
    benchmark:
        contrast_jobs.benchmark
    # A mistake in a column shows only once the text is read, and should not wait for the models.
    priority: BEFORE_TRAINING
    conda:
        ENVIRONMENT
    threads: contrast_jobs.threads
    resources:
        **contrast_jobs.resources,
    params:
        job=contrast_jobs.description,
    shell:
        study.command


slice_vectors_jobs = study.rule(contrasts.slice_vectors)


rule slice_vectors:
    input:
        slice_vectors_jobs.input,
    output:
        layout.slice_vectors,
    log:
        slice_vectors_jobs.log,
    benchmark:
        slice_vectors_jobs.benchmark
    priority: TRAINING
    conda:
        ENVIRONMENT
    threads: slice_vectors_jobs.threads
    resources:
        **slice_vectors_jobs.resources,
    params:
        job=slice_vectors_jobs.description,
    shell:
        study.command
