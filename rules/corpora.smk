wikipedia_date_jobs = study.rule(corpora.wikipedia_date)


rule wikipedia_date:
    input:
        wikipedia_date_jobs.input,
    output:
        layout.dump,
    log:
        wikipedia_date_jobs.log,
    benchmark:
        wikipedia_date_jobs.benchmark
    wildcard_constraints:
        wiki=r"\w+",
        when=r"latest|[\d-]+",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **wikipedia_date_jobs.resources,
    params:
        job=wikipedia_date_jobs.description,
    shell:
        study.command


wikipedia_fetch_jobs = study.rule(corpora.wikipedia_fetch)


rule wikipedia_fetch:
    input:
        wikipedia_fetch_jobs.input,
    output:
        layout.dump_files,
    log:
        wikipedia_fetch_jobs.log,
    benchmark:
        wikipedia_fetch_jobs.benchmark
    localrule: True
    conda:
        ENVIRONMENT
    threads: wikipedia_fetch_jobs.threads
    resources:
        **wikipedia_fetch_jobs.resources,
    params:
        job=wikipedia_fetch_jobs.description,
    shell:
        study.command


corpus_jobs = study.rule(corpora.corpus)


rule corpus:
    input:
        corpus_jobs.input,
    output:
        layout.vocabulary,
        layout.ids,
        layout.documents,
        layout.corpus_statistics,
    log:
        corpus_jobs.log,
    benchmark:
        corpus_jobs.benchmark
    priority: BEFORE_TRAINING
    conda:
        ENVIRONMENT
    threads: corpus_jobs.threads
    resources:
        **corpus_jobs.resources,
    params:
        job=corpus_jobs.description,
    shell:
        study.command


store_vectors_jobs = study.rule(corpora.store_vectors)


rule store_vectors:
    input:
        store_vectors_jobs.input,
    output:
        layout.store,
        layout.store_record,
    log:
        store_vectors_jobs.log,
    benchmark:
        store_vectors_jobs.benchmark
    conda:
        ENVIRONMENT
    resources:
        **store_vectors_jobs.resources,
    params:
        job=store_vectors_jobs.description,
    shell:
        study.command
