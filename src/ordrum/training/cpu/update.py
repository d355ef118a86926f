"""The one gradient step of both architectures. Threads write to the same theta without locks.

A group of examples shares its negatives, which makes the step three small matrix products.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ordrum.jit import inlined
from ordrum.training.cpu.logistic import SURE, error_and_loss
from ordrum.training.cpu.simd import (
    Table,
    as_table,
    folded,
    lane_numbers,
    load,
    prefetch,
    store,
    totals,
    where_less,
)
from ordrum.training.parameters import LANES, aligned_zeros

LARGEST_GROUP = 12
_MAX_UPCOMING = 128


class Group(NamedTuple):
    """A thread's workspace. Score k * size + i is that of example i against its output k."""

    members: NDArray[np.uint32]
    """The row of each example's hidden vector."""
    targets: NDArray[np.uint32]
    """The row of each example's own target, if they don't share one."""
    shared: NDArray[np.uint32]
    """The rows that every example meets: any shared target, then the negatives."""
    shared_before: Table
    products: Table
    gain_vectors: Table
    gains: NDArray[np.float32]
    """The same memory as `gain_vectors`."""
    losses: Table
    """One vector of running sums."""
    upcoming: NDArray[np.uint32]
    """Rows of theta to prefetch during the step."""

    @classmethod
    def of(cls, width: int, negatives: int, shares_target: bool) -> "Group":
        gains = aligned_zeros(-(-LARGEST_GROUP * (negatives + 1) // LANES), LANES)
        return cls(
            members=np.zeros(LARGEST_GROUP, np.uint32),
            targets=np.zeros(LARGEST_GROUP, np.uint32),
            shared=np.zeros(negatives + shares_target, np.uint32),
            shared_before=as_table(aligned_zeros(negatives + 1, width)),
            products=as_table(aligned_zeros(gains.size, LANES)),
            gain_vectors=as_table(gains),
            gains=gains.ravel(),
            losses=as_table(aligned_zeros(1, LANES)),
            upcoming=np.zeros(_MAX_UPCOMING, np.uint32),
        )


@inlined
def expect(group: Any, expected: Any, row: Any) -> Any:
    """Add a row to the `expected` upcoming ones, and return how many there are now."""
    group.upcoming[np.uint64(expected)] = row
    return min(expected + 1, _MAX_UPCOMING - 1)


@inlined
def _prefetch_some(theta: Any, group: Any, expected: Any, share: Any) -> Any:
    """A burst of prefetches would stall, so they are spread over the arithmetic."""
    left = max(expected - share, 0)
    for index in range(left, expected):
        prefetch(theta, group.upcoming[np.uint64(index)])
    return left


@inlined
def _gains(group: Any, size: Any, scores: Any, rate: Any) -> None:
    for vector in range((scores + LANES - 1) // LANES):
        numbers = lane_numbers() + vector * LANES
        signs = where_less(numbers, size, 1, -1)
        margins = where_less(numbers, scores, signs * totals(group.products, vector * LANES), SURE)
        errors, losses = error_and_loss(margins)
        store(group.gain_vectors, vector, errors * (signs * rate))
        store(group.losses, 0, load(group.losses, 0) + losses)


@inlined
def update(
    theta: Any, hidden: Any, group: Any, size: Any, own_targets: Any, rate: Any, expected: Any
) -> None:
    """Move the group's outputs along the gradient.

    With own targets each hidden vector is replaced by its step, and otherwise it takes that step.
    """
    outputs, first = len(group.shared), size if own_targets else 0
    share = expected // (size + 2 * outputs) + 1
    for i in range(first):
        product = load(theta, group.targets[i]) * load(hidden, group.members[i])
        store(group.products, i, folded(product))
    for k in range(outputs):
        expected = _prefetch_some(theta, group, expected, share)
        output = load(theta, group.shared[k])
        store(group.shared_before, k, output)
        for i in range(size):
            product = output * load(hidden, group.members[i])
            store(group.products, first + k * size + i, folded(product))

    _gains(group, size, first + outputs * size, rate)

    for k in range(outputs):
        expected = _prefetch_some(theta, group, expected, share)
        output = load(theta, group.shared[k])
        for i in range(size):
            output += load(hidden, group.members[i]) * group.gains[np.uint64(first + k * size + i)]
        store(theta, group.shared[k], output)
    for i in range(size):
        expected = _prefetch_some(theta, group, expected, share)
        result = load(hidden, group.members[i])
        if own_targets:
            target = load(theta, group.targets[i])
            store(theta, group.targets[i], target + result * group.gains[i])
            result = target * group.gains[i]
        for k in range(outputs):
            result += load(group.shared_before, k) * group.gains[np.uint64(first + k * size + i)]
        store(hidden, group.members[i], result)
