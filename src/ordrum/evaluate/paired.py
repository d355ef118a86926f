"""Paired tests: runs are scored on the same resamples, which gives intervals and p-values.

A bootstrap of a few seeds is far too narrow, so their variance enters with Student's t.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ordrum.evaluate.bootstrap import (
    CONFIDENCE,
    Floats,
    Statistic,
    jackknife_counts,
    resampled_counts,
)
from ordrum.evaluate.result import Items, Score

RESAMPLES = 2_000
"""The number of resamples for a variance, which takes fewer than an interval's tails do."""
MIN_ITEMS = 20
MIN_MEMBERS = 10
SMALLEST_P = 1e-15

ItemColumns = dict[str, NDArray[Any]]
Variance = Callable[[Floats], float]
"""A function from a score's deviations to its variance over samples of items."""


class Incomparable(Exception):
    """Two models can't be compared. The message becomes a note in place of the numbers."""


@dataclass(frozen=True)
class Runs:
    """The scores of independent runs, on the same items and the same resamples of them."""

    values: Floats
    deviations: Floats
    """How each run's score deviates between samples of items, with a row for each run."""

    def __sub__(self, other: "Runs") -> "Runs":
        return Runs(self.values - other.values, self.deviations - other.deviations)

    def mean(self) -> "Runs":
        return Runs(self.values.mean(keepdims=True), self.deviations.mean(axis=0, keepdims=True))

    @staticmethod
    def means_of(several: Sequence["Runs"]) -> "Runs":
        """Make one run of each of several sets of runs, by taking its mean."""
        means = [runs.mean() for runs in several]
        return Runs(np.hstack([m.values for m in means]), np.vstack([m.deviations for m in means]))

    def item_noise(self, variance: Variance) -> float:
        """Estimate the part of the variance between runs that is their noise on single items."""
        residuals = self.deviations - self.deviations.mean(axis=0)
        return sum(map(variance, residuals)) / (len(residuals) - 1) if len(residuals) > 1 else 0


@dataclass(frozen=True)
class VariancePart:
    variance: float
    degrees_of_freedom: float


@dataclass(frozen=True)
class Uncertainty:
    """The sources of a mean score's variance: the sample of items, and the runs."""

    items: VariancePart
    """The variance from sampling the items, with the runs held fixed."""
    runs: Sequence[VariancePart] = ()
    """The variance of each mean over runs, with the items held fixed."""
    counted_twice: float = 0
    """The variance that is included in both `items` and `runs`."""

    def half_width(self, p: float = 1 - CONFIDENCE) -> float:
        """Compute the error that is exceeded with probability `p`.

        Runs that happen to agree can't make it less than what the items alone give.
        """
        lasting = VariancePart(
            max(self.items.variance - self.counted_twice, 0), self.items.degrees_of_freedom
        )
        return max(_half_width([lasting, *self.runs], p), _half_width([self.items], p))

    def p_value(self, difference: float) -> float:
        """Compute a two-sided p-value, which is below 0.05 just when the interval excludes 0."""
        from scipy.optimize import brentq

        size = abs(difference)
        if size == 0:
            return 1.0
        if self.half_width(SMALLEST_P) <= size:
            return SMALLEST_P
        root = brentq(lambda x: self.half_width(np.exp(x)) - size, np.log(SMALLEST_P), 0, xtol=1e-7)
        return float(np.exp(root))


def _half_width(parts: Sequence[VariancePart], p: float) -> float:
    from scipy.special import stdtrit

    total = sum(part.variance for part in parts)
    if not total or p >= 1:
        return 0.0
    shares = [(part.variance / total, part.degrees_of_freedom) for part in parts]
    if any(part.degrees_of_freedom == 1 for part in parts):
        # Two runs agree by luck so often that only Cochran and Cox's mean of quantiles is safe.
        # The rule below would cover 90% where seeds matter much.
        quantile = sum(
            share * stdtrit(degrees_of_freedom, p / 2) for share, degrees_of_freedom in shares
        )
    else:
        # Satterthwaite squares the shares, which errs 8% of the time with three runs.
        quantile = stdtrit(
            1 / max(sum(share / degrees_of_freedom for share, degrees_of_freedom in shares), 1e-9),
            p / 2,
        )
    return float(-quantile * total**0.5)


def run_part(values: Floats) -> list[VariancePart]:
    """Estimate the variance of a mean over runs. The list is empty if there is only one run."""
    count = len(values)
    return [VariancePart(float(values.var(ddof=1)) / count, count - 1)] if count > 1 else []


def difference(
    model: Runs, baseline: Runs, same_seeds: bool, variance: Variance, degrees_of_freedom: float
) -> tuple[float, Uncertainty]:
    """Return the model's mean score minus the baseline's, and the uncertainty of that.

    Runs with the same seed share random draws, so they are subtracted seed by seed.
    """
    sources = [model - baseline] if same_seeds else [model, baseline]
    mean = model.mean() - baseline.mean()
    return float(mean.values[0]), Uncertainty(
        VariancePart(variance(mean.deviations[0]), degrees_of_freedom),
        [part for runs in sources for part in run_part(runs.values)],
        sum(runs.item_noise(variance) / len(runs.values) for runs in sources),
    )


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjust p-values for multiple tests by Holm's step-down method."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return [min(float(p), 1.0) for p in adjusted]


