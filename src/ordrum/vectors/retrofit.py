"""Retrofitting (Faruqui et al. 2015): moving trained vectors towards their graph neighbours."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ordrum.graphs.edge_list import EdgeList, union
from ordrum.graphs.edges import Edges
from ordrum.vectors.matrix import Matrix, unit_rows

if TYPE_CHECKING:
    from ordrum.vectors.vectors import Vectors


def retrofitted(
    vectors: "Vectors",
    graphs: Mapping[str, EdgeList],
    strengths: Mapping[str, float],
    pull: float,
    iterations: int,
) -> "Vectors":
    """Return new `Vectors` that are retrofitted to the graphs, and that record the edges."""
    edges = union(graphs, vectors.token_rows, len(vectors), strengths)
    how = {"pull": pull, "iterations": iterations, "strengths": dict(strengths)}
    settings = vectors.record.get("settings", {}) | {"retrofit": how}
    return replace(
        vectors,
        matrix=retrofit(vectors.matrix, edges, pull, iterations, vectors.shared_rows),
        record=vectors.record | {"settings": settings},
        sides={},
        edges=np.concatenate([vectors.edges, edges.rows(len(vectors))]),
        lexicons=vectors.lexicons.union(*(graph.lexicons for graph in graphs.values())),
    )


def retrofit(
    vectors: Matrix,
    edges: Edges,
    pull: float,
    iterations: int,
    shared: NDArray[np.int64] | None = None,
) -> Matrix:
    """Set each word to (its unit vector + pull * the weighted mean of its neighbours) / (1 + pull).

    A word has one vector here, so an edge joins two words whichever of their vectors it names.
    The weights of all ties between two words add up.
    `shared` has the row that stands for each word's spellings, whose neighbours pull them all.
    """
    words = len(vectors)
    a, b = edges.a % words, edges.b % words
    ends = np.concatenate([a, b]), np.concatenate([b, a])
    weights = sparse.csr_array((np.tile(edges.weight * (a != b), 2), ends), shape=(words, words))
    degrees = weights.sum(axis=1)
    tied = np.flatnonzero(degrees)
    means = sparse.diags_array(1 / degrees[tied]) @ weights[tied][:, tied]
    result = unit_rows(vectors)
    start, moved = result[tied], result[tied]
    for _ in range(iterations):
        moved[:] = start / (1 + pull) + means.astype(np.float32) @ moved * (pull / (1 + pull))
    if shared is not None:
        rows = np.flatnonzero(np.isin(shared, tied) & (shared != np.arange(words)))
        places = np.searchsorted(tied, shared[rows])
        pulls = moved[places] - start[places] / (1 + pull)
        result[rows] = result[rows] / (1 + pull) + pulls
    result[tied] = moved
    return result
