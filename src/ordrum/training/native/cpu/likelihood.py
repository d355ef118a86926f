"""The CBOW and skip-gram kernels, which walk the text and hand groups of examples to the update.

A word's input vector is read once, as the word enters the window, and written once, as it
leaves. In between it lives in the thread's own ring, where the next word then takes its slot.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ordrum.jit import Kernel, inlined
from ordrum.training.native.cpu.examples import GAP
from ordrum.training.native.cpu.inputs import InputRows, add_to_input, input_vector, prefetch_row
from ordrum.training.native.cpu.outputs import count_drawn, drawn_output
from ordrum.training.native.cpu.simd import (
    LineTable,
    load,
    prefetch,
    store,
    tiled,
    zero_row,
    zero_table,
)
from ordrum.training.native.cpu.update import LARGEST_GROUP, Group, update

STREAMS = 8
"""The most stretches of text that CBOW reads side by side.

A group takes one example from each, so those that share negatives have unrelated windows.
"""
_DRIFT, _SUM, _RINGS = STREAMS, 2 * STREAMS, 3 * STREAMS
_ENTERED = 1
_REBASE_EVERY = 256
_AHEAD = 16


class KernelBatch(NamedTuple):
    """The subsampled text and the negatives or paths for one call of a CPU kernel."""

    words: NDArray[np.int32]
    """The input row of each kept token, with a column for each stream. Skip-gram has one stream."""
    targets: NDArray[np.int32]
    """The output row of each kept token, or GAP for one that only fills windows."""
    drawn: NDArray[np.int32]
    """The negatives or the path of each turn, which is a position with a target. A row is spare."""
    window: int
    averages: bool
    """Whether CBOW's hidden vector is the mean of its window, and not the sum."""
    kept: int
    """The number of kept tokens that are predicted."""


class Rings(NamedTuple):
    """A thread's ring buffers, which hold the input vectors of each stream's window."""

    rows: LineTable
    """The streams' hidden vectors, drifts, sums and rings. One table takes few registers.

    A slot is two rows: the word as it is now, and as it entered.
    """
    open_words: NDArray[np.int64]
    """The number of words now in each stream's window."""

    @classmethod
    def of(cls, dim: int, batch: KernelBatch) -> "Rings":
        streams = batch.words.shape[1]
        rows = zero_table(_RINGS + streams * 2 * (2 * batch.window + 1), dim)
        return cls(rows, np.zeros(streams, np.int64))


@inlined
def _slot(at: Any, window: Any) -> Any:
    return 2 * np.int64(np.uint32(at) % np.uint32(2 * window + 1))


@inlined
def _at(array: Any, row: Any, column: Any) -> Any:
    return array[np.uint64(row), np.uint64(column)]


@inlined
def _look_ahead(
    inputs: Any, outputs: Any, top: Any, factors: Any, batch: Any, entering: Any, turn: Any
) -> None:
    """Prefetch the first cache line of every row that is soon needed, once in a few positions.

    A prefetch waits until its page is found. In one burst the processor finds many at once.
    """
    if entering % _AHEAD:
        return
    first, last = (
        min(entering + _AHEAD, len(batch.words)),
        min(entering + 2 * _AHEAD, len(batch.words)),
    )
    for at in range(first, last):
        for stream in range(batch.words.shape[1]):
            prefetch_row(inputs.own, inputs.own_factors, _at(batch.words, at, stream))
            if top is None:
                prefetch_row(outputs, factors, _at(batch.targets, at - batch.window, stream))
    if len(inputs.starts):
        streams = batch.words.shape[1]
        for ngram in range(inputs.starts[first * streams], inputs.starts[last * streams]):
            prefetch_row(inputs.ngrams, inputs.ngram_factors, inputs.members[np.uint64(ngram)])
    for later in range(turn + _AHEAD, min(turn + 2 * _AHEAD, len(batch.drawn))):
        for k in range(count_drawn(top, batch.drawn, later)):
            table, row, _ = drawn_output(outputs, top, batch.drawn, later, k)
            prefetch_row(table, factors, row)


@tiled
def _take_step(rows: Any, stream: Any, last_centre: Any) -> None:
    """Give the step that the last update left to the whole window but its centre."""
    step = load(rows, stream)
    store(rows, _DRIFT + stream, load(rows, _DRIFT + stream) + step)
    store(rows, _SUM + stream, load(rows, _SUM + stream) - step)
    store(rows, last_centre, load(rows, last_centre) - step)


@tiled
def _leave(rows: Any, stream: Any, slot: Any, inputs: Any, word: Any, entry: Any) -> None:
    current = load(rows, slot)
    store(rows, _SUM + stream, load(rows, _SUM + stream) - current)
    moved = current + load(rows, _DRIFT + stream) - load(rows, slot + _ENTERED)
    add_to_input(inputs, word, entry, moved)


@tiled
def _enter(rows: Any, stream: Any, slot: Any, inputs: Any, word: Any, entry: Any) -> None:
    current = input_vector(inputs, word, entry)
    store(rows, slot + _ENTERED, current)
    current -= load(rows, _DRIFT + stream)
    store(rows, slot, current)
    store(rows, _SUM + stream, load(rows, _SUM + stream) + current)


