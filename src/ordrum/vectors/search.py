"""The rows that are nearest to each of some targets, by cosine, in bounded memory."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ordrum.vectors.units import Matrix

BLOCK_COSINES = 1 << 21
BLOCK_TARGETS = 512
SAMPLED_ROWS = 4096

Ranking = tuple[NDArray[np.intp], Matrix]
"""Rows and their cosines, by falling cosine and then by row. A row of zeros is in none."""


def nearest_rows(matrix: Matrix, lengths: Matrix, targets: Matrix, count: int) -> Iterator[Ranking]:
    """The first `count` for each target. `lengths` are those of the matrix's rows."""
    for start in range(0, len(targets), BLOCK_TARGETS):
        some = targets[start : start + BLOCK_TARGETS]
        with np.errstate(invalid="ignore", divide="ignore"):
            units = some / np.sqrt((some * some).sum(axis=1, keepdims=True))
            found = (_search if len(some) > 1 else _search_one)(matrix, lengths, units, count)
        yield from found


def _thresholds(cosines: Matrix, count: int) -> Matrix:
    """For each target, a cosine that `count` rows of a sample reach. Few others need sorting."""
    sample = -cosines[..., :SAMPLED_ROWS]
    if count > sample.shape[-1]:
        return np.full((*sample.shape[:-1], 1), -np.inf, np.float32)
    sample.partition(count - 1)
    return np.asarray(np.fmax(-sample[..., count - 1 : count], -np.inf))


def _search_one(matrix: Matrix, lengths: Matrix, targets: Matrix, count: int) -> list[Ranking]:
    """Without the merging of blocks, which would take longer than a small search."""
    cosines = matrix @ targets[0] / lengths
    [rows] = (cosines >= _thresholds(cosines, count)).nonzero()
    rows = rows[(-cosines[rows]).argsort(kind="stable")[:count]]
    return [(rows, cosines[rows])]


def _search(matrix: Matrix, lengths: Matrix, targets: Matrix, count: int) -> list[Ranking]:
    owners = rows = np.empty(0, np.intp)
    cosines = np.empty(0, np.float32)
    step = BLOCK_COSINES // len(targets)
    for start in range(0, len(matrix), step):
        block = targets @ matrix[start : start + step].T
        block /= lengths[start : start + step]
        if not start:
            bars = _thresholds(block, count)
        places = np.flatnonzero(block >= bars)
        new_owners, new_rows = np.divmod(places, block.shape[1])
        owners = np.concatenate([owners, new_owners])
        rows = np.concatenate([rows, start + new_rows])
        cosines = np.concatenate([cosines, block.take(places)])
        order = np.lexsort((-cosines, owners))
        ranks = np.arange(len(order)) - np.searchsorted(owners[order], owners[order])
        last, kept = order[ranks == count - 1], order[ranks < count]
        # A later row has to be better, and not just as good.
        bars[owners[last], 0] = np.nextafter(cosines[last], np.float32(np.inf))
        owners, rows, cosines = owners[kept], rows[kept], cosines[kept]
    bounds = np.searchsorted(owners, np.arange(len(targets) + 1)).tolist()
    return [(rows[a:b], cosines[a:b]) for a, b in pairwise(bounds)]
