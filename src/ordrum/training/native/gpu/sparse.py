"""Products of a fixed sparse matrix with rows of vectors, with no wait for the host."""

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import embedding_bag

_LONGEST_BAG = 256
"""The most terms in one `embedding_bag` sum. A GPU adds them serially, so longer rows are cut."""
BYTES_PER_TERM = 32


class SparseRows:
    """A fixed sparse matrix on a torch device, which multiplies dense rows of vectors."""

    def __init__(self, matrix: sparse.csr_array, device: str) -> None:
        bags = -(-np.diff(matrix.indptr) // _LONGEST_BAG)
        rows = np.repeat(np.arange(len(bags)), bags)
        nth_of_row = np.arange(len(rows)) - (np.cumsum(bags) - bags)[rows]
        starts = matrix.indptr[rows] + nth_of_row * _LONGEST_BAG
        self._rows, self._starts, self._columns = (
            torch.as_tensor(indices.astype(np.int64), device=device)
            for indices in (rows, starts, matrix.indices)
        )
        self._weights = torch.as_tensor(matrix.data.astype(np.float32), device=device)

    def add_product(self, vectors: Tensor, into: Tensor, scale: float = 1) -> Tensor:
        """Add `scale` * matrix @ `vectors` to `into`, which may be `vectors` itself."""
        if not len(self._rows):
            return into
        sums = embedding_bag(
            self._columns, vectors, self._starts, mode="sum", per_sample_weights=self._weights
        )
        return into.index_add_(0, self._rows, sums if scale == 1 else sums.mul_(scale))
