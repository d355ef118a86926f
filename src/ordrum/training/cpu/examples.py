"""Drawing examples ahead of the gradient steps, so that their rows can be prefetched.

Every draw is a hash of a key and a position. It doesn't depend on threads or on earlier draws,
and neighbouring pieces agree on which tokens between them are kept.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ordrum.jit import Kernel, inlined
from ordrum.training.text import PIECE


@inlined
def _random(key: Any, position: Any) -> Any:
    """SplitMix64's 64 bits."""
    bits = np.uint64(key) + np.uint64(position) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def _is_kept(ids: Any, keep: Any, key: Any, position: Any) -> Any:
    return (_random(key, position) >> np.uint64(33)) < keep[np.uint32(ids[np.uint64(position)])]


@Kernel
def draw_spans(
    ids: NDArray[np.int32],
    boundaries: NDArray[np.int64],
    keep: NDArray[np.uint32],
    pieces: NDArray[np.int64],
    stretches: NDArray[np.int64],
    window: int,
    key: int,
    words: NDArray[np.int32],
    spans: NDArray[np.int32],
) -> int:
    """Subsample pieces into `words`, and return how many spans were written.

    A span is (begin, first, last, end) in `words`. Its targets are first..last, and the words
    around them lie in other pieces and only fill their windows. `stretches` gives the boundary
    at or before each piece.
    """
    count = span_count = 0
    for index in range(len(pieces)):
        start, stretch = pieces[index] * PIECE, stretches[index]
        piece_end = min(start + PIECE, len(ids))
        while start < piece_end:
            stop = min(piece_end, boundaries[stretch + 1])
            begin = count
            position, found = start, 0
            while found < window and position > boundaries[stretch]:
                position -= 1
                found += _is_kept(ids, keep, key, position)
            first = begin + found
            for at in range(position, stop):
                words[np.uint64(count)] = ids[np.uint64(at)]
                count += _is_kept(ids, keep, key, at)
            last, position = count, stop
            while count < last + window and position < boundaries[stretch + 1]:
                words[count] = ids[position]
                count += _is_kept(ids, keep, key, position)
                position += 1
            if last > first and count - begin > 1:
                spans[span_count, 0], spans[span_count, 1] = begin, first
                spans[span_count, 2], spans[span_count, 3] = last, count
                span_count += 1
            else:
                count = begin
            start = stop
            stretch += 1
    return span_count


@Kernel
def draw_noise(aliases: NDArray[np.uint32], key: int, noise: NDArray[np.int32]) -> None:
    for index in range(len(noise)):
        bits = _random(key, index)
        row = ((bits & np.uint64(0xFFFFFFFF)) * np.uint64(len(aliases))) >> np.uint64(32)
        noise[index] = row if (bits >> np.uint64(33)) < aliases[row, 0] else aliases[row, 1]
