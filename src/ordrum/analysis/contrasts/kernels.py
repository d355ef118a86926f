"""The inner loops of a contrast: sums by group, windows around a use, and shuffled labels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ordrum.jit import Kernel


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
    return group_sums(rows, groups, len(sizes)) / sizes[:, None]


@Kernel
def _add_outer(weights: Any, rows: Any, groups: Any, sums: Any) -> None:
    for i in range(len(rows)):
        row = rows[i]
        for j in range(weights.shape[1]):
            weight, total = weights[i, j], sums[groups[i], j]
            for k in range(len(row)):
                total[k] += weight * row[k]


@Kernel
def fill_uses(
    ids: Any, positions: Any, starts: Any, ends: Any, contexts: Any, window: int, uses: Any
) -> None:
    """Add up the context vectors around each position, the nearest with the most weight.

    `starts` and `ends` are those of its document. The word itself is no context.
    """
    for i in range(len(positions)):
        at, use = positions[i], uses[i]
        for other in range(max(starts[i], at - window), min(ends[i], at + window + 1)):
            if ids[other] != ids[at]:
                weight, context = np.float32(window + 1 - abs(other - at)), contexts[ids[other]]
                for k in range(len(use)):
                    use[k] += weight * context[k]


@Kernel
def fill_statistics(
    rows: Any, squares: Any, slots: Any, factors: Any, draws: Any, scratch: Any, statistics: Any
) -> None:
    """Compute a Brown-Forsythe ratio for each shuffle: a row of `draws`, uniform from 0 to 1.

    The rows sum to zero, so the largest slice is what the others leave, and it needs no draws.
    Each slot is a place in `order`, the end of its block, and its slice. A draw of 0 moves nothing.
    """
    between, within, by_size, largest, all_squares = factors
    order, sums, above, below = scratch
    for b in range(len(draws)):
        sums[:] = 0
        spread = within[largest] * all_squares
        for i in range(len(slots)):
            place, end, label = slots[i, 0], slots[i, 1], slots[i, 2]
            other = place + int(draws[b, i] * (end - place))
            drawn = order[other]
            order[other] = order[place]
            order[place] = drawn
            spread += (within[label] - within[largest]) * squares[drawn]
            row, total = rows[drawn], sums[label]
            for k in range(len(row)):
                total[k] += row[k]
        rest = sums[largest]
        for label in range(len(sums)):
            if label != largest:
                total = sums[label]
                for k in range(len(rest)):
                    rest[k] -= total[k]
        above[:] = 0
        below[:] = 0
        for label in range(len(sums)):
            total, up, down = sums[label], between[label], by_size[label]
            for k in range(len(total)):
                above[k] += up * total[k] * total[k]
                below[k] += down * total[k] * total[k]
        explained = 0.0
        for k in range(len(above)):
            explained += above[k]
            spread -= below[k]
        statistics[b] = explained / max(spread, 1e-6 * all_squares, 1e-30)
