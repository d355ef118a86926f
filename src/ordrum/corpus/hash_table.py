"""The kernels of a hash table of strings, with linear probing.

A slot has a string's key, and then its place among the lines and its number plus 1. The top of
the key chooses the slot. A string of under eight bytes has a key of its own. A longer one has a
hash, and is compared whole.
"""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic
from numpy import uint64 as u
from numpy.typing import NDArray

from ordrum.jit import NEAREST_CACHE, Kernel, emit_prefetch, inlined

GROUP = 256
"""The number of strings that are looked up together, so that their waits for memory overlap."""
LONG_MULTIPLIER = u(0xD6E8FEB86659FD93)
_MULTIPLIER = u(0x9E3779B97F4A7C15)
_NUMBER_BITS, _NUMBER_MASK = u(28), u((1 << 28) - 1)
_SLOT_BYTES = u(16)

Blocks = NDArray[np.uint64]


def _define_prefetch(typing: Any, array: Any, byte: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        emit_prefetch(builder, data, arguments[1], NEAREST_CACHE, for_writing=False)

    return types.void(array, byte), generate


_prefetch: Any = intrinsic(_define_prefetch)


@inlined
def _first_slot(key: Any, slots: Blocks) -> Any:
    return (key >> u(32)) * u(len(slots)) >> u(32)


@inlined
def _span(edges: NDArray[np.intp], index: int) -> tuple[int, int, Any]:
    """A string's start, its bytes in whole blocks, and the bits of the rest."""
    start = edges[u(2 * index)]
    length = edges[u(2 * index + 1)] - start
    return start, length & -8, u(8 * (length & 7))


@Kernel
def look_up(
    text: Blocks,
    edges: NDArray[np.intp],
    numbers: NDArray[np.int32],
    slots: Blocks,
    lines: Blocks,
    group: Blocks,
    state: tuple[int, int, int],
    hashing: tuple[np.uint64, np.uint64],
) -> tuple[int, int, int]:
    """Number the strings until the table is full. Return how many were done, its count and size.

    `text` and `lines` have the eight bytes that start at each byte. `edges` has the start and end
    of each string, and `group` is scratch space.
    """
    count, size, limit = state
    seed, long_multiplier = hashing
    for first in range(0, len(numbers), GROUP):
        members = min(GROUP, len(numbers) - first)
        for n in range(members):
            start, whole, bits = _span(edges, first + n)
            # The tail ends in a newline, as it does among the lines, and so tells its length.
            tail = (text[u(start + whole)] & ((u(1) << bits) - u(1))) | (u(10) << bits)
            digest = (text[u(start)] ^ seed) * long_multiplier
            for at in range(8, whole, 8):
                digest = (digest ^ (digest >> u(29)) ^ text[u(start + at)]) * long_multiplier
            # Each step of the mixing can be undone, so it keeps keys distinct.
            key = (((digest + tail) | u(1) << u(63) if whole else tail) ^ seed) * _MULTIPLIER
            key = (key ^ (key >> u(32))) * _MULTIPLIER
            group[n, 0], group[n, 1], group[n, 2] = key, tail, whole > 0
            _prefetch(slots, _SLOT_BYTES * _first_slot(key, slots))
        # Most are short and lie in their first slot. They are done with no branch to mispredict.
        left = 0
        for n in range(members):
            key, is_long = group[n, 0], group[n, 2]
            slot = _first_slot(key, slots)
            is_elsewhere = (slots[slot, 0] != key) | (slots[slot, 1] == 0)
            numbers[u(first + n)] = (slots[slot, 1] & _NUMBER_MASK) - u(1)
            _prefetch(lines, (slots[slot, 1] >> _NUMBER_BITS) * is_long)
            _prefetch(slots, _SLOT_BYTES * (slot + u(2 * is_elsewhere)))
            group[u(left), 3] = n
            left += is_elsewhere | (is_long != 0)
        for other in range(left):
            n = np.int64(group[other, 3]).item()
            key, tail = group[n, 0], group[n, 1]
            start, whole, bits = _span(edges, first + n)
            slot, tail_mask = _first_slot(key, slots), (u(256) << bits) - u(1)
            while slots[slot, 1]:
                if slots[slot, 0] == key:
                    if not whole:
                        break
                    place, at = slots[slot, 1] >> _NUMBER_BITS, 0
                    while at < whole and lines[place + u(at)] == text[u(start + at)]:
                        at += 8
                    if at == whole and lines[place + u(at)] & tail_mask == tail:
                        break
                slot = (slot + u(1)) & u(len(slots) - 1)
            if not slots[slot, 1]:
                if count >= limit:
                    return first + n, count, size
                slots[slot, 0], slots[slot, 1] = key, u(size) << _NUMBER_BITS | u(count + 1)
                for at in range(0, whole, 8):
                    lines[u(size + at)] = text[u(start + at)]
                lines[u(size + whole)] = tail
                count, size = count + 1, size + edges[u(2 * (first + n) + 1)] - start + 1
            numbers[u(first + n)] = (slots[slot, 1] & _NUMBER_MASK) - u(1)
    return len(numbers), count, size


@Kernel
def move(old: Blocks, slots: Blocks) -> None:
    """Fill a larger table. The keys lie nearly in order, so this streams through both."""
    for row in range(len(old)):
        if old[row, 1]:
            slot = _first_slot(old[row, 0], slots)
            while slots[slot, 1]:
                slot = (slot + u(1)) & u(len(slots) - 1)
            slots[slot, 0], slots[slot, 1] = old[row, 0], old[row, 1]
