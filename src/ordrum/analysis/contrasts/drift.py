"""The drift: what a slice does to the uses of all words by one rule.

Style, spelling and scanning errors change the contexts of every word. The mean use of the word `w`
in the slice `s` is therefore modelled as

    mean[w] + loading[w] * shift[s] + (mean[w] - centre) @ slope[s]

and a word is measured by what it has beyond that. Shifts and slopes are estimated within words, so
a slice that only has more of some topic has no drift. A word's loading is fitted, within limits,
since one with looser contexts follows the text further.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ordrum.analysis.contrasts.design import Codes, Design
from ordrum.analysis.contrasts.distance import LEAST_SAME, DistanceEstimate, estimate
from ordrum.analysis.contrasts.fit import Fit
from ordrum.analysis.contrasts.kernels import group_sums
from ordrum.analysis.contrasts.uses import Occurrences, Uses, WordSample
from ordrum.evaluate.bootstrap import Floats
from ordrum.vectors.matrix import Matrix

MIN_WORDS = 50
"""The common words that slices must share. With fewer, one word's change would pass for drift."""
_WORDS, _DOCUMENTS, _USES = 1000, 10_000, 1 << 19
"""The limits of the drift's sample: the commonest words, and documents and uses in each slice."""
_LEAST_USES = 10
_CHUNK = 1 << 14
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
        deviations: Each of those documents' mean deviation from its words' usual uses.
        common: The fit of those deviations. None if the text has too few words for a drift.
        slopes: A matrix for each slice.
        own_parts: By word and slice, what a common word has added to the slope at its own mean.
        same: The median cosine of two uses of a common word.
    """

    design: Design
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
        means, counts = _word_means(uses, documents)
        counts *= counts.sum(axis=1, keepdims=True) >= _LEAST_USES
        deviations, shifts = (
            _deviations(uses, documents, means, counts.sum(axis=1) > 0),
            np.zeros((count, dim)),
        )
        if ((counts > 0).sum(axis=1) > 1).sum() < MIN_WORDS or not len(deviations.documents):
            return cls(design, np.zeros(dim), shifts, deviations)
        common = Fit(design, deviations)
        shifts[common.present] = common.means - np.average(common.means, 0, common.sizes)
        shifted = cls(design, np.average(means, 0, counts.sum(axis=1)), shifts, deviations, common)
        return shifted._with_slopes(uses, documents)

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

    def removed(self, row: int, sample: WordSample, steps: Codes) -> WordSample:
        """Subtract from a word's documents the drift of their slices, and of the `steps` in
        those."""
        fit, (documents, vectors) = Fit(self.design, sample), self.deviations
        moved = sample.vectors - self.moves(row, fit)[fit.slices[fit.cell_of]]
        if self.common:
            own, rest = steps[documents], vectors - self.shifts[self.design.slices[documents]]
            sums = group_sums(rest, own, steps.max() + 1)
            means = sums / np.bincount(own, minlength=len(sums)).clip(1)[:, None]
            moved -= means[steps[sample.documents]]
        return WordSample(sample.documents, moved)

    def fit(self, row: int, sample: WordSample) -> Fit:
        """Fit a word's documents, less the drift and less the noise that they share with it.

        A word in the share f of a slice's cells takes that share of their common noise along when
        the shift is removed. Its residuals keep only the rest, or tests would be too cautious.
        """
        fit = Fit(self.design, sample)
        if self.common:
            fit.remove_means(self.moves(row, fit))
            measured = self.design.cells[self.deviations.documents[self.common.first]]
            own = self.design.cells[sample.documents[fit.first]]
            places = measured.searchsorted(own).clip(max=len(measured) - 1)
            is_measured, slices = measured[places] == own, self.common.slices[places]
            shares = np.bincount(slices, is_measured, len(self.common.sizes)) / self.common.sizes
            factors = is_measured * (1 - np.sqrt(1 - shares))[slices]
            fit.remove_noise(factors[:, None] * self.common.residuals[places])
        return fit

    def size(self) -> DistanceEstimate | None:
        """Estimate the distance that the slices' shifts alone would give a common word."""
        if not self.common:
            return None
        found = estimate(self.common)
        return found._replace(scale=np.maximum(2 * self.same + found.squared / 2, 2 * LEAST_SAME))

    def _with_slopes(self, uses: Uses, documents: Codes) -> Self:
        """Regress what the shifts leave of the common words' changes on those words' means."""
        count, dim = self.shifts.shape
        signs = np.random.default_rng(0).choice(
            [-1, 1], (_SIGN_FLIPS, self.design.clusters.max() + 1)
        )
        means, sizes, same = np.zeros((_WORDS, dim)), np.zeros((count, _WORDS)), []
        # The changes, and then their noise: the residuals, with each cluster's sign at random.
        changes = np.zeros((count, 1 + _SIGN_FLIPS, _WORDS, dim), np.float32)
        for row, found in _common_words(uses, documents):
            if not len((sample := uses.sample(found)).documents):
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


