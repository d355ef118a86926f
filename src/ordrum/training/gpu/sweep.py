"""The CPU trainer's step on the graph, with many vertices at once.

If all vertices moved at once, the ends of a strong edge would swap places and never meet. So they
move one colour at a time, and no edge joins two of a colour: that is still Gauss-Seidel.
"""

import numpy as np
import torch
from numpy.typing import NDArray
from scipy import sparse
from torch import Tensor

from ordrum.jit import Kernel
from ordrum.training.edges import Edges
from ordrum.training.gpu.sparse import SparseRows

_STRONGEST_PULL = 1e20


class Sweep:
    def __init__(self, edges: Edges, device: str) -> None:
        vertices, weights = edges.adjacency()
        colours = np.full(len(vertices), -1, np.int64)
        _colour(weights.indptr, weights.indices, colours, np.full(len(vertices) + 1, -1, np.int64))
        self._classes = []
        for colour in np.unique(colours):
            members = np.flatnonzero(colours == colour)
            own = weights[members]
            by_row = sparse.csr_array(
                (own.data, vertices[own.indices], own.indptr), (len(members), vertices.max() + 1)
            )
            rows = torch.as_tensor(vertices[members], device=device)
            degrees = torch.as_tensor(own.sum(axis=1).astype(np.float32), device=device)
            self._classes.append((rows, degrees[:, None], SparseRows(by_row, device)))

    def __call__(self, whole: Tensor, pull: float) -> None:
        """whole[v] = (whole[v] + pull sum(w whole[u])) / (1 + pull sum(w))."""
        pull = min(pull, _STRONGEST_PULL)
        for rows, degrees, neighbours in self._classes:
            moved = neighbours.add_product(whole, whole.index_select(0, rows), pull)
            whole.index_copy_(0, rows, moved.div_(1 + pull * degrees))


@Kernel
def _colour(
    starts: NDArray[np.integer],
    ends: NDArray[np.integer],
    colours: NDArray[np.int64],
    barred_for: NDArray[np.int64],
) -> None:
    """Give each vertex in turn the first colour that none of its neighbours has."""
    for vertex in range(len(colours)):
        for edge in range(starts[vertex], starts[vertex + 1]):
            if colours[ends[edge]] >= 0:
                barred_for[colours[ends[edge]]] = vertex
        colour = 0
        while barred_for[colour] == vertex:
            colour += 1
        colours[vertex] = colour
