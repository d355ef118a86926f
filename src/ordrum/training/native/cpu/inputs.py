"""A word's input vector: its own row, or the mean of that and its n-grams' rows."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ordrum.jit import Kernel, inlined
from ordrum.training.native.cpu.simd import LineTable, load, prefetch, prefetch_line, store
from ordrum.training.native.parameters import ThetaLayout

_WORDS_AHEAD = 16
_ROWS_AHEAD = 100


class InputRows(NamedTuple):
    """The tables of input vectors, with a list of n-grams for each word or position."""

    own: LineTable
    ngrams: LineTable
    starts: NDArray[np.int64]
    """Where each entry's n-grams start in `members`. It is empty without subwords."""
    members: NDArray[np.int32]
    lead: int = 0
    """How far `members` is prefetched ahead of the word that leaves the window."""

    @classmethod
    def of(cls, theta: LineTable, layout: ThetaLayout) -> "InputRows":
        """View the input rows of theta, with an entry of n-grams for each word."""
        tables = theta[layout.inputs :], theta[layout.ngrams :]
        if layout.subwords is None:
            return cls(*tables, np.empty(0, np.int64), np.empty(0, np.int32))
        return cls(*tables, layout.subwords.starts, layout.subwords.members)

    def by_position(self, words: NDArray[np.int32], window: int) -> "InputRows":
        """List the n-grams for each position of a stream, so that they are read in order."""
        if not len(self.starts):
            return self
        # A gap is -1, and so gets an end before its start.
        counts = np.maximum(self.starts.take(words + 1) - self.starts.take(words), 0)
        starts = np.concatenate([[0], np.cumsum(counts)])
        lead = int(starts[-1]) * (2 * window + 1) // len(words) + _ROWS_AHEAD
        listed = self._replace(
            starts=starts, members=np.empty(starts[-1] + lead, np.int32), lead=lead
        )
        _list_ngrams(self, words, listed)
        return listed


@Kernel
def _list_ngrams(inputs: InputRows, words: NDArray[np.int32], listed: InputRows) -> None:
    for at in range(len(words)):
        prefetch_line(inputs.members, inputs.starts[words[min(at + _WORDS_AHEAD, len(words) - 1)]])
        start, end = ngrams_of(listed, at)
        first = np.uint64(inputs.starts[words[at]])
        for i in range(end - start):
            listed.members[start + i] = inputs.members[first + i]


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
    store(inputs.own, word, load(inputs.own, word) + step)
    for ngram in range(start, end):
        # One at a time, since the processor drops most of a burst of whole rows.
        prefetch(inputs.ngrams, inputs.members[ngram + np.uint64(inputs.lead)])
        row = inputs.members[ngram]
        store(inputs.ngrams, row, load(inputs.ngrams, row) + step)
