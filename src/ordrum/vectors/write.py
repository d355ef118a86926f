"""Writing word2vec's formats, fast enough not to rival the training."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import IO

import numpy as np
from numpy.typing import NDArray

from ordrum.jit import Kernel

_VALUES_PER_CHUNK = 1 << 19
_DIGITS = 6
_LONGEST_VALUE = len(" -0.123456e-100")
_TRIPLES = np.frombuffer("".join(f"{n:03}" for n in range(1000)).encode(), np.uint8)
_SPACE, _NEWLINE, _PLUS, _MINUS, _POINT, _ZERO, _E = b" \n+-.0e"


def write_binary(stream: IO[bytes], words: Sequence[str], matrix: NDArray[np.float32]) -> None:
    stream.write(f"{len(words)} {matrix.shape[1]}\n".encode())
    for word, row in zip(words, matrix.astype("<f4", copy=False), strict=True):
        stream.write(b"%b %b\n" % (word.encode(), row.tobytes()))


def write_text_format(
    stream: IO[bytes], words: Sequence[str], matrix: NDArray[np.float32], threads: int = 1
) -> None:
    """Finite values, each to within 5e-6 of the largest in its row."""
    step = max(1, _VALUES_PER_CHUNK // matrix.shape[1])

    def lines(start: int) -> NDArray[np.uint8]:
        block = np.ascontiguousarray(matrix[start : start + step], np.float32)
        names = np.frombuffer("\n".join([*words[start : start + step], ""]).encode(), np.uint8)
        text = np.empty(len(names) + block.size * _LONGEST_VALUE, np.uint8)
        return text[: _format(names, block, np.abs(block).max(axis=1), text)]

    with ThreadPoolExecutor(threads) as pool:
        stream.write(f"{len(words)} {matrix.shape[1]}\n".encode())
        starts = range(0, len(words), step)
        for first in range(0, len(starts), 4 * threads):
            for text in pool.map(lines, starts[first : first + 4 * threads]):
                stream.write(text.data)


@Kernel
def _format(
    names: NDArray[np.uint8],
    block: NDArray[np.float32],
    largest: NDArray[np.float32],
    text: NDArray[np.uint8],
) -> int:
    """A row whose largest value lies outside 0.1 to 10 gets one exponent for all its values."""
    at = read = 0
    for row in range(len(block)):
        while names[read] != _NEWLINE:
            text[at] = names[read]
            at, read = at + 1, read + 1
        read += 1
        size = np.float64(largest[row])
        exponent = 0 if size == 0 or 0.1 <= size < 9.99 else int(np.floor(np.log10(size * 1.001)))
        scale = 10.0 ** (_DIGITS - exponent)
        for value in block[row]:
            digits = np.uint64(abs(value) * scale + 0.5)
            text[np.uint64(at)], text[np.uint64(at + 1)] = _SPACE, _MINUS
            at += 1 + (value < 0)
            upper, low = digits // np.uint64(1000), digits % np.uint64(1000)
            whole, high = upper // np.uint64(1000), upper % np.uint64(1000)
            text[np.uint64(at)], text[np.uint64(at + 1)] = _ZERO + whole, _POINT
            for place in range(3):
                text[np.uint64(at + 2 + place)] = _TRIPLES[np.uint64(3 * int(high) + place)]
                text[np.uint64(at + 5 + place)] = _TRIPLES[np.uint64(3 * int(low) + place)]
            at += 2 + _DIGITS
            if exponent:
                text[at], text[at + 1] = _E, _MINUS if exponent < 0 else _PLUS
                text[at + 2], text[at + 3] = _ZERO + abs(exponent) // 10, _ZERO + abs(exponent) % 10
                at += 4
        text[at] = _NEWLINE
        at += 1
    return at
