"""The kernels that sum rows of vectors for unseen words and for texts, and their threads."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from ordrum.jit import Kernel, inlined
from ordrum.system import usable_cores
from ordrum.vectors.matrix import Matrix

Integers = NDArray[np.integer]


def in_threads(work: Callable[[slice], object], items: int, step: int) -> None:
    """Call `work` on each slice of `step` items, on all cores if there are several slices."""
    blocks = [slice(start, start + step) for start in range(0, items, step)]
    if len(blocks) == 1:
        work(blocks[0])
    elif blocks:
        with ThreadPoolExecutor(usable_cores()) as pool:
            list(pool.map(work, blocks))


@inlined
def _add(total: Matrix, row: Matrix, weight: np.float32) -> None:
    for column in range(len(total)):
        total[column] += weight * row[column]


@Kernel
def add_pools(
    starts: Integers,
    buckets: Integers,
    pools: tuple[Integers, Integers, Matrix],
    rows: Matrix,
    places: Integers,
    ready: Matrix,
    sums: Matrix,
) -> None:
    """Add to each sum the pools of its buckets, from `starts[n]` up to `starts[n + 1]`.

    `pools` is a CSR matrix of each bucket's weights on the `rows`. A bucket whose place is above 0
    has its pool in that row of `ready`, counted from 1.
    """
    bounds, holders, weights = pools
    for n in range(len(sums)):
        for bucket in buckets[starts[n] : starts[n + 1]]:
            if places[bucket]:
                _add(sums[n], ready[places[bucket] - 1], np.float32(1))
            else:
                for at in range(bounds[bucket], bounds[bucket + 1]):
                    _add(sums[n], rows[holders[at]], weights[at])


@Kernel
def add_words(
    ids: Integers,
    bounds: Integers,
    table: tuple[Integers, Matrix, Matrix, Matrix],
    is_damped: bool,
    counts: Integers,
    sums: Matrix,
    totals: Matrix,
) -> None:
    """Add to each text's sum its words' vectors, and to its total their weights.

    A text's ids lie between two of the `bounds`, and `counts` is scratch space of zeros. A word's
    place is its row among the known vectors, or ~ its row among the unseen ones. Its factors are
    its weight, and that divided by its vector's length.
    """
    places, factors, known, unseen = table
    for text in range(len(sums)):
        words = ids[bounds[text] + 1 : bounds[text + 1]]
        for word in words:
            counts[word] += 1
        for word in words:
            count, counts[word] = counts[word], 0
            if count and factors[word, 0]:
                times = np.float32(1 + np.log(count) if is_damped and count > 1 else count)
                totals[text] += times * factors[word, 0]
                if places[word] >= 0:
                    _add(sums[text], known[places[word]], times * factors[word, 1])
                else:
                    _add(sums[text], unseen[~places[word]], times * factors[word, 1])
