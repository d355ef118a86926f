"""Drawing examples ahead of the gradient steps, so that their rows can be prefetched.

Every draw is a hash of a key and a position. It doesn't depend on threads or on earlier draws,
and neighbouring pieces agree on which tokens between them are kept.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ordrum.corpus.text import PIECE
from ordrum.jit import Kernel, inlined
from ordrum.training.native.cpu.simd import prefetch_line, trailing_zeros
from ordrum.training.native.parameters import LANES

GAP = -1


@inlined
def _random(key: Any, position: Any) -> Any:
    """Hash a key and a position to 64 random bits, with SplitMix64."""
    bits = np.uint64(key) + np.uint64(position) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def _is_kept(ids: Any, keep: Any, key: Any, position: Any) -> Any:
    word = min(np.uint32(ids[np.uint64(position)]), np.uint32(len(keep) - 1))
    return (_random(key, position) >> np.uint64(33)) < keep[word]


@inlined
def _copy_kept(ids: Any, keep: Any, key: Any, start: Any, stop: Any, words: Any, count: Any) -> Any:
    """Append the tokens that subsampling keeps to `words`, and return the new count.

    Decisions are gathered as bits first, so that no copy waits for the decision before it.
    """
    for first in range(start, stop, 64):
        kept = np.uint64(0)
        for bit in range(min(64, stop - first)):
            kept |= np.uint64(_is_kept(ids, keep, key, first + bit)) << np.uint64(bit)
        while kept:
            words[np.uint64(count)] = ids[np.uint64(first) + trailing_zeros(kept)]
            kept &= kept - np.uint64(1)
            count += 1
    return count


@inlined
def _fill(words: Any, start: Any, stop: Any) -> None:
    for at in range(start, stop):
        words[np.uint64(at)] = GAP


def most_positions(pieces: int, documents: int, window: int) -> int:
    """Bound the length of a stream of pieces, each of which spans at most `documents`."""
    return pieces * (PIECE + (documents + 2) * window) + 4 * (window + 1)


@Kernel
def draw_streams(
    ids: NDArray[np.int32],
    boundaries: NDArray[np.int64],
    keep: NDArray[np.uint32],
    pieces: NDArray[np.int64],
    stretches: NDArray[np.int64],
    window: int,
    key: int,
    all_words: NDArray[np.int32],
    all_targets: NDArray[np.int32],
) -> tuple[int, int]:
    """Subsample pieces into the columns of two arrays. Return the length and the targets kept.

    `window` gaps stand where no window may cross, and twice as many come first and last. The
    words beside a piece only fill its windows, so they are gaps among the targets.
    `stretches` gives the boundary at or before each piece.
    """
    streams, margin = all_words.shape[1], 2 * window + 1
    length = kept = 0
    for stream in range(streams):
        words, targets = all_words[:, stream], all_targets[:, stream]
        count = margin
        _fill(words, 0, count)
        _fill(targets, 0, count)
        for index in range(stream, len(pieces), streams):
            start, stretch = pieces[index] * PIECE, stretches[index]
            piece_end = min(start + PIECE, len(ids))
            for ahead in range(0, PIECE, LANES):
                prefetch_line(ids, pieces[min(index + streams, len(pieces) - 1)] * PIECE + ahead)
            while start < piece_end:
                stop = min(piece_end, boundaries[stretch + 1])
                position, first = start, count
                while first < count + window and position > boundaries[stretch]:
                    position -= 1
                    first += _is_kept(ids, keep, key, position)
                end = last = _copy_kept(ids, keep, key, position, stop, words, count)
                position = stop
                while end < last + window and position < boundaries[stretch + 1]:
                    words[end] = ids[position]
                    end += _is_kept(ids, keep, key, position)
                    position += 1
                if last > first and end - count > 1:
                    _fill(words, end, end + window)
                    _fill(targets, count, first)
                    for at in range(first, last):
                        targets[np.uint64(at)] = words[np.uint64(at)]
                    _fill(targets, last, end + window)
                    count, kept = end + window, kept + last - first
                start = stop
                stretch += 1
        longest = max(length, count + margin)
        for other in range(stream + 1):
            _fill(all_words[:, other], count if other == stream else length, longest)
            _fill(all_targets[:, other], count if other == stream else length, longest)
        length = longest
    return length, kept


@Kernel
def draw_noise(aliases: NDArray[np.uint64], key: int, noise: NDArray[np.int32]) -> int:
    """Fill `noise` with negatives that are drawn from an alias table.

    A row of the table is one number here, so the loop needs no branch. Training has pushed the
    table out of the cache, and it comes back faster in order. The result only keeps those reads
    from being optimised away.
    """
    read = 0
    for row in range(0, min(len(aliases), 8 * len(noise)), 8):
        read += int(aliases[row] == 0)
    low, high = np.uint64(0xFFFFFFFF), np.uint64(32)
    for index in range(len(noise)):
        bits = _random(key, index)
        drawn = ((bits & low) * np.uint64(len(aliases))) >> high
        both = aliases[drawn]
        noise[index] = drawn if (bits >> np.uint64(33)) < (both & low) else both >> high
    return read
