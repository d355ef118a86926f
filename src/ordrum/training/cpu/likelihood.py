"""Walking the text in each architecture, and handing groups of examples to the update.

A word's input vector is read once, as the word enters the window, and written once, as it
leaves. In between it lives in the thread's own ring.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ordrum.jit import Kernel, inlined
from ordrum.training.cpu.inputs import Inputs, add_to_input, expect_input, input_vector
from ordrum.training.cpu.simd import Table, as_table, load, store, zero_row
from ordrum.training.cpu.update import LARGEST_GROUP, Group, expect, update
from ordrum.training.parameters import aligned_zeros

STREAMS = 8
"""CBOW reads up to this many stretches of text in step. A group takes one example from each, so
those that share negatives have unrelated windows."""


class SpanBatch(NamedTuple):
    words: NDArray[np.int32]
    """It reaches one past the last span's end, for prefetches."""
    targets: NDArray[np.int32]
    """The same words as the output side numbers them, which differs only over slices."""
    spans: NDArray[np.int32]
    streams: NDArray[np.int64]
    """Stream s reads the spans `streams[s]` to `streams[s + 1]`. Skip-gram has one."""
    noise: NDArray[np.int32]
    """Row t has the negatives of each stream's target t. There is one row to spare."""
    window: int


class Rings(NamedTuple):
    """Position i has slot i modulo `slots`, which is a power of two, in its stream's ring."""

    slots: int
    entered: Table
    current: Table
    drifts: Table
    window_sums: Table
    hidden: Table
    cursors: NDArray[np.int64]
    """Each stream's span and position."""

    @classmethod
    def of(cls, width: int, window: int) -> "Rings":
        slots = 1 << (2 * window).bit_length()
        sizes = [STREAMS * slots] * 2 + [STREAMS] * 3
        entered, current, drifts, window_sums, hidden = (
            as_table(aligned_zeros(rows, width)) for rows in sizes
        )
        cursors = np.zeros((STREAMS, 2), np.int64)
        return cls(slots, entered, current, drifts, window_sums, hidden, cursors)


@inlined
def _slot(rings: Any, stream: Any, at: Any) -> Any:
    return stream * rings.slots + (at & (rings.slots - 1))


@inlined
def _word(batch: Any, at: Any) -> Any:
    return batch.words[np.uint64(at)]


@inlined
def _target(batch: Any, at: Any) -> Any:
    return batch.targets[np.uint64(at)]


@inlined
def _span(batch: Any, index: Any) -> Any:
    span = batch.spans[np.uint64(index)]
    return span[0], span[1], span[2], span[3]


@inlined
def _choose_negatives(first_output: Any, batch: Any, turn: Any, group: Any, expected: Any) -> Any:
    negatives = batch.noise.shape[1]
    for k in range(negatives):
        place = np.uint64(len(group.shared) - negatives + k)
        group.shared[place] = first_output + batch.noise[np.uint64(turn), k]
        expected = expect(group, expected, first_output + batch.noise[np.uint64(turn + 1), k])
    return expected


