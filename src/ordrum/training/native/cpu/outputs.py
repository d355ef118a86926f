"""The output rows that an example is scored against: negatives, or the nodes on a word's path.

Kernels get a `top` of None for negative sampling, and numba then compiles only that branch.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ordrum.jit import Kernel, inlined
from ordrum.training.huffman import END
from ordrum.training.native.cpu.simd import LineTable, load, store
from ordrum.training.native.parameters import aligned_zeros

TOP_NODES = 512
"""The nodes nearest the root, of which each thread has a copy. Under 1 in 300 paths has another."""


@contextmanager
def own_top(outputs: LineTable, share: float) -> Iterator[LineTable]:
    """Copy the top of the tree for one thread, and afterwards add a `share` of its change.

    Such a node settles within a batch, so the threads' changes must be averaged and not summed.
    """
    rows = min(TOP_NODES, len(outputs))
    memory = aligned_zeros(2 * rows, outputs.itemsize // 4).reshape(-1).view(outputs.dtype)
    top, before = memory.reshape(2, rows)
    before[:] = outputs[:rows]
    top[:] = before
    yield top
    _add_change(outputs, top, before, share)


@Kernel
def _add_change(outputs: LineTable, top: LineTable, before: LineTable, share: float) -> None:
    for row in range(len(top)):
        store(outputs, row, load(outputs, row) + (load(top, row) - load(before, row)) * share)


@inlined
def count_drawn(top: Any, drawn: Any, turn: Any) -> Any:
    """Count a turn's negatives, or the branches on its path."""
    if top is None:
        return drawn.shape[1]
    count = 0
    while drawn[np.uint64(turn), np.uint64(count)] != END:
        count += 1
    return count


@inlined
def drawn_output(outputs: Any, top: Any, drawn: Any, turn: Any, k: Any) -> Any:
    """Return the table and row of a turn's k-th negative or node, and a factor on its vector.

    A branch that says no is one that says yes to the opposite vector.
    """
    entry = drawn[np.uint64(turn), np.uint64(k)]
    if top is None:
        return outputs, entry, np.float32(1)
    row = np.int32(entry >> 1)
    return top if row < len(top) else outputs, row, np.float32(2 * (entry & 1) - 1)
