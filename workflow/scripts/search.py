from pathlib import Path

from ordrum.models.presets import ModelSpec
from ordrum.study.job import JobContext
from ordrum.study.stored import TrainingInputs
from ordrum.study.trials import trials_of
from ordrum.tables.keys import TableFile
from ordrum.tune.choice import write_choice
from ordrum.tune.search import OptunaSpace, search


def main(
    job: JobContext,
    inputs: TrainingInputs,
    recipe: ModelSpec,
    tests: dict[str, list[TableFile]],
    seeds: list[int],
    work: Path,
    space: OptunaSpace,
) -> None:
    trials = trials_of(job, inputs, recipe, tests, seeds, work)
    write_choice(search(space, trials.run), "search", job.outputs["choice"])
