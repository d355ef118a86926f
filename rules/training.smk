train_jobs = study.rule(training.train)


rule train:
    input:
        train_jobs.input,
    output:
        layout.vectors,
        layout.matrices,
        layout.record,
    log:
        train_jobs.log,
    benchmark:
        train_jobs.benchmark
    wildcard_constraints:
        model=study.models(),
    priority: TRAINING
    conda:
        ENVIRONMENT
    threads: train_jobs.threads
    resources:
        **train_jobs.resources,
    params:
        job=train_jobs.description,
    shell:
        study.command


use rule train as train_with_subwords with:
    output:
        layout.vectors,
        layout.matrices,
        layout.record,
        layout.fasttext_bin,
    wildcard_constraints:
        model=study.models(subwords=True),


retrofit_jobs = study.rule(training.retrofit)


rule retrofit:
    input:
        retrofit_jobs.input,
    output:
        layout.vectors,
        layout.matrices,
        layout.record,
    log:
        retrofit_jobs.log,
    benchmark:
        retrofit_jobs.benchmark
    wildcard_constraints:
        model=study.models(retrofit=True),
    conda:
        ENVIRONMENT
    resources:
        **retrofit_jobs.resources,
    params:
        job=retrofit_jobs.description,
    shell:
        study.command
