"""Steps on the prior. Both are implicit, so they are stable for any lambda and any degree."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ordrum.jit import Kernel
from ordrum.training.native.cpu.inputs import Factors, InputRows, factor_of, input_vector, ngrams_of
from ordrum.training.native.cpu.simd import LineTable, load, prefetch, store, zero_row

_AHEAD = 8


class Adjacency(NamedTuple):
    """A graph in CSR form: vertex v is row `rows[v]`, with edges `starts[v]` to `starts[v + 1]`."""

    rows: NDArray[np.int32]
    starts: NDArray[np.int64]
    ends: NDArray[np.int32]
    """The row at the far end of each edge."""
    weights: NDArray[np.float32]


@Kernel
def shrink(theta: LineTable, factors: Factors, pull: float, first: int, last: int) -> None:
    """Pull each row towards zero."""
    for row in range(first, last):
        store(theta, row, load(theta, row) * (1 / (1 + pull * factor_of(factors, row))))


@Kernel
def sweep(theta: LineTable, graph: Adjacency, pull: float, first: int, last: int) -> None:
    """Pull each vertex's vector towards its neighbours', in one Gauss-Seidel sweep.

    theta[v] = (theta[v] + pull sum(w theta[u])) / (1 + pull sum(w))
    """
    for vertex in range(first, last):
        prefetch(theta, graph.rows[min(vertex + _AHEAD, last - 1)])
        weighted_sum, degree = zero_row(theta), 0.0
        for edge in range(np.uint64(graph.starts[vertex]), np.uint64(graph.starts[vertex + 1])):
            weighted_sum += load(theta, graph.ends[edge]) * graph.weights[edge]
            degree += graph.weights[edge]
        row, stays = graph.rows[vertex], 1 / (1 + pull * degree)
        store(theta, row, load(theta, row) * stays + weighted_sum * (pull * stays))


@Kernel
def compose(
    theta: LineTable,
    inputs: InputRows,
    first_input: int,
    rows: NDArray[np.int32],
    into: LineTable,
    first: int,
    last: int,
) -> None:
    """Copy each vertex's vector with its n-grams averaged in, since an edge ties whole words."""
    for vertex in range(first, last):
        word = rows[vertex] - first_input
        if 0 <= word < len(inputs.starts) - 1:
            store(into, vertex, input_vector(inputs, word, word))
        else:
            store(into, vertex, load(theta, rows[vertex]))


@Kernel
def decompose(
    theta: LineTable,
    inputs: InputRows,
    first_input: int,
    rows: NDArray[np.int32],
    wanted: LineTable,
    first: int,
    last: int,
) -> None:
    """Write changed whole-word vectors back through each word's own row, moving no other word."""
    for vertex in range(first, last):
        word, own = rows[vertex] - first_input, load(wanted, vertex)
        if 0 <= word < len(inputs.starts) - 1:
            start, end = ngrams_of(inputs, word)
            own = own * (end - start + 1)
            for ngram in range(start, end):
                own -= load(inputs.ngrams, inputs.members[ngram])
        store(theta, rows[vertex], own)
