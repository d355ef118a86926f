from pathlib import Path

from snakemake.exceptions import WorkflowError
from snakemake.settings.types import DeploymentMethod
from snakemake.utils import min_version

min_version("9.27")

from ordrum.cli.home import HOME, refuse_windows
from ordrum.errors import UserError

try:
    refuse_windows()
except UserError as error:
    raise WorkflowError(str(error)) from None

from ordrum.registry import TASKS
from ordrum.study.plan import contrasts, corpora, downloads, encoders, graphs, scoring, training
from ordrum.study.plan import report as reporting
from ordrum.study.plan.rules import Workflow

ENVIRONMENT = HOME / "envs/ordrum.yaml"
# Long jobs start early, so that short ones fill the cores at the end.
BEFORE_TRAINING, TRAINING, SCORING = 3, 2, 1

# Snakemake merges a study into an earlier configfile key by key, so only the demo may load this.
if not workflow.configfiles and "name" not in config:

    configfile: HOME / "config/config.yaml"


try:
    study = Workflow(
        config,
        [Path(file) for file in workflow.configfiles],
        HOME / "workflow/scripts",
        in_conda=DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method,
    )
except UserError as error:
    raise WorkflowError(str(error)) from None
layout = study.layout


onstart:
    study.at_start()
    try:
        study.check_inputs()
    except UserError as error:
        raise WorkflowError(str(error)) from None


onerror:
    study.at_end()


onsuccess:
    study.at_end()


wildcard_constraints:
    contrast="[^/]+",
    corpus="[^/]+",
    download="[^/]+",
    graph="[^/]+",
    language="[^/]+",
    model="[^/]+",
    source="[^/]+",
    seed=r"\d+",


rule all:
    default_target: True
    input:
        study.results,


rule fetch:
    """Download everything, so that the other jobs need no network."""
    input:
        study.downloads,


include: "rules/downloads.smk"
include: "rules/corpora.smk"
include: "rules/graphs.smk"
include: "rules/encoders.smk"
include: "rules/training.smk"
include: "rules/tuning.smk"
include: "rules/scoring.smk"
include: "rules/contrasts.smk"
include: "rules/report.smk"