def word_shares(uses: Uses) -> sparse.csr_array:
    """Each word's share of the tokens in each slice, as a mean over documents."""
    design = uses.design
    documents = design.capped(np.flatnonzero(design.slices >= 0), _DOCUMENTS)
    positions, owners = map(np.concatenate, zip(*_spaced(uses, documents), strict=True))
    slices = design.slices[owners]
    weights = 1 / np.bincount(owners)[owners]
    weights /= np.bincount(slices, weights)[slices]
    shape = design.slices.max() + 1, len(uses.corpus.words)
    return sparse.csr_array((weights, (slices, uses.corpus.ids[positions])), shape=shape)


def _spaced(uses: Uses, documents: Codes) -> Iterator[Occurrences]:
    """Chunks of tokens that are evenly spaced in each of the documents."""
    bounds, slices = np.asarray(uses.corpus.documents), uses.design.slices[documents]
    lengths = np.diff(bounds)[documents]
    strides = (np.bincount(slices, lengths).astype(np.int64) // _USES + 1)[slices]
    # From a random start, since a document's first words are not like its others.
    starts = (uses.design.lots[documents] * np.minimum(strides, lengths)).astype(np.int64)
    taken = -(-(lengths - starts) // strides)
    ends = np.cumsum(taken)
    for first in range(0, ends[-1], _CHUNK):
        numbers = np.arange(first, min(first + _CHUNK, ends[-1]))
        of = ends.searchsorted(numbers, "right")
        offsets = starts[of] + (numbers - ends[of] + taken[of]) * strides[of]
        yield Occurrences(bounds[documents[of]] + offsets, documents[of])


def _common_uses(uses: Uses, documents: Codes) -> Iterator[tuple[Codes, Codes, Matrix]]:
    """Chunks of uses of the commonest words: each one's document, word and vector."""
    for positions, owners in _spaced(uses, documents):
        words = uses.corpus.ids[positions].astype(np.int64)
        kept = np.flatnonzero(words < _WORDS)
        vectors = uses.vectors(Occurrences(positions[kept], owners[kept]))
        has_context = vectors.any(axis=1)
        yield owners[kept[has_context]], words[kept[has_context]], vectors[has_context]


def _common_words(uses: Uses, documents: Codes) -> Iterator[tuple[int, Occurrences]]:
    """Yield the row of each of the commonest words, with its uses among evenly spaced tokens."""
    positions, owners = map(np.concatenate, zip(*_spaced(uses, documents), strict=True))
    words = uses.corpus.ids[positions]
    order = np.argsort(words, kind="stable")
    bounds = np.searchsorted(words[order], np.arange(_WORDS + 1))
    for row, (start, end) in enumerate(pairwise(bounds.tolist())):
        yield row, Occurrences(positions[order[start:end]], owners[order[start:end]])


def _word_means(uses: Uses, documents: Codes) -> tuple[Floats, Floats]:
    """Each common word's mean use with the slices held equal, and its count in each slice."""
    design, count, dim = uses.design, uses.design.slices.max() + 1, uses.contexts.shape[1]
    by_word, by_slice = np.zeros((_WORDS, dim)), np.zeros((count, dim))
    counts = np.zeros((_WORDS, count))
    for owners, words, vectors in _common_uses(uses, documents):
        by_word += group_sums(vectors, words, _WORDS)
        by_slice += group_sums(vectors, design.slices[owners], count)
        np.add.at(counts, (words, design.slices[owners]), 1)
    totals = counts.sum(axis=1, keepdims=True).clip(1)
    information = np.diag(counts.sum(axis=0)) - counts.T @ (counts / totals)
    shifts = np.linalg.lstsq(information, by_slice - counts.T @ (by_word / totals), _TINY)[0]
    shifts -= counts.sum(axis=0) @ shifts / max(counts.sum(), 1)
    return (by_word - counts @ shifts) / totals, counts


def _deviations(
    uses: Uses, documents: Codes, means: Floats, is_usable: NDArray[np.bool_]
) -> WordSample:
    """Each document's mean deviation from the `means` of its usable words."""
    sums, counts = np.zeros((len(documents), means.shape[1])), np.zeros(len(documents))
    for owners, words, vectors in _common_uses(uses, documents):
        places, kept = documents.searchsorted(owners), is_usable[words]
        sums += group_sums((vectors - means[words])[kept], places[kept], len(sums))
        counts += np.bincount(places, kept, len(counts))
    used = documents.searchsorted(uses.design.comparable(documents[counts > 0]))
    return WordSample(documents[used], sums[used] / counts[used, None])
