"""Training with one choice of settings and scoring it. No finished trial is ever trained again."""

import logging
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from statistics import fmean

from ordrum.cache import Cache, digest_of
from ordrum.models.presets import ModelSpec
from ordrum.models.train import Trainer
from ordrum.training.checkpoint import Checkpoint
from ordrum.training.model import Diverged
from ordrum.tune.dev_pairs import DevPairs
from ordrum.tune.trial import Trial, TrialValues, describe

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Trials:
    trainer: Trainer
    recipe: ModelSpec
    dev: DevPairs
    seeds: Sequence[int]
    threads: int
    cache: Cache
    """Keyed by the trainer's inputs and code."""

    def run(self, values: TrialValues) -> Trial:
        recipe = self.recipe.varied(values)
        cache = self.cache.within(asdict(recipe), self.dev.pairs)
        runs = []
        for seed in self.seeds:
            # Not named by the key: after a kill and a change, nothing would remove it.
            checkpoint = Checkpoint(
                cache.folder / f"{digest_of(values, seed)}.npz", cache.key(seed)
            )
            runs.append(cache.value(partial(self._scores, recipe, seed, checkpoint), seed))
            checkpoint.remove()
        scores = {task: fmean(run[task] for run in runs) for task in runs[0] if all(runs)}
        objective = fmean(scores.values()) if scores else None
        outcome = "diverged" if objective is None else f"dev {objective:.4f}"
        logger.debug(f"{describe(values)}: {outcome}")
        return Trial(values=values, scores=scores, objective=objective)

    def _scores(self, recipe: ModelSpec, seed: int, checkpoint: Checkpoint) -> dict[str, float]:
        try:
            scores = self.dev.scores(self.trainer.train(recipe, seed, self.threads, checkpoint))
        except Diverged:
            return {}
        return scores if all(map(math.isfinite, scores.values())) else {}
