from pathlib import Path

from ordrum.files import write_json
from ordrum.models.presets import Recipe
from ordrum.study.job import Running
from ordrum.study.stored import TrainingInputs
from ordrum.study.trials import trials_of
from ordrum.tables.keys import TableFile
from ordrum.tune.trial import Values


def main(
    job: Running,
    inputs: TrainingInputs,
    recipe: Recipe,
    tests: dict[str, list[TableFile]],
    seeds: list[int],
    work: Path,
    point: Values,
) -> None:
    trial = trials_of(job, inputs, recipe, tests, seeds, work).run(point)
    write_json(job.outputs["trial"], dict(trial))
