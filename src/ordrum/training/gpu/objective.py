"""The terms of the log posterior on a minibatch.

Gradients are written out and added in place: autograd would make a new matrix the size of theta
for every lookup.
"""

from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import embedding, embedding_bag, logsigmoid

from ordrum.training.edges import Edges
from ordrum.training.gpu.sparse import SparseRows

STRONGEST_PULL = 1e12
"""Adam squares a gradient in float32. A pull this strong already drowns the text."""


class Minibatch(NamedTuple):
    """Position i has the rows `inputs[i : i + 2 * window + 1]` around it."""

    inputs: Tensor
    windows: Tensor
    """For each position and each of those rows, 1 if it is context, or else 0."""
    outputs: Tensor
    """For each position, the rows to predict."""
    signs: Tensor
    """For each column of `outputs`, 1 if it was observed, and -1 if it is noise."""


def cbow(vectors: Tensor, batch: Minibatch, gradient: Tensor | None) -> tuple[Tensor, Tensor]:
    """Return the log likelihood and the number of examples, and add to `gradient`."""
    around = batch.inputs.unfold(0, batch.windows.shape[1], 1)
    hidden = embedding_bag(around, vectors, mode="sum", per_sample_weights=batch.windows)[:, None]
    counted = batch.windows.amax(1, keepdim=True)
    return _predict(vectors, hidden, counted, batch, gradient)


def skipgram(vectors: Tensor, batch: Minibatch, gradient: Tensor | None) -> tuple[Tensor, Tensor]:
    """The same. As in the CPU kernel, each word of a window predicts its centre."""
    hidden = embedding(batch.inputs, vectors).unfold(0, batch.windows.shape[1], 1).mT
    return _predict(vectors, hidden, batch.windows, batch, gradient)


def _predict(
    vectors: Tensor, hidden: Tensor, counted: Tensor, batch: Minibatch, gradient: Tensor | None
) -> tuple[Tensor, Tensor]:
    """`hidden` is positions x predictors x width, and `counted` says which predictors exist."""
    outputs = embedding(batch.outputs, vectors)
    margins = torch.bmm(hidden, outputs.mT).mul_(batch.signs)
    value = logsigmoid(margins).mul_(counted[..., None]).sum(dtype=torch.float64)
    if gradient is not None:
        slopes = margins.neg_().sigmoid_().mul_(batch.signs).mul_(counted[..., None])
        by_outputs = slopes.mT * hidden if hidden.shape[1] == 1 else torch.bmm(slopes.mT, hidden)
        gradient.index_add_(0, batch.outputs.flatten(), by_outputs.flatten(0, 1))
        gradient.index_add_(0, batch.inputs, _by_inputs(torch.bmm(slopes, outputs), batch.windows))
    return value, counted.sum(dtype=torch.float64)


def _by_inputs(by_hidden: Tensor, windows: Tensor) -> Tensor:
    """Sum, for each input, over the windows that hold it."""
    positions, span = windows.shape
    by_hidden = by_hidden.expand(-1, span, -1)
    total = by_hidden.new_zeros(positions + span - 1, by_hidden.shape[2])
    for place in range(span):
        if place != span // 2:
            total[place : place + positions].addcmul_(by_hidden[:, place], windows[:, place, None])
    return total


def graph_slope(edges: Edges, lambda1: float, vertices: int, device: str) -> SparseRows:
    """Times the whole words, this is the graph term's gradient: minus lambda1 * Laplacian."""
    pulls = np.minimum(min(lambda1, STRONGEST_PULL) * edges.weight, STRONGEST_PULL)
    ends = np.r_[edges.a, edges.b, edges.a, edges.b], np.r_[edges.b, edges.a, edges.a, edges.b]
    matrix = sparse.csr_array((np.r_[pulls, pulls, -pulls, -pulls], ends), (vertices, vertices))
    return SparseRows(matrix, device)
