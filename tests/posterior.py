"""The log posterior and its gradient, stated plainly. Tests hold every back end to it.

Theta is rho stacked on alpha. Each function returns a value, and its gradient by theta.
"""

import heapq
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, log_expit

from ordrum.graphs.edges import Edges

Theta = NDArray[np.float64]


class Example(NamedTuple):
    target: int
    context: Sequence[int]
    observed: bool
    """False for a negative sample."""


def log_prior(theta: Theta, edges: Edges, lambda0: float, lambda1: float) -> tuple[float, Theta]:
    gaps = theta[edges.a] - theta[edges.b]
    pulls = lambda1 * edges.weight[:, None] * gaps
    gradient = -lambda0 * theta
    np.subtract.at(gradient, edges.a, pulls)
    np.add.at(gradient, edges.b, pulls)
    return float(-np.sum(pulls * gaps) / 2 - lambda0 * np.sum(theta**2) / 2), gradient


def cbow_log_likelihood(theta: Theta, examples: Iterable[Example]) -> tuple[float, Theta]:
    value, gradient = 0.0, np.zeros_like(theta)
    (rho, alpha), (by_rho, by_alpha) = np.split(theta, 2), np.split(gradient, 2)
    for target, context, observed in examples:
        sign = 1 if observed else -1
        hidden = alpha[list(context)].sum(axis=0)
        margin = sign * rho[target] @ hidden
        value += log_expit(margin)
        by_rho[target] += sign * expit(-margin) * hidden
        np.add.at(by_alpha, list(context), sign * expit(-margin) * rho[target])
    return value, gradient


def huffman_code(counts: Sequence[int]) -> dict[int, list[tuple[int, bool]]]:
    """Each word's nodes and answers, for counts whose sums never tie. The root is node 0."""
    code: dict[int, list[tuple[int, bool]]] = {word: [] for word in range(len(counts))}
    subtrees = sorted((count, [word]) for word, count in enumerate(counts))
    for node in reversed(range(len(counts) - 1)):
        light, heavy = heapq.heappop(subtrees), heapq.heappop(subtrees)
        for answer, (_, words) in ((False, light), (True, heavy)):
            for word in words:
                code[word].append((node, answer))
        heapq.heappush(subtrees, (light[0] + heavy[0], light[1] + heavy[1]))
    return code


def tree_log_likelihood(
    inputs: Theta, nodes: Theta, counts: Sequence[int], examples: Iterable[tuple], mean: bool
) -> tuple[float, Theta, Theta]:
    """Hierarchical softmax on (target, inputs) pairs, with its steps for the inputs and nodes.

    With `mean`, each input takes the whole gradient by the mean, as in fastText.
    """
    value, by_inputs, by_nodes = 0.0, np.zeros_like(inputs), np.zeros_like(nodes)
    code = huffman_code(counts)
    for target, context in examples:
        hidden = inputs[context].sum(axis=0) / (len(context) if mean else 1)
        for node, answer in code[target]:
            yes = expit(nodes[node] @ hidden)
            value += np.log(yes if answer else 1 - yes)
            by_nodes[node] += (answer - yes) * hidden
            np.add.at(by_inputs, context, (answer - yes) * nodes[node])
    return value, by_inputs, by_nodes


def skipgram_log_likelihood(theta: Theta, examples: Iterable[Example]) -> tuple[float, Theta]:
    """The target meets each context word on its own.

    The PELP authors draw negatives for rho, and our back ends for alpha. A window is symmetric and
    negatives follow the text, so each rho meets each alpha equally often either way. The two part
    only with a `noise_exponent`, and at the ends of documents, which their windows cross.
    """
    pairs = (Example(e.target, [word], e.observed) for e in examples for word in e.context)
    return cbow_log_likelihood(theta, pairs)
