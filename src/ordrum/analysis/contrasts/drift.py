"""The drift: what a slice does to the uses of all words by one rule.

Style, spelling and scanning errors change the contexts of every word. The mean use of the word `w`
in the slice `s` is therefore modelled as

    mean[w] + loading[w] * shift[s] + (mean[w] - centre) @ slope[s]

and a word is measured by what it has beyond that. Shifts and slopes are estimated within words, so
a slice that only has more of some topic has no drift. A word's loading is fitted, within limits,
since one with looser contexts follows the text further.
"""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self

import numpy as np
from scipy import sparse

from ordrum.analysis.contrasts.design import Codes, Design
from ordrum.analysis.contrasts.distance import LEAST_SAME, DistanceEstimate, estimate
from ordrum.analysis.contrasts.fit import Fit
from ordrum.analysis.contrasts.kernels import group_sums, subtract_products
from ordrum.analysis.contrasts.uses import Occurrences, Uses, WordSample, in_runs
from ordrum.evaluate.bootstrap import Floats

MIN_WORDS = 50
"""The common words that slices must share. With fewer, one word's change would pass for drift."""
_WORDS, _DOCUMENTS, _USES = 1000, 10_000, 1 << 19
"""The limits of the drift's sample: the commonest words, and documents and uses in each slice."""
_LEAST_USES = 10
_TINY = 1e-9
_RIDGE = 0.2
"""The ridge penalty on a slope, as a share of the mean variance of the words' means."""
_OWN_CHANGE = 0.1
"""A word's expected own change, as a share of its squared mean. It sets its weight in a slope."""
_TRIMMED = 0.2
"""The share of the common words that a slope leaves out, as having changed on their own."""
_SIGN_FLIPS = 4
_LEEWAY = 0.5
"""The most that a word's loading on the shift can differ from 1. The rest is its own change."""


