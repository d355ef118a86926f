"""The distance between a word's slices, and its interval.

With `same` for the mean cosine of two uses from one slice and `across` for that of two uses from
different slices, the distance is (same - across) / same. Uses from one cluster are never paired,
so neither mean depends on the size of a sample. The interval takes the squared difference of the
means as a noncentral chi-square, whose shape comes from the clusters' residuals.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtr

from ordrum.analysis.contrasts.fit import Fit, bundled
from ordrum.evaluate.bootstrap import Floats

LEVEL = 0.95
LEAST_SAME = 0.04
"""The lowest divisor of a distance.

The uses of a word such as `and` have almost nothing in common, so the least difference would look
like a total change.
"""
_SLOPE_SKEW = 2
"""The skew that a true difference adds to its estimate, set by simulated coverage.

With a known slope it would be 6. An estimated one rises with the estimate, which evens it.
"""
_SLOPE_PRIOR = 2
"""How much more uses vary along a real difference than along noise, set by simulated coverage."""
_BISECTIONS = 40
_TINY = 1e-12


class DistanceEstimate(NamedTuple):
    """A squared difference of means, and its sampling distribution. Arrays serve many words.

    At a true value `t`, its variance is `variance + 4 * slope * t`, like a noncentral chi-square's.
    """

    squared: Floats
    scale: Floats
    """The squared difference of slices that have nothing in common."""
    variance: Floats
    third_cumulant: Floats
    slope: Floats
    variance_df: Floats
    slope_df: Floats
    """The degrees of freedom of `slope`, as `variance_df` has those of `variance`."""

    @property
    def distance(self) -> Floats:
        return self.squared / self.scale

    def upper_tail(self, true: Floats | float) -> Floats:
        """Compute the chance of a larger estimate at a true value, by Wilson and Hilferty's cube
        root."""
        linear = 4 * self.slope * true
        variance = self.variance + linear + _TINY**2
        third_cumulant = self.third_cumulant + _SLOPE_SKEW * self.slope * linear
        skew = np.maximum(third_cumulant / variance**1.5, 1e-3)
        standard = (self.squared - true) / np.sqrt(variance)
        normal = 6 / skew * (np.cbrt(1 + skew * standard / 2) - 1) + skew / 6
        share = linear / variance
        satterthwaite = 1 / (share**2 / self.slope_df + (1 - share) ** 2 / self.variance_df)
        return np.asarray(stdtr(satterthwaite, -normal))

    def interval(self) -> tuple[Floats, Floats]:
        """Compute the 95% interval: the distances under which the estimate is not surprising.

        No distance is below 0, so towards 0 all of the 5% moves to the upper tail, in the manner
        of Feldman and Cousins (1998). The interval then keeps its level there, and is never empty.
        It is a little too narrow for many thin slices, and too wide for few clusters: at a single
        true distance, 1,000 simulated samples of a design gave 92.8% to 97.3%.
        """
        bounds = []
        for is_high in (False, True):
            low, high = np.zeros_like(self.scale), 2 * self.scale
            for _ in range(_BISECTIONS):
                true = (low + high) / 2
                nearness = np.minimum(true / np.sqrt(self.variance + _TINY**2), 1)
                lower_tail = (1 - LEVEL) / 2 * nearness
                is_below = self.upper_tail(true) < (1 if is_high else 1 - LEVEL) - lower_tail
                low, high = np.where(is_below, true, low), np.where(is_below, high, true)
            bounds.append(low / self.scale)
        return bounds[0], bounds[1]


def estimate(fit: Fit) -> DistanceEstimate:
    """Estimate the distance between a word's slices. Each pair weighs as its pairs of cells."""
    pairs = np.outer(fit.sizes, fit.sizes) * (1 - np.eye(len(fit.sizes)))
    pairs *= 2 / pairs.sum()
    lengths = np.diag(pairs.sum(axis=1))
    differences = lengths - pairs
    values, directions = np.linalg.eigh(differences)
    root = directions[:, 1:] * np.sqrt(values[1:])

    scores, scales = fit.scores(fit.weights, *bundled(fit.clusters), by=fit.weights @ root)
    noises = scores @ scores.transpose(0, 2, 1)
    noise = noises.sum(axis=0)
    products = fit.means @ fit.means.T - noise
    squared, scale = (differences * products).sum(), (lengths * products).sum()

    # The error of a ratio is that of its numerator less the ratio times its denominator.
    scale, is_ratio = np.maximum(scale, 2 * LEAST_SAME), scale > 2 * LEAST_SAME
    form = differences - is_ratio * np.clip(squared / scale, 0, 2) * lengths
    own, total = form @ noises, form @ noise
    contrasts = (root.T @ scores).reshape(-1, scores.shape[2])
    degrees, second, third = _shape(contrasts, differences @ noises, scales)
    quadratic = second * np.trace(total @ total)
    variance = 2 * (quadratic + second * np.einsum("g,gst,gts->", scales, own, own))
    third_cumulant = 8 * third * np.trace(total @ total @ total)

    # Near 0 the direction of the difference is unknown, so the slope leans on that of the noise.
    along = (scores.reshape(len(scores), -1) @ (form @ fit.means).ravel()) ** 2
    prior = _SLOPE_PRIOR * quadratic / max((differences * noise).sum(), _TINY)
    doubt = np.sqrt(variance) + _TINY
    slope = (max(along.sum() - quadratic, 0) + prior * doubt) / (max(squared, 0) + doubt)
    slope_df = np.clip(along.sum() ** 2 / ((along**2).sum() + _TINY**4), 1, degrees)
    return DistanceEstimate(
        squared, scale, variance, third_cumulant, slope, degrees / second, slope_df
    )


def _shape(scores: Floats, noises: Floats, scales: Floats) -> tuple[Any, Any, Any]:
    """The degrees of freedom of the noise's covariance, and the traces of its square and cube.

    The covariance is scaled to a trace of 1. A sample's has larger such traces than the true one,
    and the excess is that of a Wishart matrix.
    """
    covariance = scores.T @ scores
    trace = np.trace(covariance) + _TINY
    covariance /= trace
    degrees = max(trace**2 / (np.einsum("g,gst,gts->", scales, noises, noises) + _TINY**2), 2)
    second = ((covariance**2).sum() - 1 / degrees) * degrees**2 / ((degrees + 2) * (degrees - 1))
    second = np.clip(second, 1 / len(covariance), 1)
    third = (covariance @ covariance * covariance).sum() - 3 * second / degrees - 1 / degrees**2
    return degrees, second, np.clip(third, second**2, second**1.5)
