from pathlib import Path

from ordrum.io.files import write_json
from ordrum.io.tables.columns import TableFile
from ordrum.study.job import JobContext
from ordrum.study.stored import TrainingInputs
from ordrum.study.tuning import trials_of
from ordrum.training.presets import ModelSpec
from ordrum.training.search import TrialValues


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
