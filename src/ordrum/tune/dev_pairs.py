"""Scoring a trial on the `dev` pairs, which are all that tuning may see."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.stats import spearmanr

from ordrum.errors import UserError
from ordrum.tables.keys import TableSource
from ordrum.testsets.pairs import read_rated_pairs
from ordrum.text.policy import TextPolicy
from ordrum.vectors.vectors import Vectors

MIN_PAIRS = 20


class DevPairs:
    """Those inside a vocabulary."""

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
