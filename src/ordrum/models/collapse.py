"""Noticing vectors that all point one way, and so say nothing."""

import numpy as np

from ordrum.models.presets import MIN_KEPT
from ordrum.training.settings import Settings
from ordrum.vectors.units import Matrix, unit_rows
from ordrum.vectors.vectors import Vectors

FREQUENT_WORDS = 2000
MIN_WORDS = 20
COLLAPSED = 0.75
"""A mean cosine. Sound vectors have under 0.6."""


def mean_cosine(matrix: Matrix) -> float:
    """Between the most frequent words."""
    rows = matrix[:FREQUENT_WORDS].astype(np.float64)
    units = unit_rows(rows[rows.any(axis=1)]).astype(np.float64)
    total, count = units.sum(axis=0), len(units)
    return float((total @ total - count) / (count * (count - 1))) if count > 1 else 1.0


def collapse(matrix: Matrix, settings: Settings, tokens: int, has_prior: bool) -> str | None:
    """A sentence with the setting to change, if the vectors have collapsed."""
    if not (sentence := _sentence(matrix)):
        return None
    if 0 < settings.subsample < MIN_KEPT / tokens / 2:
        advice = f"Raise `subsample` to {min(MIN_KEPT / tokens, 0.5):.1g}, or leave it out"
    elif has_prior:
        advice = "Lower `lambda1`, or raise `epochs`"
    else:
        advice = "Raise `epochs` or `learning_rate`, or add text"
    return f"{sentence} {advice}."


def collapse_notice(vectors: Vectors) -> str | None:
    """The same for vectors whose training is unknown, so without advice."""
    if not vectors.is_alphabetical:
        return _sentence(vectors.matrix)
    step = -(-len(vectors) // FREQUENT_WORDS)
    return _sentence(vectors.matrix[::step], "words from the whole alphabet")


def _sentence(matrix: Matrix, words: str = "the most frequent words") -> str | None:
    if len(matrix) < MIN_WORDS or (cosine := mean_cosine(matrix)) < COLLAPSED:
        return None
    return (
        f"The vectors have collapsed: the mean cosine between {words} is {cosine:.2f}, so their "
        "neighbours and scores mean little."
    )