@inlined
def _advance(theta: Any, inputs: Any, batch: Any, rings: Any, stream: Any) -> Any:
    """Give a stream's window the step that it is owed, and slide it to the next target.

    Every word in a window takes the same step. So the steps are summed once, in the drift, and a
    word stands at current + drift. The window's sum is kept up to date in the same way.
    Returns the new target's position, with its hidden vector in place, or -1 at the end.
    """
    span, at = rings.cursors[stream, 0], rings.cursors[stream, 1]
    if span == batch.streams[stream + 1]:
        return -1
    window = batch.window
    begin, first, last, end = _span(batch, span)
    if at < first:
        window_sum = zero_row(theta)
    else:
        step, own = load(rings.hidden, stream), _slot(rings, stream, at)
        store(rings.current, own, load(rings.current, own) - step)
        store(rings.drifts, stream, load(rings.drifts, stream) + step)
        others = min(at + window, end - 1) - max(at - window, begin)
        window_sum = load(rings.window_sums, stream) + step * others
    while True:
        if at - window >= begin:
            slot = _slot(rings, stream, at - window)
            vector = load(rings.current, slot) + load(rings.drifts, stream)
            window_sum -= vector
            moved = vector - load(rings.entered, slot)
            add_to_input(theta, inputs, _word(batch, at - window), moved)
        at += 1
        if at - window == end:
            span += 1
            rings.cursors[stream, 0] = span
            if span == batch.streams[stream + 1]:
                return -1
            begin, first, last, end = _span(batch, span)
            at, window_sum = begin - window, zero_row(theta)
        if at + window == begin:
            store(rings.drifts, stream, zero_row(theta))
        if at + window < end:
            slot = _slot(rings, stream, at + window)
            vector = input_vector(theta, inputs, _word(batch, at + window))
            window_sum += vector
            store(rings.entered, slot, vector)
            store(rings.current, slot, vector - load(rings.drifts, stream))
        if first <= at < last:
            rings.cursors[stream, 1] = at
            store(rings.window_sums, stream, window_sum)
            window_sum -= load(rings.current, _slot(rings, stream, at))
            store(rings.hidden, stream, window_sum - load(rings.drifts, stream))
            return at


@Kernel
def cbow(
    theta: Table,
    inputs: Inputs,
    first_output: int,
    batch: SpanBatch,
    rings: Rings,
    group: Group,
    rate: float,
) -> int:
    """Return the number of examples."""
    streams = len(batch.streams) - 1
    for stream in range(streams):
        span = batch.streams[stream]
        rings.cursors[stream, 0] = span
        if span < len(batch.spans):
            rings.cursors[stream, 1] = batch.spans[span, 0] - batch.window - 1
    examples = 0
    for turn in range(len(batch.noise)):
        size = expected = 0
        for stream in range(streams):
            at = _advance(theta, inputs, batch, rings, stream)
            if at >= 0:
                group.members[size] = stream
                group.targets[size] = first_output + _target(batch, at)
                size += 1
                entering = min(at + 1 + batch.window, len(batch.words) - 1)
                expected = expect(group, expected, first_output + _target(batch, at + 1))
                expected = expect_input(inputs, _word(batch, entering), group, expected)
        if size:
            expected = _choose_negatives(first_output, batch, turn, group, expected)
            update(theta, rings.hidden, group, size, True, rate, expected)
            examples += size
    return examples


@Kernel
def skipgram(
    theta: Table,
    inputs: Inputs,
    first_output: int,
    batch: SpanBatch,
    rings: Rings,
    group: Group,
    rate: float,
) -> int:
    """Return the number of examples.

    Each word of a window predicts its centre. That gives the same pairs as the centre predicting
    each word, and lets a window's examples share all their output rows.
    """
    examples = turn = 0
    for span in range(len(batch.spans)):
        begin, first, last, end = _span(batch, span)
        for at in range(begin - batch.window, end + batch.window):
            entering, leaving = at + batch.window, at - batch.window
            if entering < end:
                vector = input_vector(theta, inputs, _word(batch, entering))
                store(rings.entered, _slot(rings, 0, entering), vector)
                store(rings.current, _slot(rings, 0, entering), vector)
            if first <= at < last:
                group.shared[0] = first_output + _target(batch, at)
                expected = _choose_negatives(first_output, batch, turn, group, 0)
                expected = expect(group, expected, first_output + _target(batch, at + 1))
                expected = expect_input(
                    inputs, _word(batch, min(entering + 1, end)), group, expected
                )
                lowest, highest = max(leaving, begin), min(entering, end - 1)
                for start in range(lowest, highest, LARGEST_GROUP):
                    size = min(LARGEST_GROUP, highest - start)
                    for i in range(size):
                        group.members[i] = _slot(rings, 0, start + i + (start + i >= at))
                    update(theta, rings.current, group, size, False, rate, expected)
                    expected = 0
                examples += highest - lowest
                turn += 1
            if leaving >= begin:
                slot = _slot(rings, 0, leaving)
                moved = load(rings.current, slot) - load(rings.entered, slot)
                add_to_input(theta, inputs, _word(batch, leaving), moved)
    return examples
