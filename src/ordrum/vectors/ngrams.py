"""A model's table of character n-grams, either trained or pooled from its words."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from ordrum.errors import UserError
from ordrum.vectors.matrix import Matrix

if TYPE_CHECKING:
    from scipy import sparse

END_OF_LINE = "</s>"
"""fastText's token for the end of a line, which has a vector but no n-grams."""
PART_LENGTHS = 3, 6
"""The lengths of the n-grams by which finished vectors are pooled and mixed."""
TEXT_LENGTHS = 4, 4
"""The length that serves a text's unseen words. It scores within .002 of 3 to 6, much faster."""
POOLED_WORDS, WORDS_IN_A_POOL = 300_000, 50
"""How many of the commonest words are pooled in all, and for one n-gram."""
_WORDS_PER_CHUNK, _WORDS_PER_THREAD = 1 << 14, 1 << 12
_LARGE_POOL = 4


def buckets_for(words: int) -> int:
    """Choose the number of hash buckets for a vocabulary, up to fastText's two million."""
    return min(max(15 * words, 10_000), 2_000_000)


@dataclass(frozen=True, eq=False)
class Ngrams:
    """A table of character n-gram vectors, whose mean gives an unseen word a vector."""

    lengths: tuple[int, int]
    """The lengths of the shortest and the longest n-gram, in characters."""
    buckets: int
    rows: Matrix
    used: NDArray[np.int32] | None = None
    """The hash bucket of each row, or None if every bucket has a row. Other buckets are zero."""
    transform: Matrix | None = None
    """A linear map from the rows to the space of the exported vectors."""

    def sums(self, words: Sequence[str]) -> tuple[Matrix, Matrix]:
        """Return the sum of each word's n-gram vectors, and a column with their number."""
        from scipy import sparse

        from ordrum.vectors.subwords import all_ngrams, ngram_buckets

        sums = np.empty((len(words), self.rows.shape[1]), np.float32)
        counts = np.empty((len(words), 1), np.float32)
        for start in range(0, len(words), _WORDS_PER_CHUNK):
            block = slice(start, start + _WORDS_PER_CHUNK)
            starts, members = ngram_buckets(words[block], all_ngrams(*self.lengths), self.buckets)
            has_ngrams = [word not in ("", END_OF_LINE) for word in words[block]]
            weights = np.repeat(has_ngrams, np.diff(starts)).astype(np.float32)
            counts[block, 0] = np.diff(starts) * has_ngrams
            # Only these rows are read, since the table may be mapped from a large file.
            buckets, columns = np.unique(members, return_inverse=True)
            incidence = sparse.csr_array(
                (weights, columns, starts), (len(starts) - 1, len(buckets))
            )
            sums[block] = incidence @ self._stored(buckets)
        return self._transformed(sums), counts

    def means(self, words: Sequence[str]) -> Matrix:
        sums, counts = self.sums(words)
        if not np.isfinite(sums.sum()):
            raise UserError("An n-gram of the vectors has a value that is not finite.")
        sums /= np.maximum(counts, 1)
        return sums

    def block(self, start: int, end: int) -> Matrix:
        """Return the n-gram vectors of the hash buckets from `start` up to `end`."""
        return self._transformed(self._stored(np.arange(start, min(end, self.buckets))))

    def _stored(self, buckets: NDArray[np.integer]) -> Matrix:
        if self.used is None:
            return self.rows[buckets]
        rows = np.zeros((len(buckets), self.rows.shape[1]), np.float32)
        places = self._row_of_bucket[buckets]
        rows[places >= 0] = self.rows[places[places >= 0]]
        return rows

    @cached_property
    def _row_of_bucket(self) -> NDArray[np.int32]:
        places = np.full(self.buckets, -1, np.int32)
        places[self.used] = np.arange(len(self.rows))
        return places

    def _transformed(self, rows: Matrix) -> Matrix:
        return rows if self.transform is None else rows @ self.transform


