from pathlib import Path

from ordrum.files import write_json
from ordrum.models.presets import ModelSpec
from ordrum.study.job import JobContext
from ordrum.study.stored import TrainingInputs
from ordrum.study.trials import trials_of
from ordrum.tables.keys import TableFile
from ordrum.tune.trial import TrialValues


def main(
    job: JobContext,
    inputs: TrainingInputs,
    recipe: ModelSpec,
    tests: dict[str, list[TableFile]],
    seeds: list[int],
    work: Path,
    point: TrialValues,
) -> None:
    trial = trials_of(job, inputs, recipe, tests, seeds, work).run(point)
    write_json(job.outputs["trial"], dict(trial))
