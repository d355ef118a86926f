from pathlib import Path

from ordrum.io.tables.columns import TableFile
from ordrum.study.job import JobContext
from ordrum.study.stored import TrainingInputs
from ordrum.study.tuning import trials_of, write_choice
from ordrum.training.search import OptunaSpace, search
from ordrum.training.spec import ModelSpec


def main(
    job: JobContext,
    inputs: TrainingInputs,
    spec: ModelSpec,
    tests: dict[str, list[TableFile]],
    seeds: list[int],
    work: Path,
    space: OptunaSpace,
) -> None:
    trials = trials_of(job, inputs, spec, tests, seeds, work)
    write_choice(search(space, trials.run), "search", job.outputs["choice"])
