"""The trials of a tuned model, as its jobs run them."""

from pathlib import Path

from ordrum.models.presets import ModelSpec
from ordrum.models.train import Trainer
from ordrum.study.job import JobContext
from ordrum.study.stored import TrainingInputs
from ordrum.tables.keys import TableFile
from ordrum.tune.dev_pairs import DevPairs
from ordrum.tune.trials import Trials


def trials_of(
    job: JobContext,
    inputs: TrainingInputs,
    recipe: ModelSpec,
    tests: dict[str, list[TableFile]],
    seeds: list[int],
    work: Path,
) -> Trials:
    trainer = Trainer(*inputs.load())
    dev = DevPairs(tests, trainer.corpus.policy, trainer.corpus.words)
    return Trials(trainer, recipe, dev, seeds, job.threads, inputs.cache(job, work))
