from pathlib import Path

from ordrum.io.files import write_json
from ordrum.io.tables.columns import TableFile
from ordrum.study.job import JobContext
from ordrum.study.stored import TrainingInputs
from ordrum.study.tuning import trials_of
from ordrum.training.search import TrialValues
from ordrum.training.spec import ModelSpec


def main(
    job: JobContext,
    inputs: TrainingInputs,
    spec: ModelSpec,
    tests: dict[str, list[TableFile]],
    seeds: list[int],
    work: Path,
    point: TrialValues,
) -> None:
    trial = trials_of(job, inputs, spec, tests, seeds, work).run(point)
    write_json(job.outputs["trial"], dict(trial))
