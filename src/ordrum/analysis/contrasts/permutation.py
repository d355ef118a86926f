"""The permutation test of whether a word's slices have the same mean."""

from typing import NamedTuple

import numpy as np

from ordrum.analysis.contrasts.design import Design, levels_in, renumbered
from ordrum.analysis.contrasts.distance import DistanceEstimate
from ordrum.analysis.contrasts.fit import Fit
from ordrum.analysis.contrasts.kernels import fill_statistics
from ordrum.analysis.contrasts.uses import WordSample
from ordrum.vectors.matrix import unit_rows

ENOUGH = 50
"""The test stops once this many shuffles reach the observed statistic (Besag and Clifford 1991)."""
_SETTLED = 10
_STRETCH = 1.5
"""The test's weight on the direction of the word's mean, which a new sense leads away from."""
_FIRST_BATCH = 128
_DRAWS_PER_BATCH = 1 << 19
_TIE = 1e-4


class ShuffleCount(NamedTuple):
    reached: int
    shuffles: int

    @property
    def p(self) -> float:
        unfinished = self.reached < ENOUGH
        return (self.reached + unfinished) / (self.shuffles + unfinished)


def p_value(
    fit: Fit, estimated: DistanceEstimate, limit: int, random: np.random.Generator
) -> tuple[float, bool]:
    """Return a word's p-value, and whether more shuffles would be of no use.

    If a cluster lies in several strata, no shuffle keeps both. Whole clusters are then shuffled,
    with the strata's means taken out (Rosenbaum 2002). That is too bold if small strata were
    balanced by design, and the estimate's distribution is if the word is rare, so both must agree.
    That errs on the safe side, most so where the slices go with the strata.
    """
    least = 0.0
    if levels_in(renumbered(fit.clusters), fit.strata).max() > 1:
        least, cells = float(estimated.upper_tail(0)), np.arange(len(fit.slices))
        pooled = Design(fit.slices, 0 * cells, fit.clusters, np.zeros(len(cells)))
        fit = Fit(pooled, WordSample(cells, fit.centred + fit.sizes @ fit.means / len(cells)))
    count = permutation_test(fit, limit, random)
    return max(count.p, least), count.reached >= _SETTLED or least >= count.p


def permutation_test(fit: Fit, limit: int, random: np.random.Generator) -> ShuffleCount:
    """Shuffle the slices' labels between the cells of a stratum, or of a cluster with several.

    The statistic divides by each slice's own spread. Otherwise a small slice that is merely more
    varied would seem to have another mean.
    """
    clusters, largest = renumbered(fit.clusters), int(fit.sizes.argmax())
    blocks = np.where(np.bincount(clusters)[clusters] > 1, -1 - clusters, fit.strata)
    order = np.lexsort((fit.slices == largest, blocks))
    places = np.flatnonzero(fit.slices[order] != largest)
    ends = np.searchsorted(blocks[order], blocks[order[places]], "right")
    slots = np.stack([places, ends, fit.slices[order[places]]], axis=1)

    usual = unit_rows((fit.sizes @ fit.means)[None])
    rows = fit.centred.astype(np.float32)
    rows += (_STRETCH - 1) * (rows @ usual.T) * usual
    squares = np.einsum("ij,ij->i", rows, rows).astype(np.float64)
    information = (fit.labels**2).sum(axis=0)
    between = (1 - fit.sizes / len(rows)) / information
    within = (1 - fit.sizes / len(rows)) / (fit.sizes - 1)
    in_float32 = between.astype(np.float32), (within / fit.sizes).astype(np.float32)
    factors = in_float32[0], within, in_float32[1], largest, float(squares.sum())
    sums = np.zeros((len(fit.sizes) + 2, rows.shape[1]), np.float32)
    scratch = order, sums[2:], sums[0], sums[1]

    def statistics(draws: np.ndarray) -> np.ndarray:
        filled = np.empty(len(draws))
        fill_statistics(rows, squares, slots, factors, draws, scratch, filled)
        return filled

    observed = statistics(np.zeros((1, len(slots)), np.float32))[0] * (1 - _TIE)
    reached = shuffles = 0
    while shuffles < limit:
        batch = min(max(shuffles, _FIRST_BATCH), _DRAWS_PER_BATCH // len(slots) + 1)
        draws = random.random((min(batch, limit - shuffles), len(slots)), np.float32)
        hits = np.flatnonzero(statistics(draws) >= observed)
        if reached + len(hits) >= ENOUGH:
            return ShuffleCount(ENOUGH, shuffles + int(hits[ENOUGH - reached - 1]) + 1)
        reached, shuffles = reached + len(hits), shuffles + len(draws)
    return ShuffleCount(reached, shuffles)
