"""Scoring several runs on the items that they all cover, with the same resamples for each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ordrum.evaluate.bootstrap import Floats, Statistic, jackknife_counts, resampled_counts
from ordrum.evaluate.paired import Runs, Variance
from ordrum.evaluate.result import Items, Score

RESAMPLES = 2_000
"""They only give a variance, which takes fewer than the tails of an interval."""
MIN_ITEMS = 20

ItemColumns = dict[str, NDArray[Any]]


class Incomparable(Exception):
    """The message is the note that stands in place of the numbers."""


class Resampling:
    """How the items of a task vary between samples, which is what paired tests rest on.

    Unless a task says otherwise, the items are independent, and the score is their mean `value`.
    """

    metric: ClassVar[str] = "mean"
    """The one that models are compared by."""
    bounds: ClassVar[tuple[float, float]] = (-np.inf, np.inf)
    unit: ClassVar[str] = "items"
    by_repeat: ClassVar[tuple[str, ...]] = ()
    """If scoring trains something at random, the columns that have a list for each repeat."""

    @classmethod
    def runs(cls, columns: ItemColumns) -> Runs:
        """The score of each repeat, and how it deviates between samples."""
        return linear(columns["value"].mean(), columns["value"])

    @classmethod
    def sample(cls, tables: Sequence["ItemTable"], ids: NDArray[Any]) -> "SharedItems":
        """The variance on the items that the tables share, or else `Incomparable`."""
        return SharedItems(ids, sum_of_squares, len(ids) - 1)

    @classmethod
    def check(cls, ours: Sequence[Score], theirs: Sequence[Score], covered: int) -> None:
        """Raise `Incomparable` if two models' scores show that they can't be compared."""


class ItemTable:
    """One run's items on one task."""

    def __init__(self, items: Items, method: type[Resampling]) -> None:
        self.method = method
        self._columns = {name: np.array(cells) for name, cells in items.items()}
        self._columns |= {name: self._columns[name].T for name in method.by_repeat}
        self._scored: dict[int, Runs] = {}

    def ids(self, split: str) -> NDArray[Any]:
        ids = self._columns["id"]
        return ids if split == "all" or not len(ids) else ids[self._columns["split"] == split]

    def columns(self, ids: NDArray[Any]) -> ItemColumns:
        order = np.argsort(self._columns["id"], kind="stable")
        rows = order[np.searchsorted(self._columns["id"], ids, sorter=order)]
        return {name: cells[rows] if cells.ndim else cells for name, cells in self._columns.items()}

    def scored(self, ids: NDArray[Any]) -> Runs:
        """A run for each repeat. A baseline is compared with many models, so the result is kept."""
        key = hash(tuple(ids.tolist()))
        if key not in self._scored:
            self._scored[key] = self.method.runs(self.columns(ids))
        return self._scored[key]


@dataclass(frozen=True)
class SharedItems:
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


def sample_of(tables: Sequence[ItemTable], ids: NDArray[Any]) -> SharedItems:
    if len(ids) < MIN_ITEMS:
        raise too_few(len(ids), tables[0].method.unit, MIN_ITEMS)
    return tables[0].method.sample(tables, ids)


def too_few(found: int, unit: str, fewest: int) -> Incomparable:
    return Incomparable(f"both cover {found} {unit}, and a comparison needs {fewest}")


def sum_of_squares(deviations: Floats) -> float:
    return float(deviations @ deviations)


@lru_cache(maxsize=8)
def _counts(items: int, resamples: int) -> list[NDArray[np.uint8]]:
    return [counts.astype(np.uint8) for counts in resampled_counts(items, resamples)]


def resampled(statistic: Statistic, items: int) -> Runs:
    values = statistic(np.ones((1, items))).ravel()
    batches = _counts(items, RESAMPLES)
    drawn = np.concatenate([statistic(counts.astype(np.float64)) for counts in batches])
    if np.isnan(drawn).any():
        raise Incomparable("the items that both cover vary too little")
    drawn = drawn.reshape(RESAMPLES, -1)
    return Runs(values, (drawn - drawn.mean(axis=0)).T / np.sqrt(RESAMPLES - 1))


def jackknifed(statistic: Statistic, items: int) -> Runs:
    """A deviation for each item, so that a sample can allow for items that covary."""
    without = np.concatenate([statistic(counts) for counts in jackknife_counts(items)])
    if np.isnan(without).any():
        raise Incomparable("the items that both cover vary too little")
    return linear(statistic(np.ones((1, items)))[0], (1 - items) * without)


def linear(value: float, influence: Floats) -> Runs:
    """The bootstrap's variance of a mean has a closed form, so nothing need be drawn."""
    return Runs(np.array([value]), (influence - influence.mean())[None] / len(influence))
