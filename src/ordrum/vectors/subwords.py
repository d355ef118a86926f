"""Character n-grams, hashed into buckets exactly as fastText does it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ordrum.jit import Kernel

Choice = NDArray[np.bool_]
"""Which n-grams count, as a table by their start, their length, and whether they end the word.

A word stands between `<` and `>`, which count as characters. The last start serves all later ones.
"""
MARK, FIRST_LETTER, FOURTH_LETTER = 0, 1, 4
UNSHARED_BUCKETS = 2**31 - 1
"""So many buckets that two n-grams hardly ever share one."""


def all_ngrams(shortest: int, longest: int) -> Choice:
    """Choose every n-gram within these lengths, as fastText does."""
    chosen = np.zeros((FOURTH_LETTER + 1, longest + 1, 2), bool)
    chosen[:, shortest:] = True
    return chosen


def word_parts(shortest: int, longest: int) -> Choice:
    """Choose the n-grams that start a word, or follow at least three of its letters.

    The rest would join words that only look alike, as `rex` joins the Latin `prex` and `grex`.
    """
    chosen = all_ngrams(shortest, longest)
    chosen[FIRST_LETTER + 1 : FOURTH_LETTER] = False
    return chosen


def affixes() -> Choice:
    """Choose the parts that are a word's first four or six letters, or its last three or six."""
    chosen = np.zeros_like(word_parts(4, 7))
    chosen[MARK, [5, 7], 0] = chosen[:, [4, 7], 1] = True
    chosen[MARK, :, 1] = False
    return chosen & word_parts(4, 7)


@dataclass(frozen=True)
class Subwords:
    """An index from each word of a vocabulary to the rows of its character n-grams."""

    buckets: NDArray[np.int32]
    """The hash buckets that the vocabulary uses. Only these get a row."""
    starts: NDArray[np.int64]
    members: NDArray[np.int32]
    """The n-gram rows of all words in turn: word w has `members[starts[w] : starts[w + 1]]`."""

    @classmethod
    def of(cls, words: list[str], lengths: tuple[int, int], buckets: int) -> Self:
        """Index all the words' n-grams, as fastText does."""
        starts, hashed = ngram_buckets(words, all_ngrams(*lengths), buckets)
        # Rows in the order of their first use keep those of frequent words close together.
        first_use = np.full(buckets, len(hashed), np.uint32)
        np.minimum.at(first_use, hashed, np.arange(len(hashed), dtype=np.uint32))
        used = hashed[np.sort(first_use[first_use < len(hashed)])]
        row_of_bucket = np.empty(buckets, np.int32)
        row_of_bucket[used] = np.arange(len(used))
        return cls(used, starts, row_of_bucket[hashed])

    @classmethod
    def of_affixes(cls, words: list[str], uses: NDArray[np.float64]) -> Self:
        """Index the affixes that several words share, given how often training meets each word.

        One that would be met more often than any word is left out: threads would queue for its row.
        """
        buckets, holders = words_by_ngram(words, affixes(), UNSHARED_BUCKETS)
        met = holders @ uses
        kept = np.flatnonzero((np.diff(holders.indptr) > 1) & (met <= uses.max()))
        kept = kept[np.argsort(-met[kept], kind="stable")]
        own = holders[kept].T.tocsr()
        return cls(buckets[kept], own.indptr.astype(np.int64), own.indices.astype(np.int32))

    @property
    def parts(self) -> NDArray[np.float32]:
        """How many rows are averaged into each word's vector: its n-grams' and its own."""
        return (np.diff(self.starts) + 1).astype(np.float32)

    def most_repeats(self) -> NDArray[np.float32]:
        """Count the most times that each n-gram's row occurs in any one word."""
        counts, most = self.incidence().copy(), np.ones(len(self.buckets), np.float32)
        counts.sum_duplicates()
        repeated = counts.data > 1
        np.maximum.at(most, counts.indices[repeated], counts.data[repeated])
        return most

    def incidence(self) -> sparse.csr_array:
        ones = np.ones(len(self.members), np.float32)
        shape = len(self.starts) - 1, len(self.buckets)
        return sparse.csr_array((ones, self.members, self.starts), shape=shape)


def words_by_ngram(
    words: Sequence[str], chosen: Choice, buckets: int
) -> tuple[NDArray[np.int32], sparse.csr_array]:
    """Return the buckets that the words use, in order, and a matrix with each bucket's words."""
    starts, hashed = ngram_buckets(words, chosen, buckets)
    pairs = np.empty((len(hashed), 2), "<i4")
    pairs[:, 1] = hashed
    del hashed
    pairs[:, 0] = np.repeat(np.arange(len(words), dtype=np.int32), np.diff(starts))
    # A pair as one number sorts many times as fast as by two keys.
    pairs.view("<i8").sort(axis=0)
    firsts = np.flatnonzero(np.diff(pairs[:, 1], prepend=np.int32(-1)))
    ends = np.append(firsts, len(pairs)).astype(np.min_scalar_type(-max(len(pairs), 2**16)))
    entries = np.ones(len(pairs), bool), pairs[:, 0].copy(), ends
    holders = sparse.csr_array(entries, (len(firsts), len(words)))
    holders.sum_duplicates()
    return pairs[firsts, 1], holders


def ngram_buckets(
    words: Sequence[str], chosen: Choice, buckets: int
) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """Hash the words' n-grams. Return where each word's start, and every n-gram's bucket."""
    marked = [f"<{word}>".encode() for word in words]
    letters = np.frombuffer(b"".join(marked), np.int8)
    ends = np.cumsum([len(word) for word in marked], dtype=np.int64)
    starts = np.zeros(len(words) + 1, np.int64)
    hashed = np.empty(len(letters) * chosen.any(axis=(0, 2)).sum(), np.int32)
    _hash_ngrams(letters, ends, chosen, buckets, starts, hashed)
    return starts, hashed[: starts[-1]]


@Kernel
def _hash_ngrams(
    letters: NDArray[np.int8],
    ends: NDArray[np.int64],
    chosen: Choice,
    buckets: int,
    starts: NDArray[np.int64],
    hashed: NDArray[np.int32],
) -> None:
    """Fill `starts` and `hashed` with the buckets of the n-grams, by the hash FNV-1a.

    The bytes are sign-extended as in fastText, which matters for every letter outside ASCII.
    """
    count = begin = 0
    for word in range(len(ends)):
        end, place = int(ends[word]), -1
        for first in range(begin, end):
            if letters[first] & 0xC0 == 0x80:
                continue
            value, length, place = 2166136261, 0, min(place + 1, len(chosen) - 1)
            for at in range(first, end):
                value = ((value ^ letters[at]) * 16777619) & 0xFFFFFFFF
                if at + 1 < end and letters[at + 1] & 0xC0 == 0x80:
                    continue
                length += 1
                lone_mark = length == 1 and (first == begin or at + 1 == end)
                if chosen[place, length, int(at + 1 == end)] and not lone_mark:
                    hashed[count] = np.uint32(value) % np.uint32(buckets)
                    count += 1
                if length == chosen.shape[1] - 1:
                    break
        starts[word + 1] = count
        begin = end
