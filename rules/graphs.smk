saol_scrape_jobs = study.rule(graphs.saol_scrape)


rule saol_scrape:
    input:
        saol_scrape_jobs.input,
    output:
        layout.scraped,
    log:
        saol_scrape_jobs.log,
    benchmark:
        saol_scrape_jobs.benchmark
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **saol_scrape_jobs.resources,
    params:
        job=saol_scrape_jobs.description,
    shell:
        study.command


lexicon_jobs = study.rule(graphs.lexicon)


rule lexicon:
    input:
        lexicon_jobs.input,
    output:
        layout.entries,
    log:
        lexicon_jobs.log,
    benchmark:
        lexicon_jobs.benchmark
    priority: BEFORE_TRAINING
    conda:
        ENVIRONMENT
    resources:
        **lexicon_jobs.resources,
    params:
        job=lexicon_jobs.description,
    shell:
        study.command


graph_jobs = study.rule(graphs.graph)


rule graph:
    input:
        graph_jobs.input,
    output:
        layout.edges,
        layout.graph_statistics,
    log:
        graph_jobs.log,
    benchmark:
        graph_jobs.benchmark
    priority: BEFORE_TRAINING
    conda:
        ENVIRONMENT
    resources:
        **graph_jobs.resources,
    params:
        job=graph_jobs.description,
    shell:
        study.command
