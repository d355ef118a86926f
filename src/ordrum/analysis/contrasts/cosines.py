"""Cosines between the mean uses of words, in each slice and with intervals."""

from collections.abc import Iterator, Sequence
from math import nan
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from ordrum.analysis.contrasts.distance import LEVEL
from ordrum.analysis.contrasts.fit import Fit, bundled
from ordrum.analysis.contrasts.settings import MIN_CLUSTERS
from ordrum.evaluate.bootstrap import Floats

_TINY = 1e-9


class Term(NamedTuple):
    """A weighted sum of a word's means in its slices."""

    fit: Fit
    factors: Floats


class Cosine(NamedTuple):
    cosine: float = nan
    low: float = nan
    high: float = nan
    reason: str = ""


def in_slice(word: str, fit: Fit | None, number: int, min_documents: int) -> Term | str:
    """The word's mean in one slice, or the reason that it has none."""
    documents = clusters = 0
    if fit:
        is_own = fit.present[fit.slices] == number
        documents, clusters = int(is_own[fit.cell_of].sum()), len(set(fit.clusters[is_own]))
    if not fit or documents < min_documents:
        return f"too few documents: {word} has {documents} to compare, and {min_documents} needed"
    if clusters < MIN_CLUSTERS:
        return f"too few clusters: {word} has {clusters}, and {MIN_CLUSTERS} needed"
    return Term(fit, (fit.present == number).astype(float))


def axis_terms(low: Sequence[Fit], high: Sequence[Fit]) -> Iterator[Term]:
    """Yield the terms of an axis: the mean of its high end's words, less that of its low end's."""
    for sign, fits in ((-1, low), (1, high)):
        for fit in fits:
            yield Term(fit, sign / len(fits) * fit.sizes / fit.sizes.sum())


def cosine(first: Sequence[Term], second: Sequence[Term]) -> Cosine:
    """Estimate the cosine between two sums of terms, with an interval by the delta method.

    Products within a cluster are left out. They would lengthen the mean of a small sample, and
    make two words seem alike for sharing a sentence. An interval ends at 1, so for a true cosine
    near 1 it can miss on one side only, and covers more than its level.
    """
    means, scores, count = _moments([first, second])
    (aa, ab), (_, bb) = means @ means.T - np.einsum("agd,bgd->ab", scores, scores)
    if min(aa, bb) <= 0:
        return Cosine(reason="the uses have too little in common to give a direction")
    value = float(np.clip(ab / np.sqrt(aa * bb), -1, 1))
    cross = 1 / np.sqrt(aa * bb)
    gradient = np.array([[-value / aa, cross], [cross, -value / bb]]) / 2
    mixed = np.tensordot(gradient, scores, 1)
    linear = 2 * np.einsum("ad,agd->g", means, mixed)
    products = (scores @ mixed.transpose(0, 2, 1)).sum(axis=0)
    quadratic = pair_variance(products, max(count, MIN_CLUSTERS))
    # The linear part is taken at the estimated means, where it holds the quadratic part twice.
    variance = max((linear**2).sum() - quadratic, quadratic)
    # Satterthwaite's. The 3 is the fourth moment of a normal part, so n such parts give n.
    degrees = max(3 * (linear**2).sum() ** 2 / ((linear**4).sum() + 1e-100) - 2, MIN_CLUSTERS - 1)
    half_width = float(stdtrit(degrees, (1 + LEVEL) / 2) * np.sqrt(variance))
    return Cosine(value, max(value - half_width, -1.0), min(value + half_width, 1.0))


def direction(terms: Sequence[Term]) -> Floats:
    """Divide a sum of terms by its length without noise. The result is NaN if it is all noise."""
    [mean], scores, _ = _moments([terms])
    square = mean @ mean - (scores**2).sum()
    return np.asarray(mean / np.sqrt(square) if square > 0 else mean * nan)


def _moments(sums: Sequence[Sequence[Term]]) -> tuple[Floats, Floats, int]:
    """Return each sum's value, each bundle of clusters' part in its error, and the bundles used."""
    terms = [(side, *term) for side, own in enumerate(sums) for term in own]
    bundles, count = bundled(np.concatenate([fit.clusters for _, fit, _ in terms]))
    borders = np.cumsum([len(fit.clusters) for _, fit, _ in terms])
    dim = terms[0][1].means.shape[1]
    means, scores = np.zeros((len(sums), dim)), np.zeros((len(sums), count, dim))
    is_used = np.zeros(count, bool)
    for (side, fit, factors), own in zip(terms, np.split(bundles, borders), strict=False):
        weights = fit.weights @ factors[:, None]
        is_used[own[np.abs(weights[:, 0]) > _TINY]] = True
        means[side] += factors @ fit.means
        scores[side] += fit.scores(weights, own, count, by=weights)[0][:, 0]
    return means, scores, int(is_used.sum())


def pair_variance(products: Floats, count: int) -> float:
    """Estimate the variance of the summed products of errors between `count` clusters.

    Scores sum to zero, so their products have a negative mean that the errors' lack. With few
    clusters in many dimensions, its square would be most of the sum of squares. U-centring
    (Székely and Rizzo 2014) takes it out.
    """
    across = products - np.diag(products.diagonal())
    sums = across.sum(axis=1)
    squares = (across**2).sum() - (2 * sums @ sums - sums.sum() ** 2 / (count - 1)) / (count - 2)
    return max(float(2 * squares * (count - 1) / (count - 3)), 0.0)
