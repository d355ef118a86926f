"""The log posterior and its gradient, stated plainly. Tests hold every back end to it.

Theta is rho stacked on alpha. Each function returns a value, and its gradient by theta.
"""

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


def skipgram_log_likelihood(theta: Theta, examples: Iterable[Example]) -> tuple[float, Theta]:
    """The target meets each context word on its own.

    The PELP authors draw negatives for rho, and our back ends for alpha. A window is symmetric and
    negatives follow the text, so each rho meets each alpha equally often either way. The two part
    only with a `noise_exponent`, and at the ends of documents, which their windows cross.
    """
    pairs = (Example(e.target, [word], e.observed) for e in examples for word in e.context)
    return cbow_log_likelihood(theta, pairs)
