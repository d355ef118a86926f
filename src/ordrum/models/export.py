"""The vectors that a trained model exports."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ordrum.training.model import Model
from ordrum.training.ngrams import Ngrams
from ordrum.training.settings import Settings
from ordrum.vectors.units import Matrix

_ROWS_PER_CHUNK = 1 << 12
_FITTED_WORDS = 20_000
_RIDGE = 1e-3


def exported(model: Model, counts: NDArray[np.int64], settings: Settings) -> Matrix:
    vectors = model.word
    if settings.export == "sum" and model.context is not None:
        vectors = vectors + model.context
    return without_top(vectors, counts, settings.remove_top) if settings.remove_top else vectors


def without_top(vectors: Matrix, counts: NDArray[np.int64], directions: int) -> Matrix:
    """All-but-the-top (Mu and Viswanath 2018), with a word weighted by the root of its count.

    Unweighted, the many rare words would choose the directions.
    """
    weights = (np.sqrt(counts) / np.sqrt(counts).sum()).astype(np.float32)
    blocks = [slice(at, at + _ROWS_PER_CHUNK) for at in range(0, len(vectors), _ROWS_PER_CHUNK)]
    result = vectors - weights @ vectors
    scaled = (result[rows] * np.sqrt(weights[rows, None]) for rows in blocks)
    moments = sum((block.T @ block).astype(np.float64) for block in scaled)
    top = np.linalg.eigh(moments).eigenvectors[:, -directions:].astype(np.float32)
    for rows in blocks:
        result[rows] -= result[rows] @ top @ top.T
    return result


def fitted_ngrams(ngrams: Ngrams, words: Sequence[str], matrix: Matrix) -> Ngrams:
    """The same n-grams, mapped to the space of `matrix`.

    They lie on the input side, and an unseen word has no other. So the map is the linear one
    that best takes the known words from the means of their n-grams to their exported vectors.
    """
    step = -(-len(words) // _FITTED_WORDS)
    means = replace(ngrams, transform=None).means(words[::step]).astype(np.float64)
    moments = means.T @ means
    ridge = (_RIDGE * np.trace(moments) / len(moments) or 1) * np.eye(len(moments))
    transform = np.linalg.solve(moments + ridge, means.T @ matrix[::step])
    return replace(ngrams, transform=transform.astype(np.float32))
