trial_jobs = study.rule(training.trial)


rule trial:
    input:
        trial_jobs.input,
    output:
        layout.trial,
    log:
        trial_jobs.log,
    benchmark:
        trial_jobs.benchmark
    priority: BEFORE_TRAINING
    conda:
        ENVIRONMENT
    threads: trial_jobs.threads
    resources:
        **trial_jobs.resources,
    params:
        job=trial_jobs.description,
    shell:
        study.command


choose_jobs = study.rule(training.choose)


rule choose:
    input:
        choose_jobs.input,
    output:
        layout.choice,
    log:
        choose_jobs.log,
    benchmark:
        choose_jobs.benchmark
    wildcard_constraints:
        model=study.tuned("grid"),
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **choose_jobs.resources,
    params:
        job=choose_jobs.description,
    shell:
        study.command


search_jobs = study.rule(training.search)


rule search:
    input:
        search_jobs.input,
    output:
        layout.choice,
    log:
        search_jobs.log,
    benchmark:
        search_jobs.benchmark
    wildcard_constraints:
        model=study.tuned("search"),
    priority: BEFORE_TRAINING
    conda:
        ENVIRONMENT
    threads: search_jobs.threads
    resources:
        **search_jobs.resources,
    params:
        job=search_jobs.description,
    shell:
        study.command