@dataclass(frozen=True, eq=False)
class Drift:
    """Each slice's shift and slope, and the documents that they were measured on.

    Attributes:
        word_shares: Each word's share of the tokens in each slice, as a mean over documents.
        deviations: Each of the documents' mean deviation from its words' usual uses.
        common: The fit of those deviations. None if the text has too few words for a drift.
        slopes: A matrix for each slice.
        own_parts: By word and slice, what a common word has added to the slope at its own mean.
        same: The median cosine of two uses of a common word.
    """

    design: Design
    word_shares: sparse.csr_array
    centre: Floats
    shifts: Floats
    deviations: WordSample
    common: Fit | None = None
    slopes: Floats | None = None
    own_parts: dict[int, Floats] = field(default_factory=dict)
    same: float = 0

    @classmethod
    def of(cls, uses: Uses) -> Self:
        design, count, dim = uses.design, uses.design.slices.max() + 1, uses.contexts.shape[1]
        documents = design.capped(np.flatnonzero(design.slices >= 0), _DOCUMENTS)
        found = _spaced(uses, documents)
        shares = _word_shares(uses, found)
        found = found.where(uses.corpus.ids[found.positions] < _WORDS)
        words = uses.corpus.ids[found.positions].astype(np.int64)
        means, counts = _word_means(uses, found, words)
        counts *= counts.sum(axis=1, keepdims=True) >= _LEAST_USES
        is_usable, shifts = (counts.sum(axis=1) > 0)[words], np.zeros((count, dim))
        deviations = _deviations(uses, documents, found.where(is_usable), means)
        if ((counts > 0).sum(axis=1) > 1).sum() < MIN_WORDS or not len(deviations.documents):
            return cls(design, shares, np.zeros(dim), shifts, deviations)
        common = Fit(design, deviations)
        shifts[common.present] = common.means - np.average(common.means, 0, common.sizes)
        centre = np.average(means, 0, counts.sum(axis=1))
        shifted = cls(design, shares, centre, shifts, deviations, common)
        return shifted._with_slopes(uses, found.positions, words)

    def moves(self, row: int, fit: Fit) -> Floats:
        """How far the drift has moved the word in this row of the vocabulary, in each slice."""
        moves, shares = self.shifts[fit.present], fit.sizes / fit.sizes.sum()
        shifts = moves - shares @ moves
        if self.slopes is not None:
            mean = shares @ (fit.means - moves) - self.centre
            moves = moves + (mean @ self.slopes - self.own_parts.get(row, 0))[fit.present]
        along, square = (
            shares @ (each * shifts).sum(axis=1) for each in (fit.means - moves, shifts)
        )
        return np.asarray(moves + np.clip(along / (square + _TINY), -_LEEWAY, _LEEWAY) * shifts)

    def step_shifts(self, steps: Codes) -> Floats:
        """Estimate each step's shift beyond that of its slice, given each document's step."""
        (documents, vectors), count = self.deviations, steps.max() + 1
        own, rest = steps[documents], vectors - self.shifts[self.design.slices[documents]]
        means = group_sums(rest, own, count) / np.bincount(own, minlength=count).clip(1)[:, None]
        return means if self.common else 0 * means

    def removed(self, row: int, sample: WordSample) -> Floats:
        """Subtract from a word's documents the drift of their slices."""
        fit = Fit(self.design, sample)
        return sample.vectors - self.moves(row, fit)[fit.slices[fit.cell_of]]

    def fit(self, row: int, sample: WordSample) -> Fit:
        """Fit a word's documents, less the drift and less the noise that they share with it.

        A word in the share f of a slice's cells takes that share of their common noise along when
        the shift is removed. Its residuals keep only the rest, or tests would be too cautious.
        """
        fit = Fit(self.design, sample)
        if self.common:
            fit.means -= self.moves(row, fit)
            measured, own = self.common.cell_numbers, fit.cell_numbers
            places = measured[:-1].searchsorted(own)
            is_measured, slices = measured[places] == own, self.common.slices[places]
            shares = np.bincount(slices, is_measured, len(self.common.sizes)) / self.common.sizes
            factors = is_measured * (1 - np.sqrt(1 - shares))[slices]
            noises = self.common.residuals[:, None]
            subtract_products(fit.residuals, factors[:, None], noises, places)
            fit.refit_residuals()
        return fit

    def size(self) -> DistanceEstimate | None:
        """Estimate the distance that the slices' shifts alone would give a common word."""
        if not self.common:
            return None
        found = estimate(self.common)
        return found._replace(scale=np.maximum(2 * self.same + found.squared / 2, 2 * LEAST_SAME))

    def _with_slopes(self, uses: Uses, positions: Codes, words: Codes) -> Self:
        """Regress what the shifts leave of the common words' changes on those words' means."""
        count, dim = self.shifts.shape
        signs = np.random.default_rng(0).choice(
            [-1, 1], (_SIGN_FLIPS, self.design.clusters.max() + 1)
        )
        means, sizes, same = np.zeros((_WORDS, dim)), np.zeros((count, _WORDS)), []
        # The changes, and then their noise: the residuals, with each cluster's sign at random.
        changes = np.zeros((count, 1 + _SIGN_FLIPS, _WORDS, dim), np.float32)
        by_word = positions[words.argsort(kind="stable")]
        for row, own in enumerate(np.split(by_word, np.bincount(words).cumsum()[:-1])):
            if not len((sample := uses.sample(uses.at(own))).documents):
                continue
            fit = self.fit(row, sample)
            mean = np.average(fit.means, 0, fit.sizes)
            noises = (fit.weights.T[:, None] * signs[:, fit.clusters]) @ fit.residuals
            changes[fit.present, :, row] = np.hstack([(fit.means - mean)[:, None], noises])
            means[row], sizes[fit.present, row] = mean - self.centre, fit.sizes
            same.append(mean @ mean - (fit.residuals**2).sum() / len(fit.residuals) ** 2)
        slopes, leverages = zip(*map(partial(_trimmed_slope, means), sizes, changes), strict=True)
        own_parts = (np.array(leverages)[..., None] * changes[:, 0]).swapaxes(0, 1)
        return replace(
            self,
            slopes=np.array(slopes),
            own_parts=dict(enumerate(own_parts)),
            same=float(np.median(same or [0])),
        )


def _trimmed_slope(means: Floats, sizes: Floats, changes: Floats) -> tuple[Floats, Floats]:
    """Estimate a slope twice, the second time without the words that the first fits worst.

    Those have changed on their own, and would otherwise pass some of that on to all words.
    """
    misses = ((changes[0] - means @ _slope(means, sizes, changes)[0]) ** 2).sum(axis=1)
    misses /= (changes[1:] ** 2).sum(axis=2).mean(axis=0) + _TINY
    limit = np.quantile(misses[sizes > 0], 1 - _TRIMMED) if sizes.any() else 0
    return _slope(means, sizes * (misses <= limit), changes)