@tiled
def _sum_window(rows: Any, stream: Any, centre: Any, open_words: Any, weight: Any) -> None:
    others = load(rows, _SUM + stream) - load(rows, centre)
    store(rows, stream, (others + load(rows, _DRIFT + stream) * (open_words - 1)) * weight)


@tiled
def _rebase(rows: Any, stream: Any, ring: Any, window: Any, open_words: Any) -> None:
    """Add a stream's summed steps to its window's words, before the sum costs precision."""
    drift = load(rows, _DRIFT + stream)
    for slot in range(ring, ring + 2 * (2 * window + 1), 2):
        store(rows, slot, load(rows, slot) + drift)
    store(rows, _SUM + stream, load(rows, _SUM + stream) + drift * open_words)
    store(rows, _DRIFT + stream, zero_row(rows))


@Kernel
def cbow(
    inputs: InputRows,
    outputs: LineTable,
    top: LineTable | None,
    batch: KernelBatch,
    rings: Rings,
    group: Group,
    rate: float,
) -> int:
    """Train CBOW on a batch, and return the number of examples.

    Every word in a window takes the same step. So the steps are summed once, in the stream's
    drift, and a word stands at its slot plus the drift. The sum is that of the open slots.
    """
    words, targets, window, rows = batch.words, batch.targets, batch.window, rings.rows
    examples = turn = 0
    streams = words.shape[1]
    for entering in range(2 * window + 1, len(words) - 1):
        at, leaving = entering - window, entering - 2 * window - 1
        before, centre, edge = _slot(at - 1, window), _slot(at, window), _slot(entering, window)
        _look_ahead(inputs, outputs, top, group.factors, batch, entering, turn)
        size = 0
        for stream in range(streams):
            ring = _RINGS + stream * 2 * (2 * window + 1)
            open_words = rings.open_words[np.uint64(stream)]
            if _at(targets, at - 1, stream) != GAP:
                _take_step(rows, stream, ring + before)
            prefetch(inputs.own, _at(words, entering + 1, stream))
            old, new = _at(words, leaving, stream), _at(words, entering, stream)
            if old != GAP:
                _leave(rows, stream, ring + edge, inputs, old, leaving * streams + stream)
                open_words -= 1
            if new != GAP:
                _enter(rows, stream, ring + edge, inputs, new, entering * streams + stream)
                open_words += 1
            if top is None:
                prefetch(outputs, _at(targets, at + 1, stream))
            if _at(targets, at, stream) != GAP:
                weight = 1 / (open_words - 1) if batch.averages else 1.0
                _sum_window(rows, stream, ring + centre, open_words, weight)
                group.members[np.uint64(size)] = stream
                group.targets[np.uint64(size)] = _at(targets, at, stream)
                size += 1
            rings.open_words[np.uint64(stream)] = open_words
            if entering % _REBASE_EVERY == 0:
                _rebase(rows, stream, ring, window, open_words)
        if size:
            update(outputs, top, rows, group, size, batch.drawn, turn, True, rate)
            examples += size
            turn += 1
    return examples


@Kernel
def skipgram(
    inputs: InputRows,
    outputs: LineTable,
    top: LineTable | None,
    batch: KernelBatch,
    rings: Rings,
    group: Group,
    rate: float,
) -> int:
    """Train skip-gram on a batch, and return the number of examples.

    Each word of a window predicts its centre. That gives the same pairs as the centre predicting
    each word, and lets a window's examples share all their output rows.
    """
    words, targets, window, rows = batch.words, batch.targets, batch.window, rings.rows
    examples = turn = 0
    for entering in range(2 * window + 1, len(words) - 1):
        at, leaving, edge = entering - window, entering - 2 * window - 1, _slot(entering, window)
        _look_ahead(inputs, outputs, top, group.factors, batch, entering, turn)
        prefetch(inputs.own, _at(words, entering + 1, 0))
        if _at(words, leaving, 0) != GAP:
            moved = load(rows, edge) - load(rows, edge + _ENTERED)
            add_to_input(inputs, _at(words, leaving, 0), leaving, moved)
        if _at(words, entering, 0) != GAP:
            current = input_vector(inputs, _at(words, entering, 0), entering)
            store(rows, edge + _ENTERED, current)
            store(rows, edge, current)
        if top is None:
            prefetch(outputs, _at(targets, at + 1, 0))
        if _at(targets, at, 0) == GAP:
            continue
        lowest, highest = at - window, entering
        while _at(words, lowest, 0) == GAP:
            lowest += 1
        while _at(words, highest, 0) == GAP:
            highest -= 1
        group.targets[0] = _at(targets, at, 0)
        for start in range(lowest, highest, LARGEST_GROUP):
            size = min(LARGEST_GROUP, highest - start)
            for i in range(size):
                slot = edge - 2 * (entering - start - i - (start + i >= at))
                group.members[i] = slot if slot >= 0 else slot + 2 * (2 * window + 1)
            update(outputs, top, rows, group, size, batch.drawn, turn, False, rate)
        examples += highest - lowest
        turn += 1
    return examples
