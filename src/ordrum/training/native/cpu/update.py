"""The one gradient step of both architectures. Threads write to the same theta without locks.

A group of examples shares its negatives, or its path in the tree of hierarchical softmax. That
makes the step three small matrix products.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ordrum.jit import inlined
from ordrum.training.native.cpu.inputs import Factors, factor_of
from ordrum.training.native.cpu.outputs import count_drawn, drawn_output
from ordrum.training.native.cpu.simd import (
    LineTable,
    as_table,
    folded,
    lane_numbers,
    ldexp,
    load,
    prefetch,
    store,
    tiled,
    totals,
    where_less,
    zero_row,
    zero_table,
)
from ordrum.training.native.parameters import LANES, aligned_zeros

LARGEST_GROUP = 12
SURE = 30.0
"""The margin beyond which an example's loss and gradient are negligible."""
_LOG_2 = math.log(2)
_ROUNDER = 1.5 * 2**23  # adding this leaves a float32 no bits for a fraction


@inlined
def _exp(x: Any) -> Any:
    octaves = (x * (1 / _LOG_2) + _ROUNDER) - _ROUNDER
    r = x - octaves * _LOG_2
    square = r * r
    series = (1 + r) + square * ((1 / 2 + r * (1 / 6)) + square * (1 / 24 + r * (1 / 120)))
    return ldexp(series, octaves)


@inlined
def _log1p(x: Any) -> Any:
    """Approximate log(1 + x) for x from 0 to 1, as 2 atanh(x / (2 + x))."""
    z = x / (2 + x)
    square = z * z
    return z * (2 + square * (2 / 3 + square * (2 / 5 + square * (2 / 7 + square * (2 / 9)))))


@inlined
def error_and_loss(margin: Any) -> tuple[Any, Any]:
    """Compute sigmoid(-margin) and -log sigmoid(margin). A NaN comes out in the loss."""
    size = where_less(margin, 0, 0 - margin, margin)
    odds = _exp(where_less(size, SURE, 0 - size, -SURE))
    error = where_less(margin, 0, 1, odds) / (1 + odds)
    return error, where_less(0, margin, 0, size) + _log1p(odds)


class Group(NamedTuple):
    """A thread's workspace for a group of examples that share their negatives or path.

    Score k * size + i is that of example i against its output k.
    """

    members: NDArray[np.uint32]
    """The row of each example's hidden vector."""
    targets: NDArray[np.uint32]
    """The output row of each example's target. A target that all share stands first."""
    shared_before: LineTable
    products: LineTable
    gain_vectors: LineTable
    gains: NDArray[np.float32]
    """Each score's step size, as a flat view of the memory of `gain_vectors`."""
    losses: LineTable
    """The summed loss so far, spread over the lanes of one SIMD vector."""
    factors: Factors
    """The factors on the steps of the output rows."""

    @classmethod
    def of(cls, dim: int, drawn: int, factors: Factors) -> "Group":
        gains = aligned_zeros(-(-LARGEST_GROUP * (drawn + 1) // LANES), LANES)
        return cls(
            members=np.zeros(LARGEST_GROUP, np.uint32),
            targets=np.zeros(LARGEST_GROUP, np.uint32),
            shared_before=zero_table(drawn + 1, dim),
            products=zero_table(gains.size, LANES),
            gain_vectors=as_table(gains),
            gains=gains.ravel(),
            losses=zero_table(1, LANES),
            factors=factors,
        )


@inlined
def _gains(group: Any, positives: Any, scores: Any, rate: Any) -> None:
    vectors = (scores + LANES - 1) // LANES
    # Two short loops, so that the processor can overlap the sigmoids of several vectors.
    for vector in range(vectors):
        store(group.gain_vectors, vector, totals(group.products, vector * LANES))
    for vector in range(vectors):
        numbers = lane_numbers() + vector * LANES
        signs = where_less(numbers, positives, 1, -1)
        margins = where_less(numbers, scores, signs * load(group.gain_vectors, vector), SURE)
        errors, losses = error_and_loss(margins)
        store(group.gain_vectors, vector, errors * (signs * rate))
        store(group.losses, 0, load(group.losses, 0) + losses)


@inlined
def _shared(outputs: Any, top: Any, group: Any, drawn: Any, turn: Any, k: Any) -> Any:
    """Find an output row that a whole group shares. Number -1 is the target."""
    if top is None and k < 0:
        return outputs, np.int32(group.targets[0]), np.float32(1)
    return drawn_output(outputs, top, drawn, turn, k)


@tiled
def _move_shared(
    outputs: Any,
    row: Any,
    factor: Any,
    hidden: Any,
    members: Any,
    size: Any,
    gains: Any,
    first: Any,
) -> None:
    output = load(outputs, row)
    for i in range(size):
        output += load(hidden, members[i]) * (gains[np.uint64(first + i)] * factor)
    store(outputs, row, output)


@tiled
def _move_target(outputs: Any, row: Any, factor: Any, hidden: Any, member: Any, gain: Any) -> None:
    """Move an example's own target, and replace its hidden vector by that part of its step."""
    target = load(outputs, row)
    store(outputs, row, target + load(hidden, member) * (gain * factor))
    store(hidden, member, target * gain)


@tiled
def _move_hidden(
    hidden: Any, member: Any, before: Any, shared: Any, gains: Any, first: Any, size: Any
) -> None:
    result = load(hidden, member)
    for k in range(shared):
        result += load(before, k) * gains[np.uint64(first + k * size)]
    store(hidden, member, result)


@inlined
def update(
    outputs: Any,
    top: Any,
    hidden: Any,
    group: Any,
    size: Any,
    drawn: Any,
    turn: Any,
    is_cbow: Any,
    rate: Any,
) -> None:
    """Move the group's outputs along the gradient.

    The negatives or the path are row `turn` of `drawn`. In CBOW each hidden vector is replaced by
    its step, and in skip-gram it takes that step.
    """
    own_targets, one_target = top is None and is_cbow, int(top is None and not is_cbow)
    shared, first = count_drawn(top, drawn, turn) + one_target, size if own_targets else 0
    members, gains, scores = group.members, group.gains, first + shared * size
    for i in range(first):
        product = load(outputs, group.targets[i]) * load(hidden, members[i])
        store(group.products, i, folded(product))
    for k in range(shared):
        table, row, sign = _shared(outputs, top, group, drawn, turn, k - one_target)
        output = load(table, row) * sign
        store(group.shared_before, k, output)
        for i in range(size):
            product = output * load(hidden, members[i])
            store(group.products, first + k * size + i, folded(product))

    _gains(group, size if top is None else scores, scores, rate)

    for k in range(shared):
        table, row, _ = _shared(outputs, top, group, drawn, turn + 1, k - one_target)
        prefetch(table, row)
        table, row, sign = _shared(outputs, top, group, drawn, turn, k - one_target)
        factor = factor_of(group.factors, row) * sign
        _move_shared(table, row, factor, hidden, members, size, gains, first + k * size)
    for i in range(size):
        if own_targets:
            factor = factor_of(group.factors, group.targets[i])
            _move_target(outputs, group.targets[i], factor, hidden, members[i], gains[i])
        elif is_cbow:
            store(hidden, members[i], zero_row(hidden))
        _move_hidden(hidden, members[i], group.shared_before, shared, gains, first + i, size)
