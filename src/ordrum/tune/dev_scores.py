"""Scoring a trial on the pairs that `write_dev_pairs` wrote.

Apart from that, so that an edit to the readers of test sets trains no trial again.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from ordrum.errors import UserError
from ordrum.files import read_json
from ordrum.training.model import Matrix

FEWEST_PAIRS = 20


class DevPairs:
    """Those inside a vocabulary."""

    def __init__(self, path: Path, words: Sequence[str]) -> None:
        rows = {word: row for row, word in enumerate(words)}
        self._tasks = {}
        for task, pairs in read_json(path)["pairs"].items():
            covered = [
                (rows[a], rows[b], rating) for a, b, rating in pairs if a in rows and b in rows
            ]
            if len(covered) < FEWEST_PAIRS:
                raise UserError(
                    f"The corpus covers {len(covered)} `dev` pairs of {task}, and tuning needs "
                    f"{FEWEST_PAIRS}. Tune on a larger corpus, or remove the task."
                )
            self._tasks[task] = tuple(map(list, zip(*covered, strict=True)))

    def scores(self, vectors: Matrix) -> dict[str, float]:
        scores = {}
        for task, (first, second, ratings) in self._tasks.items():
            a, b = vectors[first].astype(np.float64), vectors[second].astype(np.float64)
            cosines = np.sum(a * b, axis=1) / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1)
            scores[task] = float(spearmanr(cosines.round(12), ratings).statistic)
        return scores
