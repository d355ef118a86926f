"""Theta, the matrix of all parameters: word vectors (rho), context vectors (alpha), n-grams."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from ordrum.training.settings import Settings
from ordrum.vectors.matrix import Matrix
from ordrum.vectors.subwords import Subwords

LANES = 16
"""The number of floats in a cache line. Rows are padded with zeros to a multiple of it."""
_ROWS_PER_CHUNK = 1 << 10


@dataclass(frozen=True)
class ThetaLayout:
    """Where the word, context and n-gram vectors lie in the parameter matrix theta."""

    words: int
    dim: int
    inputs: int
    """The first row of the input vectors: the context vectors in CBOW, the words' in skip-gram."""
    subwords: Subwords | None

    @classmethod
    def of(cls, words: list[str], settings: Settings) -> "ThetaLayout":
        inputs = len(words) if settings.architecture == "cbow" else 0
        subwords = settings.subwords and Subwords.of(words, settings.subwords, settings.buckets)
        return cls(len(words), settings.dim, inputs, subwords or None)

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

    def input_vectors(self, theta: Matrix) -> Matrix:
        """Return each word's input vector: its own row, averaged with any n-grams' rows."""
        own = theta[self.inputs : self.inputs + self.words]
        if self.subwords is None:
            return own[:, : self.dim]
        composed = self.subwords.incidence() @ theta[self.ngrams :]
        composed += own
        composed /= self.subwords.parts[:, None]
        return composed[:, : self.dim]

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
        theta[layout.outputs :][: layout.words, : layout.dim] += start
    return theta
