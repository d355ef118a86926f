"""Bootstrap intervals for any statistic that can weigh its items, such as Spearman's correlation.

A resample is a row of counts: how often each item was drawn. So nothing is sorted or gathered
again for each resample, and two models can be scored on the very same ones.
"""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

RESAMPLES = 10_000
CONFIDENCE = 0.95
SEED = 1
BATCH_CELLS = 100_000

Floats = NDArray[np.float64]
Statistic = Callable[[Floats], Floats]
"""A function from counts (resamples by items) to a value for each resample, or NaN."""


def resampled_counts(items: int, resamples: int = RESAMPLES, seed: int = SEED) -> Iterator[Floats]:
    random = np.random.default_rng(seed)
    for rows in _batches(resamples, items):
        drawn = random.integers(items, size=(len(rows), items))
        drawn += items * np.arange(len(rows))[:, None]
        counts = np.bincount(drawn.ravel(), minlength=drawn.size)
        yield counts.reshape(drawn.shape).astype(np.float64)


def jackknife_counts(items: int) -> Iterator[Floats]:
    for left_out in _batches(items, items):
        yield (left_out[:, None] != np.arange(items)).astype(np.float64)


def _batches(rows: int, items: int) -> Iterator[NDArray[np.intp]]:
    size = max(1, BATCH_CELLS // items)
    return (np.arange(start, min(start + size, rows)) for start in range(0, rows, size))


def bca_interval(
    statistic: Statistic, items: int, resamples: int = RESAMPLES, seed: int = SEED
) -> tuple[float, float] | None:
    """Compute Efron's bias-corrected and accelerated interval, or None if the data give none."""
    from scipy.special import ndtr, ndtri

    estimate = statistic(np.ones((1, items)))[0]
    drawn = np.concatenate([statistic(c) for c in resampled_counts(items, resamples, seed)])
    jackknife = np.concatenate([statistic(counts) for counts in jackknife_counts(items)])
    influence = jackknife.mean() - jackknife
    below = (np.mean(drawn < estimate) + np.mean(drawn <= estimate)) / 2
    if np.isnan(drawn).any() or not np.ptp(jackknife) > 1e-12 or not 0 < below < 1:
        return None
    bias = ndtri(below)
    acceleration = np.sum(influence**3) / (6 * np.sum(influence**2) ** 1.5)
    z = bias + ndtri([(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    low, high = np.quantile(drawn, ndtr(bias + z / (1 - acceleration * z)))
    return float(low), float(high)


def spearman(x: Floats, y: Floats) -> Statistic:
    """Make Spearman's correlation a function of resampling counts. Ties share their mean rank."""
    from ordrum.evaluate.kernels import correlate_ranks

    levels = [np.unique(values, return_inverse=True)[1].astype(np.uint32) for values in (x, y)]

    def correlate(counts: Floats) -> Floats:
        correlations = np.empty(len(counts))
        ranks = (np.empty(level.max() + 1) for level in levels)
        correlate_ranks(np.ascontiguousarray(counts, np.float64), *levels, *ranks, correlations)
        return correlations

    return correlate
