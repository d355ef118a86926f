from ordrum.sources.table import SOURCES
from ordrum.study.schema.paths import DEMO_FOLDER, DEMO_INPUTS


rule download:
    output:
        layout.source,
    log:
        layout.log("download", "{source}"),
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **asked(needs.download),
    params:
        script=command("download.py"),
        mirror=address(study.mirror),
        downloads=untracked(layout.downloads),
        checksum=lambda wildcards: SOURCES[wildcards.source].sha256,
    shell:
        "{params.script} --log {log:q} --name {wildcards.source:q} --downloads {params.downloads:q}"
        " --mirror={params.mirror:q} --output {output:q}"


if study.demo:

    rule demo_inputs:
        output:
            DEMO_INPUTS,
        log:
            layout.log("demo_inputs"),
        localrule: True
        conda:
            ENVIRONMENT
        resources:
            **asked(needs.parsing),
        params:
            script=command("demo_inputs.py"),
            folder=untracked(DEMO_FOLDER),
            code=code_digest(SCRIPTS / "demo_inputs.py"),
        shell:
            "{params.script} --log {log:q} --folder {params.folder:q}"
