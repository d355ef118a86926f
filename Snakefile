import json
from pathlib import Path

from snakemake.exceptions import WorkflowError
from snakemake.settings.types import DeploymentMethod
from snakemake.utils import min_version

min_version("9.27")

from ordrum.errors import UserError
from ordrum.study.plan.code import code_digest
from ordrum.study.plan.commands import Commands, address, untracked
from ordrum.study.plan.downloads import downloads
from ordrum.study.plan.jobs import one_of, paths
from ordrum.study.plan.needs import Needs, asked
from ordrum.study.plan.outdated import Outdated
from ordrum.study.plan.plan import Plan
from ordrum.study.plan.subjects import as_json
from ordrum.study.plan.terminal import shorten_errors
from ordrum.study.schema.load import load_study, refuse

HOME = Path(workflow.current_basedir.get_path_or_uri(secret_free=True))
SCRIPTS = HOME / "workflow/scripts"
ENVIRONMENT = HOME / "envs/ordrum.yaml"

deployment = workflow.deployment_settings.deployment_method
command = Commands(SCRIPTS, in_conda=DeploymentMethod.CONDA in deployment)


# Snakemake merges a study into an earlier configfile key by key, so only the demo may load this.
if not workflow.overwrite_configfiles and "name" not in config:

    configfile: HOME / "config/config.yaml"


try:
    study_files = [Path(file) for file in workflow.configfiles]
    study = load_study(config, study_files)
    plan = Plan(study)
    refuse(plan.mistakes(), study_files)
except UserError as error:
    raise WorkflowError(str(error)) from None

layout, inputs, needs = plan.layout, plan.inputs, Needs(plan)
outdated = Outdated(workflow, plan)
shorten_errors(workflow)


onstart:
    outdated.at_start()


onerror:
    outdated.after_fault()


onsuccess:
    outdated.after_success()


wildcard_constraints:
    corpus="[^/]+",
    graph="[^/]+",
    model="[^/]+",
    source="[^/]+",
    seed=r"\d+",


rule all:
    default_target: True
    input:
        layout.report,
        plan.report.tables,
        paths(layout.vectors, plan.training.runs),
        paths(layout.edges, plan.graphs.all),


rule fetch:
    """Download everything, so that the other jobs need no network."""
    input:
        downloads(plan),


include: "rules/sources.smk"
include: "rules/corpus.smk"
include: "rules/graphs.smk"
include: "rules/train.smk"
include: "rules/tune.smk"
include: "rules/vectors.smk"
include: "rules/evaluate.smk"
include: "rules/ner.smk"
include: "rules/scores.smk"
include: "rules/report.smk"
