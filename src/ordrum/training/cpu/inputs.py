"""A word's input vector: its own row, or the mean of that and its n-grams' rows."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ordrum.jit import inlined
from ordrum.training.cpu.simd import load, store
from ordrum.training.cpu.update import expect
from ordrum.training.parameters import ThetaLayout


class Inputs(NamedTuple):
    first: int
    starts: NDArray[np.int64]
    """Empty without subwords."""
    ngram_rows: NDArray[np.int32]

    @classmethod
    def of(cls, layout: ThetaLayout) -> "Inputs":
        if layout.subwords is None:
            return cls(layout.inputs, np.empty(0, np.int64), np.empty(0, np.int32))
        return cls(layout.inputs, layout.subwords.starts, layout.subwords.members + layout.ngrams)


@inlined
def ngrams_of(inputs: Any, word: Any) -> Any:
    """Where in `ngram_rows` a word's n-grams start and end."""
    if len(inputs.starts) == 0:
        return np.uint64(0), np.uint64(0)
    return np.uint64(inputs.starts[np.uint64(word)]), np.uint64(inputs.starts[np.uint64(word + 1)])


@inlined
def input_vector(theta: Any, inputs: Any, word: Any) -> Any:
    vector = load(theta, inputs.first + word)
    start, end = ngrams_of(inputs, word)
    if start == end:
        return vector
    for ngram in range(start, end):
        vector += load(theta, inputs.ngram_rows[ngram])
    return vector * (1 / (end - start + 1))


@inlined
def add_to_input(theta: Any, inputs: Any, word: Any, step: Any) -> None:
    """As in fastText, every row takes the whole step, and so their mean does too."""
    store(theta, inputs.first + word, load(theta, inputs.first + word) + step)
    start, end = ngrams_of(inputs, word)
    for ngram in range(start, end):
        row = inputs.ngram_rows[ngram]
        store(theta, row, load(theta, row) + step)


@inlined
def expect_input(inputs: Any, word: Any, group: Any, expected: Any) -> Any:
    expected = expect(group, expected, inputs.first + word)
    start, end = ngrams_of(inputs, word)
    for ngram in range(start, end):
        expected = expect(group, expected, inputs.ngram_rows[ngram])
    return expected
