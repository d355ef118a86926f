"""From trained models to finished vectors: exported, joined and checked for collapse."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ordrum.training.model import Model
from ordrum.training.settings import Settings
from ordrum.training.spec import MIN_KEPT
from ordrum.vectors.matrix import Matrix, unit_rows
from ordrum.vectors.ngrams import Ngrams
from ordrum.vectors.vectors import Vectors

FREQUENT_WORDS = 2000
MIN_WORDS = 20
COLLAPSED = 0.75
"""The mean cosine from which vectors count as collapsed. Sound vectors have under 0.6."""
_ROWS_PER_CHUNK = 1 << 12
_WORDS_FOR_NGRAMS = 20_000
_WORDS_FOR_JOINING = 50_000
_RIDGE = 1e-3


def exported(model: Model, counts: NDArray[np.int64], settings: Settings) -> Matrix:
    """Make one matrix of a trained model, as the keys `export` and `remove_top` say."""
    if settings.export == "sum" and model.context is not None:
        vectors = model.word + model.context
    else:
        vectors = model.word.copy() if settings.remove_top else model.word
    if settings.remove_top:
        remove_top(vectors, counts, settings.remove_top)
    return vectors


def remove_top(vectors: Matrix, counts: NDArray[np.int64], directions: int) -> None:
    """Centre vectors and remove their strongest directions, in place (Mu and Viswanath 2018).

    A word is weighted by the root of its count, or the many rare words would choose the directions.
    """
    weights = (np.sqrt(counts) / np.sqrt(counts).sum()).astype(np.float32)
    blocks = [slice(at, at + _ROWS_PER_CHUNK) for at in range(0, len(vectors), _ROWS_PER_CHUNK)]
    vectors -= weights @ vectors
    scaled = (vectors[rows] * np.sqrt(weights[rows, None]) for rows in blocks)
    moments = sum((block.T @ block).astype(np.float64) for block in scaled)
    top = np.linalg.eigh(moments).eigenvectors[:, -directions:].astype(np.float32)
    for rows in blocks:
        vectors[rows] -= vectors[rows] @ top @ top.T


def fitted_ngrams(ngrams: Ngrams, words: Sequence[str], matrix: Matrix) -> Ngrams:
    """Map n-gram vectors into the space of the exported word vectors.

    They lie on the input side, and an unseen word has no other. So the map is the linear one
    that best takes the known words from the means of their n-grams to their exported vectors.
    """
    step = -(-len(words) // _WORDS_FOR_NGRAMS)
    means = replace(ngrams, transform=None).means(words[::step]).astype(np.float64)
    moments = means.T @ means
    ridge = (_RIDGE * np.trace(moments) / len(moments) or 1) * np.eye(len(moments))
    transform = np.linalg.solve(moments + ridge, means.T @ matrix[::step])
    return replace(ngrams, transform=transform.astype(np.float32))


def joined(units: Sequence[NDArray[np.floating]], dim: int) -> Matrix:
    """Concatenate several trainings' vectors, and project them on `dim` dimensions."""
    words = len(units[0])
    sample = np.hstack([rows[:: -(-words // _WORDS_FOR_JOINING)] for rows in units])
    moments = (sample.T @ sample).astype(np.float64)
    basis = np.linalg.eigh(moments).eigenvectors[:, : -dim - 1 : -1].astype(np.float32)
    result = np.empty((words, dim), np.float32)
    for at in range(0, words, _ROWS_PER_CHUNK):
        block = slice(at, at + _ROWS_PER_CHUNK)
        result[block] = np.hstack([rows[block] for rows in units]) @ basis
    return result


def mean_cosine(matrix: Matrix) -> float:
    """Compute the mean cosine between the vectors of the most frequent words."""
    rows = matrix[:FREQUENT_WORDS].astype(np.float64)
    units = unit_rows(rows[rows.any(axis=1)]).astype(np.float64)
    total, count = units.sum(axis=0), len(units)
    return float((total @ total - count) / (count * (count - 1))) if count > 1 else 1.0


def collapse(matrix: Matrix, subsample: float, tokens: int, has_prior: bool) -> str | None:
    """Return a warning that names the setting to change, if trained vectors have collapsed.

    `subsample` is the one that the user gave, or else 0.
    """
    if not (sentence := _collapse_warning(matrix)):
        return None
    if 0 < subsample < MIN_KEPT / tokens / 2:
        advice = f"Raise `subsample` to {min(MIN_KEPT / tokens, 0.5):.1g}, or leave it out"
    elif has_prior:
        advice = "Lower `lambda1`, or raise `epochs`"
    else:
        advice = "Raise `epochs` or `learning_rate`, or add text"
    return f"{sentence} {advice}."


def collapse_notice(vectors: Vectors) -> str | None:
    """Return a warning if vectors from any source have collapsed, so that all are nearly alike."""
    if not vectors.is_alphabetical:
        return _collapse_warning(vectors.matrix)
    step = -(-len(vectors) // FREQUENT_WORDS)
    return _collapse_warning(vectors.matrix[::step], "words from the whole alphabet")


def _collapse_warning(matrix: Matrix, words: str = "the most frequent words") -> str | None:
    if len(matrix) < MIN_WORDS or (cosine := mean_cosine(matrix)) < COLLAPSED:
        return None
    return (
        f"The vectors have collapsed: the mean cosine between {words} is {cosine:.2f}, so their "
        "neighbours and scores mean little."
    )
