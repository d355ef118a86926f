from pathlib import Path

from ordrum.models.presets import Recipe
from ordrum.study.job import Running
from ordrum.study.stored import TrainingInputs
from ordrum.study.trials import trials_of
from ordrum.tables.keys import TableFile
from ordrum.tune.choice import write_choice
from ordrum.tune.search import Space, search


def main(
    job: Running,
    inputs: TrainingInputs,
    recipe: Recipe,
    tests: dict[str, list[TableFile]],
    seeds: list[int],
    work: Path,
    space: Space,
) -> None:
    trials = trials_of(job, inputs, recipe, tests, seeds, work)
    write_choice(search(space, trials.run), "search", job.outputs["choice"])
