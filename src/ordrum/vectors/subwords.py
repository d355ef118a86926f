"""Character n-grams, hashed into buckets exactly as fastText does it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ordrum.jit import Kernel


@dataclass(frozen=True)
class Subwords:
    """An index from each word of a vocabulary to the rows of its character n-grams."""

    buckets: NDArray[np.int32]
    """The hash buckets that the vocabulary uses. Only these get a row."""
    starts: NDArray[np.int64]
    members: NDArray[np.int32]
    """The n-gram rows of all words in turn: word w has `members[starts[w] : starts[w + 1]]`."""

    @classmethod
    def of(cls, words: list[str], lengths: tuple[int, int], buckets: int) -> "Subwords":
        starts, hashed = ngram_buckets(words, lengths, buckets)
        # Rows in the order of their first use keep those of frequent words close together.
        first_use = np.full(buckets, len(hashed), np.uint32)
        np.minimum.at(first_use, hashed, np.arange(len(hashed), dtype=np.uint32))
        used = hashed[np.sort(first_use[first_use < len(hashed)])]
        row_of_bucket = np.empty(buckets, np.int32)
        row_of_bucket[used] = np.arange(len(used))
        return cls(used, starts, row_of_bucket[hashed])

    @property
    def parts(self) -> NDArray[np.float32]:
        """How many rows are averaged into each word's vector: its n-grams' and its own."""
        return (np.diff(self.starts) + 1).astype(np.float32)

    def incidence(self) -> sparse.csr_array:
        ones = np.ones(len(self.members), np.float32)
        shape = len(self.starts) - 1, len(self.buckets)
        return sparse.csr_array((ones, self.members, self.starts), shape=shape)


def ngram_buckets(
    words: Sequence[str], lengths: tuple[int, int], buckets: int
) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """Hash the words' n-grams. Return where each word's start, and every n-gram's bucket."""
    marked = [f"<{word}>".encode() for word in words]
    letters = np.frombuffer(b"".join(marked), np.int8)
    ends = np.cumsum([len(word) for word in marked], dtype=np.int64)
    starts = np.zeros(len(words) + 1, np.int64)
    hashed = np.empty(len(letters) * (lengths[1] - lengths[0] + 1), np.int32)
    _hash_ngrams(letters, ends, *lengths, buckets, starts, hashed)
    return starts, hashed[: starts[-1]]


@Kernel
def _hash_ngrams(
    letters: NDArray[np.int8],
    ends: NDArray[np.int64],
    shortest: int,
    longest: int,
    buckets: int,
    starts: NDArray[np.int64],
    hashed: NDArray[np.int32],
) -> None:
    """Fill `starts` and `hashed` with the buckets of the n-grams, by the hash FNV-1a.

    The bytes are sign-extended as in fastText, which matters for every letter outside ASCII.
    """
    count = begin = 0
    for word in range(len(ends)):
        end = int(ends[word])
        for first in range(begin, end):
            if letters[first] & 0xC0 == 0x80:
                continue
            value, length = 2166136261, 0
            for at in range(first, end):
                value = ((value ^ letters[at]) * 16777619) & 0xFFFFFFFF
                if at + 1 < end and letters[at + 1] & 0xC0 == 0x80:
                    continue
                length += 1
                lone_mark = length == 1 and (first == begin or at + 1 == end)
                if length >= shortest and not lone_mark:
                    hashed[count] = value % buckets
                    count += 1
                if length == longest:
                    break
        starts[word + 1] = count
        begin = end
