"""The permutation test of whether a word's slices have the same mean."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ordrum.analysis.contrasts.design import Design, levels_in, renumbered
from ordrum.analysis.contrasts.distance import DistanceEstimate
from ordrum.analysis.contrasts.fit import Fit
from ordrum.analysis.contrasts.kernels import shuffle, subtract_products, sum_picks
from ordrum.analysis.contrasts.uses import WordSample
from ordrum.evaluate.bootstrap import Floats
from ordrum.training.native.cpu.simd import as_table
from ordrum.training.native.parameters import aligned_zeros
from ordrum.vectors.matrix import unit_rows

ENOUGH = 50
"""The test stops once this many shuffles reach the observed statistic (Besag and Clifford 1991)."""
_SETTLED = 10
_STRETCH = 1.5
"""The test's weight on the direction of the word's mean, which a new sense leads away from."""
_FIRST_BATCH = 128
_DRAWS_PER_BATCH = 1 << 17
_TILE = 32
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
        fit = Fit(pooled, WordSample(cells, fit.centred() + fit.sizes @ fit.means / len(cells)))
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
    labels, others = fit.slices[order[places]], 1 - fit.sizes / len(order)
    between, within = others / (fit.labels**2).sum(axis=0), others / (fit.sizes - 1)
    indices = order, places, ends - places, labels.argsort(kind="stable").argsort()
    shuffled, *columns = (each.astype(np.uint32) for each in indices)
    slots = *columns, within[labels] - within[largest]
    runs = np.bincount(labels + 1, minlength=len(fit.sizes) + 1).cumsum()

    usual = unit_rows((fit.sizes @ fit.means)[None])
    rows = fit.centred().astype(np.float32)
    subtract_products(rows, (1 - _STRETCH) * (rows @ usual.T), usual[None], 0 * fit.slices)
    squares = np.einsum("ij,ij->i", rows, rows).astype(np.float64)
    count, all_squares = -(-rows.shape[1] // _TILE), squares.sum()
    tiles = as_table(floats := aligned_zeros(count * len(rows), _TILE))
    for number, tile in enumerate(floats.reshape(count, -1, _TILE)):
        part = rows[:, number * _TILE : (number + 1) * _TILE]
        tile[:, : part.shape[1]] = part

    def statistics(draws: NDArray[np.uint32]) -> Floats:
        """Compute a Brown-Forsythe ratio for each shuffle."""
        picks, spreads = np.empty_like(draws), np.empty(len(draws))
        sums = np.empty((len(draws), len(fit.sizes), count * _TILE), np.float32)
        shuffle(draws, slots, shuffled, squares, picks, spreads)
        sum_picks(tiles, count, picks, runs, sums.ravel().view(tiles.dtype))
        # The rows sum to zero, so the largest slice has the others' sum, but for its sign.
        sums[:, largest] = np.einsum("bsk->bk", sums)
        lengths = np.einsum("bsk,bsk->bs", sums, sums)
        spreads += within[largest] * all_squares - lengths @ (within / fit.sizes)
        return np.asarray(lengths @ between / spreads.clip(max(1e-6 * all_squares, 1e-30)))

    observed = statistics(np.zeros((1, len(places)), np.uint32))[0] * (1 - _TIE)
    reached = shuffles = 0
    while shuffles < limit:
        # Raw bits are twice as fast as floats, and each number gives two draws.
        half = min(max(shuffles, _FIRST_BATCH), _DRAWS_PER_BATCH // len(places) + 2) // 2
        draws = random.bit_generator.random_raw(half * len(places)).view(np.uint32)
        draws = draws.reshape(2 * half, -1)[: limit - shuffles]
        hits = np.flatnonzero(statistics(draws) >= observed)
        if reached + len(hits) >= ENOUGH:
            return ShuffleCount(ENOUGH, shuffles + int(hits[ENOUGH - reached - 1]) + 1)
        reached, shuffles = reached + len(hits), shuffles + len(draws)
    return ShuffleCount(reached, shuffles)
