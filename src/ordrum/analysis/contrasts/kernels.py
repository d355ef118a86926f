"""The inner loops of a contrast: sums by group, the index of uses, windows, and shuffles."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ordrum.jit import Kernel
from ordrum.training.native.cpu.simd import load, store, zero_row


def outer_sums(
    weights: NDArray[Any], rows: NDArray[Any], groups: NDArray[np.int64], count: int
) -> NDArray[np.float64]:
    """Sum `np.outer(weights[i], rows[i])` over the rows i of each group."""
    sums = np.zeros((count, weights.shape[1], rows.shape[1]))
    weights, rows = (np.ascontiguousarray(each, np.float64) for each in (weights, rows))
    _add_outer(weights, rows, np.ascontiguousarray(groups, np.int64), sums)
    return sums


def group_sums(rows: NDArray[Any], groups: NDArray[np.int64], count: int) -> NDArray[np.float64]:
    return outer_sums(np.ones((len(rows), 1)), rows, groups, count)[:, 0]


def group_means(rows: NDArray[Any], groups: NDArray[np.int64]) -> NDArray[np.float64]:
    """Average the rows of each group. The groups are numbered from 0 without a gap."""
    sizes = np.bincount(groups)
    return outer_sums((1 / sizes)[groups, None], rows, groups, len(sizes))[:, 0]


@Kernel
def _add_outer(weights: Any, rows: Any, groups: Any, sums: Any) -> None:
    for i in range(len(rows)):
        row = rows[i]
        for j in range(weights.shape[1]):
            weight, total = weights[i, j], sums[groups[i], j]
            for k in range(len(row)):
                total[k] += weight * row[k]


@Kernel
def subtract_products(rows: Any, weights: Any, matrices: Any, groups: Any) -> None:
    """Subtract `weights[i] @ matrices[groups[i]]` from each row i, in place."""
    for i in range(len(rows)):
        row = rows[i]
        for j in range(weights.shape[1]):
            weight, other = weights[i, j], matrices[groups[i], j]
            for k in range(len(row) if weight else 0):
                row[k] -= weight * other[k]


@Kernel
def fill_index(ids: Any, bounds: Any, slices: Any, ends: Any, positions: Any) -> None:
    """Append each position in the documents that have a slice to its word's list, at `ends`."""
    for document in range(len(slices)):
        if slices[document] >= 0:
            for at in range(bounds[document], bounds[document + 1]):
                positions[ends[ids[at]]] = at
                ends[ids[at]] += 1


@Kernel
def fill_runs(positions: Any, bounds: Any, documents: Any, starts: Any) -> int:
    """Split rising positions into a run for each document, and return the number of runs."""
    count = after = 0
    for i in range(len(positions)):
        if positions[i] >= bounds[after]:
            # The next document is near, so the steps double and then halve.
            step = 1
            while after + step < len(bounds) and bounds[after + step] <= positions[i]:
                step *= 2
            while step := step // 2:
                after += step * (bounds[min(after + step, len(bounds) - 1)] <= positions[i])
            documents[count], starts[count], after = after, i, after + 1
            count += 1
    starts[count] = len(positions)
    return count


@Kernel
def add_uses(text: Any, postings: Any, groups: Any, use: Any, sums: Any, added: Any) -> None:
    """Add each run's uses to the sum of its group, at length 1, and count those with any context.

    A use is the sum of the context vectors around a position, the nearest with the most weight.
    The word itself is no context.
    """
    (ids, bounds, contexts, window), (positions, documents, starts, counts) = text, postings
    for run in range(len(documents)):
        start, end, total = bounds[documents[run]], bounds[documents[run] + 1], sums[groups[run]]
        for i in range(starts[run], starts[run] + counts[run]):
            at = np.int64(positions[i])
            use[:] = 0
            for other in range(max(start, at - window), min(end, at + window + 1)):
                if ids[other] != ids[at]:
                    weight, context = np.float32(window + 1 - abs(other - at)), contexts[ids[other]]
                    for k in range(len(use)):
                        use[k] += weight * context[k]
            square = np.dot(use, use)
            if square > 0:
                added[run] += 1
                scale = 1 / np.sqrt(square)
                for k in range(len(use)):
                    total[k] += scale * use[k]


@Kernel
def shuffle(draws: Any, slots: Any, order: Any, squares: Any, picks: Any, spreads: Any) -> None:
    """Pick a cell for each slot by each row of 32-bit `draws`, and weigh up the picks' squares.

    A slot has a place in `order`, the length of its block from there, a column in `picks` and a
    weight. A draw of 0 moves nothing.
    """
    places, spans, columns, weights = slots
    for b in range(len(draws)):
        spread = 0.0
        for i in range(len(places)):
            other = places[i] + ((draws[b, i] >> np.uint64(8)) * spans[i] >> np.uint64(24))
            picks[b, columns[i]] = drawn = order[other]
            order[other] = order[places[i]]
            order[places[i]] = drawn
            spread += weights[i] * squares[drawn]
        spreads[b] = spread


@Kernel
def sum_picks(tiles: Any, count: int, picks: Any, ends: Any, sums: Any) -> None:
    """Sum the picked rows of a matrix, for each row of `picks` and each run of its columns.

    The matrix is in `count` tiles of columns, so that a sum stays in registers and a tile in cache.
    """
    for tile in range(count):
        first = len(tiles) // count * tile
        for b in range(len(picks)):
            for run in range(len(ends) - 1):
                own, total = picks[b, ends[run] : ends[run + 1]], zero_row(tiles)
                for i in range(len(own)):
                    total = total + load(tiles, first + own[i])
                store(sums, (b * (len(ends) - 1) + run) * count + tile, total)
