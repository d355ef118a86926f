"""An interval for accuracy on analogy questions.

A section asks most combinations of a few word pairs, so a hard pair spoils many questions. The
pairs are what was sampled. Questions that share one covary, and the others do not.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import stdtrit

from ordrum.evaluate.bootstrap import CONFIDENCE, Floats
from ordrum.evaluate.resampling import Incomparable, Sample, sum_of_squares, too_few

Integers = NDArray[np.integer]

FEWEST_WORD_PAIRS = 10


def accuracy_interval(
    correct: Floats, groups: Integers, sections: Integers
) -> tuple[float, float] | None:
    """Wilson's interval, at the number of independent questions that would vary as much.

    `groups` has the ids of each question's two word pairs. None if there are too few pairs.
    """
    groups = np.unique(groups, return_inverse=True)[1].reshape(-1, 2)
    pairs = int(groups.max()) + 1
    if pairs < FEWEST_WORD_PAIRS:
        return None
    residuals = np.empty(len(correct))
    strata = _strata(groups, sections)
    for stratum in strata:
        if (apart := _share_apart(groups[stratum])) == 0:
            return None
        # Centring on the stratum's own mean hides variance, which this puts back.
        residuals[stratum] = (correct[stratum] - correct[stratum].mean()) / np.sqrt(apart)
    variance = _sharing_products(residuals, groups) / len(correct) ** 2
    accuracy = float(correct.mean())
    spread = accuracy * (1 - accuracy)
    # With every answer alike, nothing shows how questions covary: a pair counts as one question.
    effective = spread / max(variance, spread / len(correct)) if spread else pairs
    return _wilson(accuracy, effective, stdtrit(pairs - len(strata), (1 + CONFIDENCE) / 2))


def _strata(groups: Integers, sections: Integers) -> list[NDArray[np.bool_]]:
    """The sections are fixed, not sampled. Those too small to have a mean join the largest."""
    masks = sorted((sections == section for section in np.unique(sections)), key=np.count_nonzero)
    large = [mask for mask in masks if len(np.unique(groups[mask])) >= FEWEST_WORD_PAIRS][:-1]
    return [*large, ~np.any([np.zeros(len(sections), bool), *large], axis=0)]


def _share_apart(groups: Integers) -> float:
    """How often two questions drawn at random have no word pair in common."""
    return 1 - _sharing_products(np.ones(len(groups)), groups) / len(groups) ** 2


def _sharing_products(values: Floats, groups: Integers) -> float:
    """The sum of x·y over all ordered couples of questions with a word pair in common."""
    low, high = np.sort(groups, axis=1).T
    two = low != high
    by_pair = np.bincount(np.concatenate([low, high[two]]), np.concatenate([values, values[two]]))
    # Couples with both pairs in common were counted twice.
    both = np.unique(low[two] * (high.max() + 1) + high[two], return_inverse=True)[1]
    by_both = np.bincount(both, values[two])
    return float(by_pair @ by_pair - by_both @ by_both)


def _wilson(share: float, count: float, quantile: float) -> tuple[float, float]:
    weight = quantile**2 / count
    half_width = np.sqrt(weight * share * (1 - share) + weight**2 / 4)
    low, high = (share + weight / 2 + np.array([-half_width, half_width])) / (1 + weight)
    return float(np.clip(low, 0, share)), float(np.clip(high, share, 1))


def questions_sample(ids: NDArray[Any], groups: NDArray[np.int64]) -> Sample:
    """Word pairs are what is sampled, so questions covary if they share one."""
    groups = np.sort(np.unique(groups, return_inverse=True)[1].reshape(-1, 2), axis=1)
    if (pairs := int(groups.max()) + 1) < FEWEST_WORD_PAIRS:
        raise too_few(pairs, "word pairs", FEWEST_WORD_PAIRS)
    first, second = (_members(column, pairs) for column in groups.T)
    by_pair = first.maximum(second)
    by_both = _members(np.unique(groups @ [pairs, 1], return_inverse=True)[1], len(ids))
    # A couple of questions with both pairs in common is under each, and must count once.
    twice = by_both.multiply(groups[:, 0] != groups[:, 1]).tocsr()

    def products(values: Floats) -> float:
        return sum_of_squares(by_pair @ values) - sum_of_squares(twice @ values)

    # Centring on the sample's own mean hides this share of the variance.
    hidden = products(np.ones(len(ids))) / len(ids) ** 2
    if hidden > 0.5:
        raise Incomparable("most of the questions that both cover share a word pair")

    def variance(deviations: Floats) -> float:
        return max(products(deviations), sum_of_squares(by_both @ deviations)) / (1 - hidden)

    sizes = by_pair.sum(axis=1)
    return Sample(ids, variance, min(sizes.sum() ** 2 / (sizes @ sizes), len(ids)) - 1)


def _members(group_of: NDArray[np.int64], groups: int) -> sparse.csr_array:
    count = len(group_of)
    return sparse.csr_array((np.ones(count), (group_of, np.arange(count))), (groups, count))
