"""Numbering the distinct strings of a text, in the order in which they first come."""

import secrets
from collections import defaultdict
from itertools import count, islice

import numpy as np
from numpy.typing import NDArray

WHITE_SPACE = b" \t\n\r\f\v"
NEWLINE = b"\n"
_MASKS = {kind: bytes(byte in kind for byte in range(256)) for kind in (WHITE_SPACE, NEWLINE)}
FIRST_SLOTS = 1 << 12
_MAX_LOAD = 0.5
_DICT_ENTRY_BYTES = 120
_PADDING = bytes(8)

Numbers = NDArray[np.int32]


class Interner:
    """A table that numbers strings. It is a dict until `compile`, since numba is slow to load."""

    def __init__(self, separators: bytes) -> None:
        """Start an empty table for strings between `separators`: WHITE_SPACE or NEWLINE."""
        self._separators = separators
        self._lines = bytearray()
        self._size = self._count = 0
        self._numbers: dict[bytes, int] = defaultdict(count().__next__)
        self._slots = np.zeros((0, 2), np.uint64)
        # So that no text makes its strings collide every time. The numbers don't depend on it.
        self._seed = np.uint64(secrets.randbits(64))

    def __len__(self) -> int:
        return self._count

    @property
    def size(self) -> int:
        """The length in bytes of all the strings as `lines`."""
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
        """Return the number of each string in the text, and number those that are new."""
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
        from ordrum.corpus import hash_table

        text = b"".join([NEWLINE, text, NEWLINE, _PADDING])
        between = np.frombuffer(text.translate(_MASKS[self._separators]), bool)[: -len(_PADDING)]
        edges = np.flatnonzero(between[1:] != between[:-1])
        numbers, done = np.empty(len(edges) // 2, np.int32), 0
        while True:
            self._lines += bytes(max(0, self._size + len(text) - len(self._lines)))
            added, self._count, self._size = hash_table.look_up(
                _blocks(text, 1),
                edges[2 * done :],
                numbers[done:],
                self._slots,
                _blocks(self._lines, 0),
                np.empty((hash_table.GROUP, 4), np.uint64),
                (self._count, self._size, int(_MAX_LOAD * len(self._slots))),
                (self._seed, hash_table.LONG_MULTIPLIER),
            )
            if (done := done + added) == len(numbers):
                return numbers
            self._grow()

    def _grow(self) -> None:
        from ordrum.corpus.hash_table import move

        old, self._slots = self._slots, np.zeros((2 * len(self._slots), 2), np.uint64)
        move(old, self._slots)


def _blocks(text: bytes | bytearray, offset: int) -> NDArray[np.uint64]:
    """The eight bytes that start at each byte."""
    return np.ndarray(len(text) - offset - 7, "<u8", text, offset, strides=(1,))
