"""The test statistic under shuffled labels."""

from typing import Any

from ordrum.jit import Kernel


@Kernel
def fill_statistics(
    rows: Any, squares: Any, slots: Any, factors: Any, draws: Any, scratch: Any, statistics: Any
) -> None:
    """One Brown-Forsythe ratio for each row of `draws`, which are uniform from 0 to 1.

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
