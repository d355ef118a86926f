"""An interval and a p-value for a mean over runs, which both the items and the runs move.

A bootstrap of a few seeds is far too narrow, so their variance enters with Student's t.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ordrum.evaluate.bootstrap import CONFIDENCE, Floats

SMALLEST_P = 1e-15

Variance = Callable[[Floats], float]
"""From a score's deviations to its variance over samples of items."""


@dataclass(frozen=True)
class Runs:
    """Independent runs, scored on the same items and the same resamples of them."""

    values: Floats
    deviations: Floats
    """A row for each run. The deviations of a difference are the difference of the rows."""

    def __sub__(self, other: "Runs") -> "Runs":
        return Runs(self.values - other.values, self.deviations - other.deviations)

    def mean(self) -> "Runs":
        return Runs(self.values.mean(keepdims=True), self.deviations.mean(axis=0, keepdims=True))

    def item_noise(self, variance: Variance) -> float:
        """The part of the variance between runs that comes from their noise on single items."""
        residuals = self.deviations - self.deviations.mean(axis=0)
        return sum(map(variance, residuals)) / (len(residuals) - 1) if len(residuals) > 1 else 0


@dataclass(frozen=True)
class VariancePart:
    variance: float
    degrees_of_freedom: float


@dataclass(frozen=True)
class Uncertainty:
    items: VariancePart
    """Of the mean over the runs at hand."""
    runs: Sequence[VariancePart] = ()
    """Of each mean over runs, on the items at hand."""
    counted_twice: float = 0
    """The variance that both of those hold."""

    def half_width(self, p: float = 1 - CONFIDENCE) -> float:
        """The error that is exceeded with this probability.

        Runs that happen to agree can't make it less than what the items alone give.
        """
        lasting = VariancePart(
            max(self.items.variance - self.counted_twice, 0), self.items.degrees_of_freedom
        )
        return max(_half_width([lasting, *self.runs], p), _half_width([self.items], p))

    def p_value(self, difference: float) -> float:
        """Two-sided. It is below 0.05 just when the 95% interval leaves out zero."""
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
    """Nothing, if a single run leaves their variation unknown."""
    count = len(values)
    return [VariancePart(float(values.var(ddof=1)) / count, count - 1)] if count > 1 else []


def difference(
    model: Runs, baseline: Runs, same_seeds: bool, variance: Variance, degrees_of_freedom: float
) -> tuple[float, Uncertainty]:
    """Runs with the same seed share random draws, so they are subtracted seed by seed."""
    sources = [model - baseline] if same_seeds else [model, baseline]
    mean = model.mean() - baseline.mean()
    return float(mean.values[0]), Uncertainty(
        VariancePart(variance(mean.deviations[0]), degrees_of_freedom),
        [part for runs in sources for part in run_part(runs.values)],
        sum(runs.item_noise(variance) / len(runs.values) for runs in sources),
    )


def holm(p_values: Sequence[float]) -> list[float]:
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return [min(float(p), 1.0) for p in adjusted]
