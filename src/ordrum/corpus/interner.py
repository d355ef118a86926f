"""Numbering the distinct strings of a text, in the order in which they first come."""

import secrets
from collections import defaultdict
from itertools import count, islice

import numpy as np
from numpy.typing import NDArray

from ordrum.jit import Kernel

WHITE_SPACE = b" \t\n\r\f\v"
NEWLINE = b"\n"
_MASKS = {kind: bytes(byte in kind for byte in range(256)) for kind in (WHITE_SPACE, NEWLINE)}
FIRST_SLOTS = 1 << 12
LONG_MULTIPLIER = 0xD6E8FEB86659FD93
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_MAX_LOAD = 0.5
_DICT_ENTRY_BYTES = 120
_NUMBER_BITS = np.uint64(28)
_NUMBER_MASK = np.uint64((1 << 28) - 1)
_GROUP = 256
"""Strings that are looked up together. Each has a row of scratch space."""
_PADDING = bytes(8)

Numbers = NDArray[np.int32]
Blocks = NDArray[np.uint64]


class Interner:
    """Starts with a dict, since loading numba takes longer than a small text. See `compile`."""

    def __init__(self, separators: bytes) -> None:
        """`separators` is WHITE_SPACE or NEWLINE."""
        self._separators = separators
        self._lines = bytearray()
        self._size = self._count = 0
        self._numbers: dict[bytes, int] = defaultdict(count().__next__)
        self._slots = np.zeros((0, 2), np.uint64)
        """A string's key, and then its place among the lines and its number plus 1."""
        # So that no text makes its strings collide every time. The numbers don't depend on it.
        self._seed = np.uint64(secrets.randbits(64))

    def __len__(self) -> int:
        return self._count

    @property
    def size(self) -> int:
        """Of all `lines`."""
        return self._size

    @property
    def memory(self) -> int:
        return len(self._lines) + self._slots.nbytes + _DICT_ENTRY_BYTES * len(self._numbers)

    def lines(self, start: int = 0) -> bytes:
        """A line for each string, or for those that came since `size` was `start`."""
        return bytes(memoryview(self._lines)[start : self._size])

    def compile(self) -> None:
        """Go on with a compiled hash table, which is faster and smaller."""
        if not len(self._slots):
            lines, self._size, self._count, self._numbers = self.lines(), 0, 0, {}
            self._slots = np.zeros((FIRST_SLOTS, 2), np.uint64)
            self._grow()  # Both kernels are then loaded before any worker is forked.
            self.add(lines)

    def add(self, text: bytes) -> Numbers:
        """The number of each string between the separators."""
        if len(self._slots):
            return self._add_to_slots(text)
        is_lines = self._separators == NEWLINE
        strings = filter(None, text.split(NEWLINE)) if is_lines else text.split()
        numbers = np.fromiter(map(self._numbers.__getitem__, strings), np.int32)
        newest_first = islice(reversed(self._numbers), len(self._numbers) - self._count)
        self._lines += NEWLINE.join([b"", *newest_first][::-1])
        self._size, self._count = len(self._lines), len(self._numbers)
        return numbers

    def _add_to_slots(self, text: bytes) -> Numbers:
        text = b"".join([NEWLINE, text, NEWLINE, _PADDING])
        between = np.frombuffer(text.translate(_MASKS[self._separators]), bool)[: -len(_PADDING)]
        edges = np.flatnonzero(between[1:] != between[:-1])
        numbers, done = np.empty(len(edges) // 2, np.int32), 0
        while True:
            self._lines += bytes(max(0, self._size + len(text) - len(self._lines)))
            added, self._count, self._size = _look_up(
                _blocks(text, 1),
                edges[2 * done :],
                numbers[done:],
                self._slots,
                _blocks(self._lines, 0),
                np.empty((_GROUP, 5), np.uint64),
                (self._count, self._size, int(_MAX_LOAD * len(self._slots))),
                (self._seed, np.uint64(LONG_MULTIPLIER)),
            )
            if (done := done + added) == len(numbers):
                return numbers
            self._grow()

    def _grow(self) -> None:
        old, self._slots = self._slots, np.zeros((2 * len(self._slots), 2), np.uint64)
        _move(old, self._slots)


def _blocks(text: bytes | bytearray, offset: int) -> Blocks:
    """The eight bytes that start at each byte."""
    return np.ndarray(len(text) - offset - 7, "<u8", text, offset, strides=(1,))


@Kernel
def _look_up(
    text: Blocks,
    edges: NDArray[np.intp],
    numbers: Numbers,
    slots: Blocks,
    lines: Blocks,
    group: Blocks,
    state: tuple[int, int, int],
    hashing: tuple[np.uint64, np.uint64],
) -> tuple[int, int, int]:
    """Linear probing, until the table is full. Return how many were done, the count and the size.

    A string of under eight bytes has a key of its own. A longer one has a hash, and is compared
    whole. The top of the key chooses the slot.
    """
    count, size, limit = state
    seed, long_multiplier = hashing
    u, last_slot = np.uint64, np.uint64(len(slots) - 1)
    for first in range(0, len(numbers), _GROUP):
        members = min(_GROUP, len(numbers) - first)
        for n in range(members):
            start, end = edges[u(2 * (first + n))], edges[u(2 * (first + n) + 1)]
            whole, bits = (end - start) & -8, u(8 * ((end - start) & 7))
            # The tail ends in a newline, as it does among the lines, and so tells its length.
            tail = (text[u(start + whole)] & ((u(1) << bits) - u(1))) | (u(10) << bits)
            digest = (text[u(start)] ^ seed) * long_multiplier
            for at in range(8, whole, 8):
                digest = (digest ^ (digest >> u(29)) ^ text[u(start + at)]) * long_multiplier
            # Each step of the mixing can be undone, so it keeps keys distinct.
            key = (((digest + tail) | u(1) << u(63) if whole else tail) ^ seed) * _MULTIPLIER
            key = (key ^ (key >> u(32))) * _MULTIPLIER
            group[n, 0], group[n, 1], group[n, 2] = key, tail, whole > 0
        # Most are short, and lie in their first slot. With no branch to mispredict, the waits for
        # memory overlap, also for the lines that the others will need.
        left = 0
        for n in range(members):
            key, is_long = group[n, 0], group[n, 2]
            slot = (key >> u(32)) * u(len(slots)) >> u(32)
            numbers[u(first + n)] = (slots[slot, 1] & _NUMBER_MASK) - u(1)
            group[n, 3] = lines[(slots[slot, 1] >> _NUMBER_BITS) * is_long]
            group[u(left), 4] = n
            left += (slots[slot, 0] != key) | (slots[slot, 1] == 0) | (is_long != 0)
        for other in range(left):
            n = np.int64(group[other, 4])
            key, tail = group[n, 0], group[n, 1]
            slot = (key >> u(32)) * u(len(slots)) >> u(32)
            start, end = edges[u(2 * (first + n))], edges[u(2 * (first + n) + 1)]
            whole, tail_mask = (end - start) & -8, (u(256) << u(8 * ((end - start) & 7))) - u(1)
            while slots[slot, 1]:
                if slots[slot, 0] == key:
                    if not whole:
                        break
                    place, at = slots[slot, 1] >> _NUMBER_BITS, 0
                    while at < whole and lines[place + u(at)] == text[u(start + at)]:
                        at += 8
                    if at == whole and lines[place + u(at)] & tail_mask == tail:
                        break
                slot = (slot + u(1)) & last_slot
            if not slots[slot, 1]:
                if count >= limit:
                    return first + n, count, size
                slots[slot, 0], slots[slot, 1] = key, u(size) << _NUMBER_BITS | u(count + 1)
                for at in range(0, whole, 8):
                    lines[u(size + at)] = text[u(start + at)]
                lines[u(size + whole)] = tail
                count, size = count + 1, size + end - start + 1
            numbers[u(first + n)] = (slots[slot, 1] & _NUMBER_MASK) - u(1)
    return len(numbers), count, size


@Kernel
def _move(old: Blocks, slots: Blocks) -> None:
    """The keys lie nearly in order, so this streams through both tables."""
    u = np.uint64
    for row in range(len(old)):
        if old[row, 1]:
            slot = (old[row, 0] >> u(32)) * u(len(slots)) >> u(32)
            while slots[slot, 1]:
                slot = (slot + u(1)) & u(len(slots) - 1)
            slots[slot, 0], slots[slot, 1] = old[row, 0], old[row, 1]
