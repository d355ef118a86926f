"""Tuning a model: its trials, their scores on the `dev` pairs, and the values that win."""

import json
import logging
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import fmean

import numpy as np
from scipy.stats import spearmanr

from ordrum.errors import UserError
from ordrum.graphs.rated_pairs import read_rated_pairs
from ordrum.io.cache import Cache, digest_of
from ordrum.io.files import write_json
from ordrum.io.tables.columns import TableFile, TableSource
from ordrum.study.job import JobContext
from ordrum.study.stored import TrainingInputs
from ordrum.text.policy import TextPolicy
from ordrum.training.model import Diverged
from ordrum.training.native.checkpoint import Checkpoint
from ordrum.training.search import Trial, TrialValues, describe
from ordrum.training.spec import ModelSpec
from ordrum.training.train import Trainer
from ordrum.vectors.vectors import Vectors

logger = logging.getLogger(__name__)

MIN_PAIRS = 20


class DevPairs:
    """The rated word pairs that tuning scores on: each task's `dev` pairs within a vocabulary."""

    def __init__(
        self, tasks: Mapping[str, Sequence[TableSource]], policy: TextPolicy, words: Sequence[str]
    ) -> None:
        known = set(words)
        self.pairs: dict[str, list[tuple[str, str, float]]] = {}
        for task, files in sorted(tasks.items()):
            covered = [
                (*pair.words, pair.rating)
                for pair in read_rated_pairs(files, policy)
                if pair.split == "dev" and pair.words and known.issuperset(pair.words)
            ]
            if len(covered) < MIN_PAIRS:
                raise UserError(
                    f"The corpus covers {len(covered)} `dev` pairs of {task}, and tuning needs "
                    f"{MIN_PAIRS}. Tune on a larger corpus, or remove the task."
                )
            self.pairs[task] = covered

    def scores(self, vectors: Vectors) -> dict[str, float]:
        """Compute each task's Spearman correlation between the cosines and the ratings."""
        scores = {}
        for task, pairs in self.pairs.items():
            *sides, ratings = zip(*pairs, strict=True)
            a, b = (
                vectors.matrix[[vectors.token_rows[w] for w in side]].astype(float)
                for side in sides
            )
            cosines = np.sum(a * b, axis=1) / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1)
            scores[task] = float(spearmanr(cosines.round(12), ratings).statistic)
        return scores


@dataclass(frozen=True)
class Trials:
    """Trains and scores a model with the values that tuning tries, and caches the scores."""

    trainer: Trainer
    spec: ModelSpec
    dev: DevPairs
    seeds: Sequence[int]
    threads: int
    cache: Cache
    """The scores of earlier trials with the same inputs and code."""

    def run(self, values: TrialValues) -> Trial:
        spec = self.spec.varied(values)
        cache = self.cache.within(spec.given(), self.dev.pairs)
        runs = []
        for seed in self.seeds:
            # Not named by the key: after a kill and a change, nothing would remove it.
            checkpoint = Checkpoint(
                cache.folder / f"{digest_of(values, seed)}.npz", cache.key(seed)
            )
            runs.append(cache.value(partial(self._scores, spec, seed, checkpoint), seed))
            checkpoint.remove()
        scores = {task: fmean(run[task] for run in runs) for task in runs[0] if all(runs)}
        objective = fmean(scores.values()) if scores else None
        outcome = "diverged" if objective is None else f"dev {objective:.4f}"
        logger.debug(f"{describe(values)}: {outcome}")
        return Trial(values=values, scores=scores, objective=objective)

    def _scores(self, spec: ModelSpec, seed: int, checkpoint: Checkpoint) -> dict[str, float]:
        try:
            scores = self.dev.scores(self.trainer.train(spec, seed, self.threads, checkpoint))
        except Diverged:
            return {}
        return scores if all(map(math.isfinite, scores.values())) else {}


def write_choice(trials: Sequence[Trial], method: str, output: Path) -> None:
    """Write a JSON file with the best trial's values, and with all the trials."""
    scored = [trial for trial in trials if trial["objective"] is not None]
    if not scored:
        raise UserError("Training diverged in every trial. Lower `learning_rate`.")
    # A tie must not depend on the order in which the study lists the values.
    best = max(scored, key=lambda trial: (trial["objective"], json.dumps(trial["values"])))
    logger.info(f"Chosen on dev: {describe(best['values'])}.")
    write_json(output, {"method": method, "choice": best["values"], "trials": trials})


def trials_of(
    job: JobContext,
    inputs: TrainingInputs,
    spec: ModelSpec,
    tests: dict[str, list[TableFile]],
    seeds: list[int],
    work: Path,
) -> Trials:
    trainer = Trainer(*inputs.load())
    dev = DevPairs(tests, trainer.corpus.policy, trainer.corpus.words)
    return Trials(trainer, spec, dev, seeds, job.threads, inputs.cache(job, work))
