"""Sums over the rows of each group."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ordrum.jit import Kernel


def outer_sums(
    weights: NDArray[Any], rows: NDArray[Any], groups: NDArray[np.int64], count: int
) -> NDArray[np.float64]:
    """`result[g]` is the sum of `np.outer(weights[i], rows[i])` over the i in group g."""
    sums = np.zeros((count, weights.shape[1], rows.shape[1]))
    weights, rows = (np.ascontiguousarray(each, np.float64) for each in (weights, rows))
    _add_outer(weights, rows, np.ascontiguousarray(groups, np.int64), sums)
    return sums


def group_sums(rows: NDArray[Any], groups: NDArray[np.int64], count: int) -> NDArray[np.float64]:
    return outer_sums(np.ones((len(rows), 1)), rows, groups, count)[:, 0]


def group_means(rows: NDArray[Any], groups: NDArray[np.int64]) -> NDArray[np.float64]:
    """The groups are numbered from 0 without a gap."""
    sizes = np.bincount(groups)
    return group_sums(rows, groups, len(sizes)) / sizes[:, None]


@Kernel
def _add_outer(weights: Any, rows: Any, groups: Any, sums: Any) -> None:
    for i in range(len(rows)):
        row = rows[i]
        for j in range(weights.shape[1]):
            weight, total = weights[i, j], sums[groups[i], j]
            for k in range(len(row)):
                total[k] += weight * row[k]
