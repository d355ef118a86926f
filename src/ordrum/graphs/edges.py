"""Edges by row number, as the trainer takes them. `edge_list` has them by word."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy import sparse

Side = Literal["word", "context"]
"""Which of a word's two vectors an edge ties."""


@dataclass(frozen=True)
class Edges:
    """Weighted edges between vectors, as arrays of vertex numbers.

    Word w is vertex w as a word vector, and vertex w + len(vocabulary) as a context vector.
    """

    a: NDArray[np.int64]
    b: NDArray[np.int64]
    weight: NDArray[np.float64]

    @classmethod
    def none(cls) -> "Edges":
        return cls(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))

    @classmethod
    def summed(cls, terms: list[tuple[float, "Edges"]]) -> "Edges":
        """Concatenate graphs, each with a factor on its weights. A factor of 0 leaves it out."""
        kept = [(1.0, cls.none()), *(term for term in terms if term[0])]
        columns = zip(*((e.a, e.b, factor * e.weight) for factor, e in kept), strict=True)
        return cls(*map(np.concatenate, columns))

    def with_sides_swapped(self, words: int) -> "Edges":
        """Return the edges with word vectors and context vectors exchanged."""
        return Edges((self.a + words) % (2 * words), (self.b + words) % (2 * words), self.weight)

    def with_contexts(self, words: int) -> "Edges":
        """Add an edge between the context vectors of any two words whose word vectors have one."""
        more = (self.a < words) & (self.b < words)
        a, b = (np.concatenate([end, end[more] + words]) for end in (self.a, self.b))
        first = np.unique(a * 2 * words + b, return_index=True)[1]
        return Edges(a[first], b[first], np.concatenate([self.weight, self.weight[more]])[first])

    def without_contexts(self, words: int) -> "Edges":
        """Move every edge to the word vectors. Two words keep only their strongest edge."""
        order = np.argsort(-self.weight, kind="stable")
        a, b = np.sort(self.rows(words)[order]).T
        first = np.unique(a * words + b, return_index=True)[1]
        first = first[a[first] != b[first]]
        return Edges(a[first], b[first], self.weight[order][first])

    def rows(self, words: int) -> NDArray[np.int64]:
        """Return the vocabulary rows of the two words of each edge, as an array of pairs."""
        return np.column_stack([self.a, self.b]) % words

    def adjacency(
        self, factors: NDArray[np.float32]
    ) -> tuple[NDArray[np.int64], "sparse.csr_array"]:
        """Return the vertices that have an edge, and their weights, each row times its factor.

        Each component's vertices come together, so a sweep finds their rows in the cache.
        """
        from scipy import sparse

        vertices, ends = np.unique(np.concatenate([self.a, self.b]), return_inverse=True)
        weights = sparse.csr_array(
            (np.tile(self.weight, 2), (ends, np.roll(ends, len(self.a)))),
            shape=(len(vertices), len(vertices)),
        )
        if not len(vertices):
            return vertices, weights
        weights.data *= np.repeat(factors[vertices], np.diff(weights.indptr))
        from scipy.sparse import csgraph  # It loads all of scipy's linear algebra.

        order = np.argsort(csgraph.connected_components(weights)[1], kind="stable")
        return vertices[order], weights[order][:, order]
