"""One set of vectors from several trainings."""

from collections.abc import Sequence

import numpy as np

from ordrum.vectors.units import Matrix

MAX_FITTED_WORDS = 50_000


def joined(units: Sequence[Matrix]) -> Matrix:
    """Unit vectors side by side, projected on as many principal directions as one of them has."""
    words, dim = units[0].shape
    sample = np.hstack([rows[:: -(-words // MAX_FITTED_WORDS)] for rows in units])
    moments = (sample.T @ sample).astype(np.float64)
    basis = np.linalg.eigh(moments).eigenvectors[:, : -dim - 1 : -1].astype(np.float32)
    result = np.zeros_like(units[0])
    for rows, part in zip(units, np.split(basis, len(units)), strict=True):
        result += rows @ part
    return result
