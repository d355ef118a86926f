"""A word's input vector: its own row, or the mean of that and its n-grams' rows."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ordrum.jit import Kernel, inlined
from ordrum.training.native.cpu.simd import LineTable, load, prefetch, prefetch_line, store
from ordrum.training.native.parameters import ThetaLayout

Factors = NDArray[np.float32]
"""The factor on each row's steps. The last one also serves all later rows."""
_RUN = 4
"""The fewest n-grams that are copied at once, so that a word's few affixes need no branch."""
_WORDS_AHEAD = 16
_ROWS_AHEAD = 100


class InputRows(NamedTuple):
    """The tables of input vectors, with a list of n-grams for each word or position."""

    own: LineTable
    ngrams: LineTable
    own_factors: Factors
    ngram_factors: Factors
    starts: NDArray[np.int64]
    """Where each entry's n-grams start in `members`. It is empty without subwords."""
    members: NDArray[np.int32]
    lead: int = 0
    """How far `members` is prefetched ahead of the word that leaves the window."""

    @classmethod
    def of(cls, theta: LineTable, factors: Factors, layout: ThetaLayout) -> "InputRows":
        """View the input rows of theta, with an entry of n-grams for each word."""
        own, ngrams = factors_from(factors, layout.inputs), factors_from(factors, layout.ngrams)
        tables = theta[layout.inputs :], theta[layout.ngrams :], own, ngrams
        if layout.subwords is None or not len(layout.subwords.members):
            return cls(*tables, np.empty(0, np.int64), np.empty(0, np.int32))
        return cls(*tables, layout.subwords.starts, layout.subwords.members)

    def by_position(self, words: NDArray[np.int32], window: int) -> "InputRows":
        """List the n-grams for each position of each stream, so that they are read in order."""
        if not len(self.starts):
            return self
        positions, words = len(words), words.ravel()
        starts, firsts = np.zeros(len(words) + 1, np.int64), np.empty(len(words), np.int64)
        _count_ngrams(self.starts, words, starts, firsts)
        lead = int(starts[-1]) * (2 * window + 1) // positions + _ROWS_AHEAD
        listed = self._replace(
            starts=starts, members=np.empty(starts[-1] + lead, np.int32), lead=lead
        )
        _list_ngrams(self.members, firsts, listed)
        return listed


def factors_from(factors: Factors, first_row: int) -> Factors:
    """Return the factors for a part of the table, which starts at `first_row`."""
    return factors[min(first_row, len(factors) - 1) :]


@inlined
def _place_of_factor(factors: Any, row: Any) -> Any:
    return min(np.uint32(row), np.uint32(len(factors) - 1))


@inlined
def prefetch_row(table: Any, factors: Any, row: Any) -> None:
    """Prefetch the first cache line of a row, and the row's factor."""
    prefetch_line(table, row)
    prefetch_line(factors, _place_of_factor(factors, row))


@inlined
def factor_of(factors: Any, row: Any) -> Any:
    return factors[_place_of_factor(factors, row)]


@Kernel
def _count_ngrams(
    by_word: NDArray[np.int64],
    words: NDArray[np.int32],
    starts: NDArray[np.int64],
    firsts: NDArray[np.int64],
) -> None:
    """Find where each position's n-grams start in its own list, and in the vocabulary's."""
    total = 0
    for at in range(len(words)):
        # A gap is -1, and so starts and ends at 0.
        firsts[at] = by_word[np.uint32(max(words[at], 0))]
        total += by_word[np.uint32(words[at] + 1)] - firsts[at]
        starts[at + 1] = total


@Kernel
def _list_ngrams(members: NDArray[np.int32], firsts: NDArray[np.int64], listed: InputRows) -> None:
    """Copy each position's n-grams. What a run copies too much, the next position overwrites."""
    last = np.uint64(len(members) - 1)
    for at in range(len(firsts)):
        prefetch_line(members, firsts[min(at + _WORDS_AHEAD, len(firsts) - 1)])
        (start, end), first = ngrams_of(listed, at), np.uint64(firsts[at])
        for i in range(max(end - start, np.uint64(_RUN))):
            listed.members[start + i] = members[min(first + i, last)]


@inlined
def ngrams_of(inputs: Any, entry: Any) -> Any:
    """Return where an entry's n-grams start and end in `members`."""
    if len(inputs.starts) == 0:
        return np.uint64(0), np.uint64(0)
    starts = inputs.starts
    return np.uint64(starts[np.uint64(entry)]), np.uint64(starts[np.uint64(entry + 1)])


@inlined
def input_vector(inputs: Any, word: Any, entry: Any) -> Any:
    vector = load(inputs.own, word)
    start, end = ngrams_of(inputs, entry)
    if start == end:
        return vector
    for ngram in range(start, end):
        vector += load(inputs.ngrams, inputs.members[ngram])
    return vector * (1 / (end - start + 1))


@inlined
def add_to_input(inputs: Any, word: Any, entry: Any, step: Any) -> None:
    """Add a step to a word's own row and, as in fastText, in full to each of its n-grams' rows."""
    start, end = ngrams_of(inputs, entry)
    store(inputs.own, word, load(inputs.own, word) + step * factor_of(inputs.own_factors, word))
    for ngram in range(start, end):
        # One at a time, since the processor drops most of a burst of whole rows.
        prefetch(inputs.ngrams, inputs.members[ngram + np.uint64(inputs.lead)])
        row = inputs.members[ngram]
        factor = factor_of(inputs.ngram_factors, row)
        store(inputs.ngrams, row, load(inputs.ngrams, row) + step * factor)
