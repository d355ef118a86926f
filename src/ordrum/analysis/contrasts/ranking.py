"""The table of words: each one's distance, interval, p and q, and its counts."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from math import nan

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control

from ordrum.analysis.contrasts.design import Codes
from ordrum.analysis.contrasts.distance import DistanceEstimate, estimate
from ordrum.analysis.contrasts.drift import Drift
from ordrum.analysis.contrasts.fit import shortage
from ordrum.analysis.contrasts.permutation import p_value
from ordrum.analysis.contrasts.uses import Uses
from ordrum.system import progress_bar

NUMBERS = ["distance", "low", "high", "p", "q"]
FIRST_SHUFFLES = 999
SETTLED_Q = 0.02
"""A word gets more shuffles until its q is below this, or enough of them reach its statistic."""
_WORDS_PER_BATCH = 4096
"""The most words that wait for a thread, since each takes 2 kB."""


@dataclass(frozen=True)
class Measured:
    counts: Codes
    documents: Codes
    reason: str = ""
    estimate: DistanceEstimate | None = None
    p: float = nan
    is_settled: bool = True


@dataclass(frozen=True)
class WordTests:
    uses: Uses
    drift: Drift
    names: list[str]
    min_documents: int
    seed: int
    threads: int

    def table(self, rows: Codes) -> pd.DataFrame:
        """Test these rows of the vocabulary, and sort them by the low end of their intervals."""
        limit = FIRST_SHUFFLES
        words = dict(self._measure_all(np.unique(rows), limit))
        tested = np.array([row for row, word in words.items() if not word.reason], np.int64)
        while True:
            p = np.array([words[row].p for row in tested])
            q = false_discovery_control(p) if len(p) else p
            is_open = np.array([not words[row].is_settled for row in tested], bool)
            again = tested[is_open & (q > SETTLED_Q)]
            if not len(again):
                break
            limit = 4 * limit + 3
            words |= self._measure_all(again, limit)

        spelled = [self.uses.corpus.words[row] for row in words]
        table = pd.DataFrame({"word": spelled}, list(words), dtype=str)
        table[NUMBERS] = nan
        if len(tested):
            found = DistanceEstimate(*np.array([words[row].estimate for row in tested]).T)
            table.loc[tested, NUMBERS] = np.stack([found.distance, *found.interval(), p, q], axis=1)
        counts = [[*word.counts, *word.documents] for word in words.values()]
        columns = [f"{kind} {name}" for kind in ("count", "documents") for name in self.names]
        table = table.join(pd.DataFrame(counts, table.index, columns, np.int64))
        table["reason"] = pd.Series([w.reason for w in words.values()], table.index, str)
        return table.sort_values(["low", "distance"], ascending=False, ignore_index=True)

    def _measure_all(self, rows: Codes, limit: int) -> Iterator[tuple[int, Measured]]:
        self.uses.index  # noqa: B018 (made before the threads would each make one)
        with (
            progress_bar("Testing", len(rows), " words") as bar,
            ThreadPoolExecutor(self.threads) as pool,
        ):
            for first in range(0, len(rows), _WORDS_PER_BATCH):
                some = rows[first : first + _WORDS_PER_BATCH].tolist()
                for pair in zip(some, pool.map(partial(self._measure, limit), some), strict=True):
                    bar.update()
                    yield pair

    def _measure(self, limit: int, row: int) -> Measured:
        design, found = self.uses.design, self.uses.find(row)
        count = partial(np.bincount, design.slices[found.documents], minlength=len(self.names))
        measured = partial(Measured, count(found.counts).astype(np.int64), count())
        if reason := shortage(design, found.documents, self.min_documents):
            return measured(reason)
        sample = self.uses.sample(found)
        if reason := shortage(design, sample.documents, self.min_documents):
            return measured(reason)
        fit = self.drift.fit(row, sample)
        estimated = estimate(fit)
        random = np.random.default_rng([self.seed, row])
        return measured("", estimated, *p_value(fit, estimated, limit, random))
