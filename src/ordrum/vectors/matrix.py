"""The matrix of vectors, and its rows at length 1."""

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]


def unit_rows(rows: NDArray[np.floating]) -> Matrix:
    """A row of zeros stays one."""
    lengths = _lengths(rows)[:, None]
    return np.asarray(rows / np.where(lengths > 0, lengths, 1), np.float32)


class RowLengths:
    """The lengths of a matrix's rows, which are measured again if it is changed in place.

    A projection on one random direction shows a change, and is several times as fast to compute.
    """

    def __init__(self, matrix: Matrix) -> None:
        self._matrix = matrix
        self._direction = np.random.default_rng(0).standard_normal(matrix.shape[1], np.float32)
        self._measured = matrix @ self._direction, _lengths(matrix)

    def current(self) -> Matrix:
        projection = self._matrix @ self._direction
        if not np.array_equal(projection, self._measured[0]):
            self._measured = projection, _lengths(self._matrix)
        return self._measured[1]


def _lengths(rows: NDArray[np.floating]) -> Matrix:
    lengths: Matrix = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return lengths
