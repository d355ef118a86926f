"""The float32 matrix of vectors: its rows' lengths and cosines, and reading it from a file."""

import sys
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
_BLOCK_VALUES = 1 << 15
"""The number of values in a block of rows, small enough to stay in a core's own cache."""


def unit_rows(rows: NDArray[np.floating], out: Matrix | None = None) -> Matrix:
    """Scale each row to length 1, in a new matrix or in `out`. A row of zeros is left as it is."""
    lengths = _lengths(rows)[:, None]
    return np.asarray(np.divide(rows, np.where(lengths > 0, lengths, 1), out), np.float32)


def map_matrix(path: Path, mode: Literal["r", "c"], offset: int, shape: tuple[int, int]) -> Matrix:
    """Map a matrix in a file into memory, or on Windows read it.

    Windows lets no program replace or remove a file while it is mapped.
    """
    if sys.platform == "win32":
        return np.fromfile(path, "<f4", shape[0] * shape[1], offset=offset).reshape(shape)
    return np.asarray(np.memmap(path, "<f4", mode, offset, shape))


class RowLengths:
    """A cache of the lengths of a matrix's rows, which notices when the matrix is changed in place.

    The rows' products with one random vector show a change, and are quicker than their lengths.
    """

    def __init__(self, matrix: Matrix) -> None:
        self.matrix = matrix
        dim: int = matrix.shape[1]
        self._probe = np.random.default_rng(0).standard_normal(dim, np.float32)
        self._cached: tuple[Matrix, Matrix] | None = None

    def current(self) -> Matrix:
        """Return the length of each row as it is now."""
        return self._checked(*_products(self.matrix, self._probe))

    def cosines(self, unit: Matrix) -> Matrix:
        """Compute each row's cosine with a unit vector, in the pass that looks for a change."""
        products, probed = _products(self.matrix, unit, self._probe)
        products /= self._checked(probed)
        return products

    def _checked(self, probed: Matrix) -> Matrix:
        if self._cached is None or not np.array_equal(probed, self._cached[0]):
            self._cached = probed, _lengths(self.matrix)
        return self._cached[1]


def _products(matrix: Matrix, *vectors: Matrix) -> list[Matrix]:
    """Multiply the matrix by each vector, block by block, so that it is read from memory once."""
    (rows, dim), columns = matrix.shape, np.stack(vectors)[:, :, None]
    step = 16 * (_BLOCK_VALUES // (16 * dim + 1) + 1)  # BLAS takes several rows at a time.
    blocks = rows // step
    products = matrix[: blocks * step].reshape(blocks, 1, step, dim) @ columns
    rest = matrix[blocks * step :] @ columns
    return [np.concatenate([products[:, i], rest[i]], axis=None) for i in range(len(vectors))]


def _lengths(rows: NDArray[np.floating]) -> Matrix:
    lengths: Matrix = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return lengths