class Resampling:
    """How the items of a task vary between samples, which is what paired tests rest on.

    Unless a task says otherwise, the items are independent, and the score is their mean `value`.
    """

    metric: ClassVar[str] = "mean"
    """The metric that models are compared by."""
    bounds: ClassVar[tuple[float, float]] = (-np.inf, np.inf)
    unit: ClassVar[str] = "items"
    by_repeat: ClassVar[tuple[str, ...]] = ()
    """The item columns that have a list for each repeat, if scoring trains something."""

    @classmethod
    def runs(cls, columns: ItemColumns) -> Runs:
        """Compute the score of each repeat, and how it deviates between samples of items."""
        return linear(columns["value"].mean(), columns["value"])

    @classmethod
    def sample(cls, tables: Sequence["ItemTable"], ids: NDArray[Any]) -> "SharedItems":
        """Describe the variance on the items that the tables share, or raise `Incomparable`."""
        return SharedItems(ids, sum_of_squares, len(ids) - 1)

    @classmethod
    def check(cls, ours: Sequence[Score], theirs: Sequence[Score], covered: int) -> None:
        """Raise `Incomparable` if two models' scores show that they can't be compared."""


class ItemTable:
    """The scored items of one run on one task, as columns."""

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
        """Score each repeat on these items. The result is kept, since a baseline is used often."""
        key = hash(tuple(ids.tolist()))
        if key not in self._scored:
            self._scored[key] = self.method.runs(self.columns(ids))
        return self._scored[key]


@dataclass(frozen=True)
class SharedItems:
    """The items that several runs all cover, and how a score varies over samples of them."""

    ids: NDArray[Any]
    variance: Variance
    degrees_of_freedom: float

    def runs(self, seeds: Sequence[ItemTable]) -> Runs:
        """Score each seed as the mean of its repeats, or else each repeat of a lone seed."""
        scored = [table.scored(self.ids) for table in seeds]
        return scored[0] if len(scored) == 1 else Runs.means_of(scored)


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
    """Score with a statistic, and take its deviations from bootstrap resamples."""
    values = statistic(np.ones((1, items))).ravel()
    batches = _counts(items, RESAMPLES)
    drawn = np.concatenate([statistic(counts.astype(np.float64)) for counts in batches])
    if np.isnan(drawn).any():
        raise Incomparable("the items that both cover vary too little")
    drawn = drawn.reshape(RESAMPLES, -1)
    return Runs(values, (drawn - drawn.mean(axis=0)).T / np.sqrt(RESAMPLES - 1))


def jackknifed(statistic: Statistic, items: int) -> Runs:
    """Score with a statistic, and take a deviation for each item by leaving that item out."""
    without = np.concatenate([statistic(counts) for counts in jackknife_counts(items)])
    if np.isnan(without).any():
        raise Incomparable("the items that both cover vary too little")
    return linear(statistic(np.ones((1, items)))[0], (1 - items) * without)


def linear(value: float, influence: Floats) -> Runs:
    """Make a run from a score and each item's influence on it, which needs no random draws."""
    return Runs(np.array([value]), (influence - influence.mean())[None] / len(influence))


class Dyads:
    """The dyadic cluster-robust variance (Aronow, Samii and Assenova 2015).

    Each item has two members, and items that share one covary: a rated pair has two words, and an
    analogy question two word pairs. `members` has a row of two ids for each item.
    """

    def __init__(self, members: NDArray[np.integer]) -> None:
        ids = np.unique(members, return_inverse=True)[1].reshape(-1, 2)
        low, high = np.sort(ids, axis=1).T
        self.members = int(high.max()) + 1
        self._differ = low != high
        self._each = np.concatenate([low, high[self._differ]])
        self._both = np.unique(low * self.members + high, return_inverse=True)[1]
        self.apart = 1 - self.products(np.ones(len(ids))) / len(ids) ** 2
        """The probability that two items drawn at random have no member in common."""

    def products(self, values: Floats) -> float:
        """Sum x·y over all ordered couples of items that have a member in common."""
        by_member = np.bincount(self._each, np.concatenate([values, values[self._differ]]))
        # Couples with both members in common were counted twice.
        twice = np.bincount(self._both, values * self._differ)
        return float(by_member @ by_member - twice @ twice)

    def variance(self, deviations: Floats) -> float:
        """Estimate a score's variance, which is at least that of independent items.

        Centring hid the share of the couples that covary, and the division puts it back.
        """
        alone = np.bincount(self._both, deviations)
        return max(self.products(deviations), float(alone @ alone)) / self.apart

    def sample(self, ids: NDArray[np.generic], items: str, member: str) -> SharedItems:
        """Describe the items' variance, or raise `Incomparable`, naming `items` and `member`."""
        if self.members < MIN_MEMBERS:
            raise too_few(self.members, f"{member}s", MIN_MEMBERS)
        if self.apart < 0.5:
            raise Incomparable(f"most of the {items} that both cover share a {member}")
        sizes = np.bincount(self._each)
        return SharedItems(
            ids, self.variance, min(sizes.sum() ** 2 / (sizes @ sizes), len(ids)) - 1
        )