def _slope(means: Floats, sizes: Floats, changes: Floats) -> tuple[Floats, Floats]:
    """Estimate one slice's slope on the words' means, and each word's leverage on it.

    One factor serves all directions. Beyond it, each principal direction of the means keeps the
    share of its coefficients that is not noise, so labels that mean nothing get next to no slope.
    """
    weighted = sizes[:, None] * means
    gains = np.tensordot(changes, weighted) / ((weighted * means).sum() + _TINY)
    gain = gains[0] * _signal_share(gains**2)
    variances = (changes[1:] ** 2).sum(axis=2).mean(axis=0) + _OWN_CHANGE * (means**2).sum(axis=1)
    roots = ((sizes > 0) / np.sqrt(variances + _TINY))[:, None]
    words, values, directions = np.linalg.svd(roots * means, full_matrices=False)
    found = (words * roots).T @ changes
    found[0] -= gain * values[:, None] * directions
    kept = _signal_share((found**2).sum(axis=2))
    kept *= values**2 / (values**2 + _RIDGE * (values**2).mean() + _TINY)
    slope = gain * np.eye(means.shape[1]) + directions.T * (kept / (values + _TINY)) @ found[0]
    return slope, words**2 @ kept


def _signal_share(squares: Floats) -> Floats:
    """Estimate the share of the first square that is signal, if the others are noise alone."""
    return np.asarray(1 - squares[1:].mean(axis=0) / (squares[0] + _TINY**2)).clip(0)


def _spaced(uses: Uses, documents: Codes) -> Occurrences:
    """Choose tokens that are evenly spaced in each of the documents."""
    bounds, slices = np.asarray(uses.corpus.documents), uses.design.slices[documents]
    lengths = np.diff(bounds)[documents]
    strides = (np.bincount(slices, lengths).astype(np.int64) // _USES + 1)[slices]
    # From a random start, since a document's first words are not like its others.
    starts = (uses.design.lots[documents] * np.minimum(strides, lengths)).astype(np.int64)
    taken = -(-(lengths - starts) // strides)
    numbers, of = in_runs(0 * taken, taken, np.arange(taken.sum()))
    return Occurrences((bounds[documents] + starts)[of] + numbers * strides[of], documents[of])


def _word_shares(uses: Uses, found: Occurrences) -> sparse.csr_array:
    slices, words = uses.design.slices[found.documents], uses.corpus.ids[found.positions]
    weights = 1 / np.bincount(found.documents)[found.documents]
    weights /= np.bincount(slices, weights)[slices]
    shape = uses.design.slices.max() + 1, len(uses.corpus.words)
    return sparse.csr_array((weights, (slices, words)), shape=shape)


def _word_means(uses: Uses, found: Occurrences, words: Codes) -> tuple[Floats, Any]:
    """Each common word's mean use with the slices held equal, and its count in each slice."""
    count = uses.design.slices.max() + 1
    groups = words * count + uses.design.slices[found.documents]
    sums, has_context = uses.sums(found.singly(), groups, _WORDS * count)
    by_slice, by_word = (sums.reshape(_WORDS, count, -1).sum(axis) for axis in (0, 1))
    counts = np.bincount(groups, has_context, _WORDS * count).reshape(_WORDS, count)
    totals = counts.sum(axis=1, keepdims=True).clip(1)
    information = np.diag(counts.sum(axis=0)) - counts.T @ (counts / totals)
    shifts = np.linalg.lstsq(information, by_slice - counts.T @ (by_word / totals), _TINY)[0]
    shifts -= counts.sum(axis=0) @ shifts / max(counts.sum(), 1)
    return (by_word - counts @ shifts) / totals, counts


def _deviations(uses: Uses, documents: Codes, found: Occurrences, means: Floats) -> WordSample:
    """Each document's mean deviation from the `means` of the words that were found in it."""
    places, words = documents.searchsorted(found.documents), uses.corpus.ids[found.positions]
    sums, has_context = uses.sums(found.singly(), places, len(documents))
    counts = sparse.csr_array((1.0 * has_context, (places, words)), (len(documents), _WORDS))
    return uses.means(documents, sums - counts @ means, counts.sum(axis=1))
