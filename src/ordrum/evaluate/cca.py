"""The mean canonical correlation of two matrices, and how much it depends on their rows."""

import numpy as np
from scipy.special import stdtrit

from ordrum.evaluate.bootstrap import CONFIDENCE, SEED, Floats

SHUFFLES = 20
HALVINGS = 100
NEGLIGIBLE = 1e-10
"""A direction with less than this share of the largest variance is rounding error."""


class Cca:
    """Rows are scaled to unit length and columns centred, as QVEC-CCA does. No row is zero."""

    def __init__(self, x: Floats, y: Floats) -> None:
        self._x, self._y = _basis(x), _basis(y)
        self.ranks = self._x.shape[1], self._y.shape[1]

    def value(self) -> float:
        return _mean_singular_value(self._x.T @ self._y)

    def chance(self) -> float:
        """The mean score when the rows of one matrix are shuffled."""
        random = np.random.default_rng(SEED)
        products = (self._x.T @ random.permutation(self._y) for _ in range(SHUFFLES))
        return float(np.mean([_mean_singular_value(product) for product in products]))

    def influence(self) -> Floats:
        """For each row, n times the score's derivative by the row's weight."""
        left, correlations, right = np.linalg.svd(self._x.T @ self._y, full_matrices=False)
        u, v = self._x @ left, self._y @ right.T
        return len(u) * np.mean(u * v - correlations * (u * u + v * v) / 2, axis=1)

    def interval(self, halvings: int = HALVINGS) -> tuple[float, float] | None:
        """For the mean score of samples of this size. None if a half can lack all variation.

        A bootstrap repeats rows, which raises every correlation. Two disjoint halves are
        independent samples, and their difference has about four times the whole's variance.
        """
        random = np.random.default_rng(SEED)
        rows = np.column_stack([self._x, self._y, np.ones(len(self._x))])
        whole = rows.T @ rows
        differences = []
        for _ in range(halvings):
            half = rows.take(random.permutation(len(rows))[: len(rows) // 2], axis=0)
            moments = half.T @ half
            differences.append(self._of_moments(moments) - self._of_moments(whole - moments))
        # Each column uses up a degree of freedom, which a half has fewer of to spare.
        correction = (len(rows) - sum(self.ranks)) / (len(rows) - 2 * sum(self.ranks))
        error = np.sqrt(np.mean(np.square(differences)) / 4 * correction)
        if not error > NEGLIGIBLE:
            return None
        half_width = error * stdtrit(halvings, (1 + CONFIDENCE) / 2)
        return float(max(self.value() - half_width, 0)), float(min(self.value() + half_width, 1))

    def _of_moments(self, moments: Floats) -> float:
        """The score of some rows, from their sums of products. The last column is of ones."""
        sums, count, p = moments[-1, :-1], moments[-1, -1], self.ranks[0]
        scatter = moments[:-1, :-1] - np.outer(sums, sums) / count
        x, y = _whitener(scatter[:p, :p]), _whitener(scatter[p:, p:])
        return _mean_singular_value(x.T @ scatter[:p, p:] @ y)


def _basis(matrix: Floats) -> Floats:
    """Orthonormal columns with the span of the prepared matrix."""
    unit = matrix / np.linalg.norm(matrix, axis=1, keepdims=True)
    centred = unit - unit.mean(axis=0)
    return centred @ _whitener(centred.T @ centred)


def _whitener(scatter: Floats) -> Floats:
    variances, directions = np.linalg.eigh(scatter)
    kept = variances > NEGLIGIBLE * max(variances[-1], 1)
    return directions[:, kept] / np.sqrt(variances[kept])


def _mean_singular_value(matrix: Floats) -> float:
    return float(np.linalg.svd(matrix, compute_uv=False).mean()) if matrix.size else np.nan
