"""The float32 matrix of vectors: its rows' lengths and cosines, and its forms in a file."""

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
    lengths = lengths_of(rows)[:, None]
    return np.asarray(np.divide(rows, np.where(lengths > 0, lengths, 1), out), np.float32)


def quantised(rows: Matrix) -> tuple[NDArray[np.int8], Matrix]:
    """Round each row to whole numbers of 8 bits, and return them with a column of scales.

    A scale has 16 significant bits, so the product is exact, and rounding it again changes nothing.
    """
    fractions, exponents = np.frexp(np.abs(rows).max(axis=1, keepdims=True, initial=0) / 127)
    scales = np.ldexp(np.rint(fractions * 2**16), exponents - 16).astype(np.float32)
    return np.rint(rows / np.where(scales > 0, scales, 1)).astype(np.int8), scales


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
            self._cached = probed, lengths_of(self.matrix)
        return self._cached[1]


class Whitening:
    """A cache of the mean direction of some rows, and of the map that evens out their variances."""

    def __init__(self, rows: Matrix) -> None:
        self._lengths = RowLengths(rows)
        self._cached: tuple[Matrix, Matrix, Matrix] | None = None

    def current(self) -> tuple[Matrix, Matrix]:
        """Return the mean and the map, for the rows as they are now."""
        lengths = self._lengths.current()  # Another array after any change in place.
        if self._cached is None or self._cached[0] is not lengths:
            units = unit_rows(self._lengths.matrix)[lengths > 0].astype(np.float64)
            # As if there were also `dim` random rows, so that a few rows keep their similarities.
            count, dim = units.shape
            mean = units.sum(axis=0) / (count + dim)
            moments = (units.T @ units + np.eye(dim)) / (count + dim)
            variances, axes = np.linalg.eigh(moments - np.outer(mean, mean))
            # Symmetric, so that nearly equal rows give nearly the same map.
            whitening = axes * variances**-0.5 @ axes.T
            self._cached = lengths, mean.astype(np.float32), whitening.astype(np.float32)
        return self._cached[1:]


def _products(matrix: Matrix, *vectors: Matrix) -> list[Matrix]:
    """Multiply the matrix by each vector, block by block, so that it is read from memory once."""
    (rows, dim), columns = matrix.shape, np.stack(vectors)[:, :, None]
    step = 16 * (_BLOCK_VALUES // (16 * dim + 1) + 1)  # BLAS takes several rows at a time.
    blocks = rows // step
    products = matrix[: blocks * step].reshape(blocks, 1, step, dim) @ columns
    rest = matrix[blocks * step :] @ columns
    return [np.concatenate([products[:, i], rest[i]], axis=None) for i in range(len(vectors))]


def lengths_of(rows: NDArray[np.floating]) -> Matrix:
    """Compute the Euclidean length of each row."""
    lengths: Matrix = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return lengths