@dataclass(frozen=True, eq=False)
class PooledNgrams(Ngrams):
    """N-gram vectors that are the means of the words that have them, computed when needed.

    `rows` are the vectors of `words`, so the table takes no room of its own.
    """

    words: Sequence[str] = field(default=(), repr=False)

    @classmethod
    def of(cls, words: Sequence[str], matrix: Matrix) -> Self:
        return cls(PART_LENGTHS, buckets_for(len(words)), matrix, words=words)

    @classmethod
    def for_texts(cls, words: Sequence[str], matrix: Matrix) -> Self:
        """Pool n-grams that share no bucket, so that a word in another script gets zeros."""
        from ordrum.vectors.subwords import UNSHARED_BUCKETS

        return cls(TEXT_LENGTHS, UNSHARED_BUCKETS, matrix, words=words)

    def sums(self, words: Sequence[str]) -> tuple[Matrix, Matrix]:
        from ordrum.vectors.kernels import add_pools, in_threads
        from ordrum.vectors.subwords import all_ngrams, ngram_buckets

        table, dim = self._pools[1], self.rows.shape[1]
        pools = table.indptr, table.indices, table.data
        # Many words share the large pools, which are then summed once.
        sizes = np.diff(pools[0] if len(words) > _WORDS_PER_THREAD else pools[0][:1])
        large = np.flatnonzero(sizes >= _LARGE_POOL).astype(np.int32)
        ready, sums = (np.zeros((len(each), dim), np.float32) for each in (large, words))
        places, counts = np.zeros(len(pools[0]), np.int32), np.empty((len(words), 1), np.float32)

        def add_large(block: slice) -> None:
            starts = np.arange(_WORDS_PER_THREAD + 1)
            add_pools(starts, large[block], pools, self.rows, places, ready, ready[block])

        def add_words(block: slice) -> None:
            some = ["" if word == END_OF_LINE else word for word in words[block]]
            starts, buckets = ngram_buckets(some, all_ngrams(*self.lengths), self.buckets)
            counts[block, 0] = np.diff(starts)
            add_pools(starts, self._pools_of(buckets), pools, self.rows, places, ready, sums[block])

        in_threads(add_large, len(large), _WORDS_PER_THREAD)
        places[large] = 1 + np.arange(len(large))
        in_threads(add_words, len(words), _WORDS_PER_THREAD)
        return sums, counts

    def _stored(self, buckets: NDArray[np.integer]) -> Matrix:
        return np.asarray(self._pools[1][self._pools_of(buckets)] @ self.rows[:POOLED_WORDS])

    def _pools_of(self, buckets: NDArray[np.integer]) -> NDArray[np.int32]:
        """Find each bucket's pool. A bucket that no word uses gets the last, which is empty."""
        used = self._pools[0]
        found = np.searchsorted(used, buckets).astype(np.int32)
        found[used[found] != buckets] = len(used) - 1
        return found

    @cached_property
    def _pools(self) -> tuple[NDArray[np.int32], "sparse.csr_array"]:
        """The buckets in use and a spare one, and a matrix with each word's weight in each."""
        from scipy import sparse

        from ordrum.vectors.subwords import word_parts, words_by_ngram

        words = self.words[:POOLED_WORDS]
        used, holders = words_by_ngram(words, word_parts(*self.lengths), self.buckets)
        sizes = np.diff(holders.indptr)
        pooled = np.arange(holders.nnz) - np.repeat(holders.indptr[:-1], sizes) < WORDS_IN_A_POOL
        sizes = np.minimum(sizes, WORDS_IN_A_POOL)
        # The mean also has a word of zeros, since one word alone may share the n-gram by chance.
        weights = np.repeat(1 / (sizes + 1), sizes).astype(np.float32)
        places = np.repeat(np.arange(len(used), dtype=np.int32), sizes), holders.indices[pooled]
        table = sparse.csr_array((weights, places), (len(used) + 1, len(words)))
        return np.append(used, np.int32(self.buckets)), table
