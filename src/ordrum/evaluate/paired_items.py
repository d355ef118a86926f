"""Scoring several runs on the items that they all cover, with the same resamples for each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ordrum.evaluate.bootstrap import Floats, Statistic, resampled_counts
from ordrum.evaluate.paired import Runs, Variance
from ordrum.evaluate.result import Items
from ordrum.evaluate.spearman import spearman

RESAMPLES = 2_000
"""They only give a variance, which takes fewer than the tails of an interval."""
FEWEST_ITEMS = 20
FEWEST_WORD_PAIRS = 10
METRICS = {"pairs": "spearman", "questions": "accuracy", "influence": "cca", "sentences": "f1"}
_UNITS = {"pairs": "pairs", "questions": "questions", "influence": "words"}

Columns = dict[str, NDArray[Any]]


class Incomparable(Exception):
    """The message is the note that stands in place of the numbers."""


class ItemTable:
    """One run's items on one task."""

    def __init__(self, items: Items) -> None:
        self.kind: str = items["kind"]
        self._columns = {name: np.array(items[name]) for name in items.keys() - {"kind"}}
        if self.kind == "sentences":
            self._columns |= {name: self._columns[name].T for name in ("found", "correct")}
        self._scored: dict[int, Runs] = {}

    def ids(self, split: str) -> NDArray[Any]:
        ids = self._columns["id"]
        return ids if split == "all" or not len(ids) else ids[self._columns["split"] == split]

    def columns(self, ids: NDArray[Any]) -> Columns:
        order = np.argsort(self._columns["id"], kind="stable")
        rows = order[np.searchsorted(self._columns["id"], ids, sorter=order)]
        return {name: cells[rows] if cells.ndim else cells for name, cells in self._columns.items()}

    def scored(self, ids: NDArray[Any]) -> Runs:
        """A run for each repeat. A baseline meets many models, so the result is kept."""
        key = hash(tuple(ids.tolist()))
        if key not in self._scored:
            self._scored[key] = _SCORERS[self.kind](self.columns(ids))
        return self._scored[key]


@dataclass(frozen=True)
class Sample:
    """The items that some runs all cover."""

    ids: NDArray[Any]
    variance: Variance
    degrees_of_freedom: float

    def runs(self, seeds: Sequence[ItemTable]) -> Runs:
        """A run for each seed, which averages its repeats, or for each repeat of a lone seed."""
        scored = [table.scored(self.ids) for table in seeds]
        if len(scored) == 1:
            return scored[0]
        means = [runs.mean() for runs in scored]
        return Runs(np.hstack([m.values for m in means]), np.vstack([m.deviations for m in means]))


def shared_ids(tables: Sequence[ItemTable], split: str) -> NDArray[Any]:
    covered = [table.ids(split) for table in tables]
    if all(np.array_equal(ids, covered[0]) for ids in covered):
        return np.sort(covered[0])
    return reduce(np.intersect1d, covered) if all(map(len, covered)) else np.array([])


def sample_of(tables: Sequence[ItemTable], ids: NDArray[Any]) -> Sample:
    kind = tables[0].kind
    if len(ids) < FEWEST_ITEMS:
        raise _too_few(len(ids), _UNITS.get(kind, kind), FEWEST_ITEMS)
    if kind == "influence" and any(len(table.ids("all")) != len(ids) for table in tables):
        raise Incomparable("they cover different words, and the score depends on which")
    columns = tables[0].columns(ids)
    if kind == "questions":
        return _questions_sample(ids, columns["groups"])
    if kind == "sentences":
        if (entities := int(columns["gold"].sum())) < FEWEST_ITEMS:
            raise _too_few(entities, "entities", FEWEST_ITEMS)
        return Sample(ids, _sum_of_squares, max(int(np.count_nonzero(columns["gold"])) - 1, 1))
    return Sample(ids, _sum_of_squares, len(ids) - 1)


def _too_few(found: int, unit: str, fewest: int) -> Incomparable:
    return Incomparable(f"both cover {found} {unit}, and a comparison needs {fewest}")


def _sum_of_squares(deviations: Floats) -> float:
    return float(deviations @ deviations)


def _questions_sample(ids: NDArray[Any], groups: NDArray[np.int64]) -> Sample:
    """Word pairs are what is sampled, so questions covary if they share one."""
    groups = np.sort(np.unique(groups, return_inverse=True)[1].reshape(-1, 2), axis=1)
    if (pairs := int(groups.max()) + 1) < FEWEST_WORD_PAIRS:
        raise _too_few(pairs, "word pairs", FEWEST_WORD_PAIRS)
    first, second = (_members(column, pairs) for column in groups.T)
    by_pair = first.maximum(second)
    by_both = _members(np.unique(groups @ [pairs, 1], return_inverse=True)[1], len(ids))
    # A couple of questions with both pairs in common is under each, and must count once.
    twice = by_both.multiply(groups[:, 0] != groups[:, 1]).tocsr()

    def products(values: Floats) -> float:
        return _sum_of_squares(by_pair @ values) - _sum_of_squares(twice @ values)

    # Centring on the sample's own mean hides this share of the variance.
    hidden = products(np.ones(len(ids))) / len(ids) ** 2
    if hidden > 0.5:
        raise Incomparable("most of the questions that both cover share a word pair")

    def variance(deviations: Floats) -> float:
        return max(products(deviations), _sum_of_squares(by_both @ deviations)) / (1 - hidden)

    sizes = by_pair.sum(axis=1)
    return Sample(ids, variance, min(sizes.sum() ** 2 / (sizes @ sizes), len(ids)) - 1)


def _members(group_of: NDArray[np.int64], groups: int) -> sparse.csr_array:
    count = len(group_of)
    return sparse.csr_array((np.ones(count), (group_of, np.arange(count))), (groups, count))


@lru_cache(maxsize=8)
def _counts(items: int, resamples: int) -> list[NDArray[np.uint8]]:
    return [counts.astype(np.uint8) for counts in resampled_counts(items, resamples)]


def _resampled(statistic: Statistic, items: int) -> Runs:
    values = statistic(np.ones((1, items))).ravel()
    batches = _counts(items, RESAMPLES)
    drawn = np.concatenate([statistic(counts.astype(np.float64)) for counts in batches])
    if np.isnan(drawn).any():
        raise Incomparable("the items that both cover vary too little")
    drawn = drawn.reshape(RESAMPLES, -1)
    return Runs(values, (drawn - drawn.mean(axis=0)).T / np.sqrt(RESAMPLES - 1))


def _pairs(columns: Columns) -> Runs:
    return _resampled(spearman(columns["cosine"], columns["rating"]), len(columns["id"]))


def _sentences(columns: Columns) -> Runs:
    correct = 2.0 * columns["correct"]
    marked = columns["gold"][:, None] + columns["found"].astype(np.float64)
    return _resampled(lambda c: c @ correct / np.maximum(c @ marked, 1), len(correct))


def _linear(value: float, influence: Floats) -> Runs:
    """The bootstrap's variance of a mean has a closed form, so nothing need be drawn."""
    return Runs(np.array([value]), (influence - influence.mean())[None] / len(influence))


_SCORERS: dict[str, Callable[[Columns], Runs]] = {
    "pairs": _pairs,
    "sentences": _sentences,
    "questions": lambda columns: _linear(columns["correct"].mean(), columns["correct"]),
    "influence": lambda columns: _linear(float(columns["value"]), columns["influence"]),
}
