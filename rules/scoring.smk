score_jobs = study.rule(scoring.score)


rule score:
    input:
        score_jobs.input,
    output:
        layout.quick_results,
    log:
        score_jobs.log,
    benchmark:
        score_jobs.benchmark
    priority: SCORING
    conda:
        ENVIRONMENT
    resources:
        **score_jobs.resources,
    params:
        job=score_jobs.description,
    shell:
        study.command


prepare_jobs = study.rule(scoring.prepare)
slow_jobs = study.rule(scoring.score_slow)

# A task's rules have its name, so that a profile can give each its own resources.
for task_name, task in TASKS.items():
    if task.preparation:

        rule:
            name:
                f"{task_name}_{task.preparation[0]}"
            input:
                prepare_jobs.input,
            output:
                layout.prepared(*task.preparation),
            log:
                prepare_jobs.log,
            benchmark:
                prepare_jobs.benchmark
            wildcard_constraints:
                task=study.tests(task_name),
            priority: BEFORE_TRAINING
            conda:
                ENVIRONMENT
            threads: prepare_jobs.threads
            resources:
                **prepare_jobs.resources,
            params:
                job=prepare_jobs.description,
            shell:
                study.command

    for rule_name, models in study.slow_rules(task).items():

        rule:
            name:
                rule_name
            input:
                slow_jobs.input,
            output:
                layout.result,
            log:
                slow_jobs.log,
            benchmark:
                slow_jobs.benchmark
            wildcard_constraints:
                model=models,
                task=study.tests(task_name),
            priority: TRAINING
            conda:
                ENVIRONMENT
            threads: slow_jobs.threads
            resources:
                **slow_jobs.resources,
            params:
                job=slow_jobs.description,
            shell:
                study.command


scores_jobs = study.rule(scoring.scores)


rule scores:
    input:
        scores_jobs.input,
    output:
        study.tables,
    log:
        scores_jobs.log,
    benchmark:
        scores_jobs.benchmark
    conda:
        ENVIRONMENT
    resources:
        **scores_jobs.resources,
    params:
        job=scores_jobs.description,
    shell:
        study.command
