"""Theta, the matrix of all parameters: word vectors (rho), context vectors (alpha), n-grams."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np

from ordrum.corpus.text import Text
from ordrum.training.schedule import kept_tokens
from ordrum.training.settings import Settings
from ordrum.vectors.matrix import Matrix
from ordrum.vectors.subwords import Subwords

LANES = 16
"""The number of floats in a cache line. Rows are padded with zeros to a multiple of it."""
_ROWS_PER_CHUNK, _WORDS_PER_CHUNK = 1 << 10, 1 << 13


@dataclass(frozen=True)
class ThetaLayout:
    """Where the word, context and n-gram vectors lie in the parameter matrix theta."""

    words: int
    dim: int
    inputs: int
    """The first row of the input vectors: the context vectors in CBOW, the words' in skip-gram."""
    subwords: Subwords | None
    has_tree: bool = field(default=False, kw_only=True)
    """Whether the output rows are the nodes of hierarchical softmax, of which the last is spare."""

    @classmethod
    def of(cls, text: Text, settings: Settings) -> "ThetaLayout":
        words, subwords = text.words, None
        if settings.ngram_lengths:
            subwords = Subwords.of(words, settings.ngram_lengths, settings.buckets)
        elif settings.subwords:
            subwords = Subwords.of_affixes(words, kept_tokens(text, settings))
        inputs = len(words) if settings.architecture == "cbow" else 0
        return cls(len(words), settings.dim, inputs, subwords, has_tree=settings.has_tree)

    @property
    def outputs(self) -> int:
        return self.words - self.inputs

    @property
    def ngrams(self) -> int:
        return 2 * self.words

    @property
    def rows(self) -> int:
        return self.ngrams + (len(self.subwords.buckets) if self.subwords else 0)

    @property
    def width(self) -> int:
        return padded_width(self.dim)

    def composed_inputs(self, theta: Matrix) -> Matrix:
        """Average any n-grams' rows into each word's own input row, in place, and return these."""
        own = theta[self.inputs : self.inputs + self.words]
        if self.subwords is not None:
            incidence = self.subwords.incidence()
            for first in range(0, self.words, _WORDS_PER_CHUNK):
                rows = slice(first, first + _WORDS_PER_CHUNK)
                own[rows] += incidence[rows] @ theta[self.ngrams :]
            own /= self.subwords.parts[:, None]
        return own[:, : self.dim]

    def output_vectors(self, theta: Matrix) -> Matrix:
        return theta[self.outputs : self.outputs + self.words, : self.dim]


def padded_width(dim: int) -> int:
    """Round a vector's length up to whole cache lines."""
    return -(-dim // LANES) * LANES


def aligned_zeros(rows: int, width: int) -> Matrix:
    """Make a matrix of zeros whose rows start on cache lines."""
    flat = np.zeros(rows * width + LANES, np.float32)
    skipped = -flat.ctypes.data // flat.itemsize % LANES
    return flat[skipped : skipped + rows * width].reshape(rows, width)


def initial_theta(
    layout: ThetaLayout, seed: int, start: Matrix | None = None, threads: int = 1
) -> Matrix:
    """Draw the first parameters evenly from (-0.5, 0.5) / dim, alike for any number of threads.

    `start` is added to both vectors of each word.
    """
    theta = aligned_zeros(layout.rows, layout.width)

    def fill(first: int) -> None:
        # Each draw of 64 bits gives two numbers.
        random = np.random.Generator(np.random.PCG64(seed).advance(first * layout.dim // 2))
        block = theta[first : first + _ROWS_PER_CHUNK, : layout.dim]
        block[:] = (random.random(block.shape, np.float32) - 0.5) / layout.dim

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(fill, range(0, layout.rows, _ROWS_PER_CHUNK)))
    if start is not None:
        # With subwords, a word's own row is one of several in a mean.
        parts = layout.subwords.parts[:, None] if layout.subwords else 1
        theta[layout.inputs :][: layout.words, : layout.dim] += parts * start
        if not layout.has_tree:
            theta[layout.outputs :][: layout.words, : layout.dim] += start
    return theta
