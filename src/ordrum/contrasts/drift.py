"""The drift: what a slice does to the uses of all words alike.

Style, spelling and scanning errors change the contexts of every word. A use of the word `w` in the
slice `s` is therefore modelled as

    centre + shift[s] + gain[s] * (mean[w] - centre)

and a word is measured with the shift and the gain undone. Both are estimated within words, so a
slice that only has more of some topic has no drift.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ordrum.contrasts.design import Codes, Design
from ordrum.contrasts.distance import LEAST_SAME, Estimate, estimate
from ordrum.contrasts.fit import Fit, Floats
from ordrum.contrasts.kernels.sums import group_sums
from ordrum.contrasts.uses import Occurrences, Sample, Uses
from ordrum.training.ngrams import Matrix

MIN_WORDS = 50
"""If the slices share fewer common words, the change of one would pass for a drift of all."""
_WORDS, _DOCUMENTS, _USES = 1000, 10_000, 1 << 19
"""The drift is measured on the commonest words, in at most so many documents and uses a slice."""
_LEAST_USES = 10
_CHUNK = 1 << 14
_GAIN_PRIOR = 100
"""A gain is drawn towards 1, by half if its standard error is a tenth."""
_LEAST_GAIN = 0.25


@dataclass(frozen=True, eq=False)
class Drift:
    """Each slice's shift and gain, and the documents that they were measured on.

    Attributes:
        deviations: Each of those documents' mean deviation from its words' usual uses.
        common: The fit of those deviations. None if the text has too few words for a drift.
        same: The mean cosine of two uses of a common word.
    """

    design: Design
    centre: Floats
    shifts: Floats
    gains: Floats
    deviations: Sample
    common: Fit | None = None
    same: float = 0

    @classmethod
    def of(cls, uses: Uses) -> Self:
        design, count, dim = uses.design, uses.design.slices.max() + 1, uses.contexts.shape[1]
        documents = design.capped(np.flatnonzero(design.slices >= 0), _DOCUMENTS)
        halves, counts, shifts = _word_means(uses, documents)
        gains, is_usable = np.ones(count), counts.sum(axis=2).min(axis=0) >= _LEAST_USES
        is_shared = is_usable & ((counts.sum(axis=0) > 0).sum(axis=1) > 1)
        if is_shared.sum() >= MIN_WORDS:
            centre = np.average(halves.mean(axis=0), 0, counts.sum(axis=(0, 2)) * is_usable)
            sample = _deviations(uses, documents, is_usable, centre, halves - centre, shifts)
        if is_shared.sum() < MIN_WORDS or not len(sample.documents):
            none = Sample(documents[:0], np.zeros((0, dim)))
            return cls(design, np.zeros(dim), 0 * shifts, gains, none)

        deviations = Sample(sample.documents, sample.vectors[:, :dim])
        common = Fit(design, deviations)
        shifts = np.zeros((count, dim))
        shifts[common.present] = common.means - np.average(common.means, 0, common.sizes)
        agreement = Fit(design, Sample(sample.documents, sample.vectors[:, dim:]))
        gains[common.present] = _gains(agreement)
        same = float(sample.vectors[:, -1].mean() + centre @ centre)
        return cls(design, centre, shifts, gains, deviations, common, same)

    def removed(self, sample: Sample, steps: Codes | None = None) -> Sample:
        """A word's documents without the drift.

        Args:
            steps: A finer division of the slices, by document. Each part's own shift is removed.
        """
        slices = self.design.slices[sample.documents]
        shifts = self.shifts[slices]
        if steps is not None and self.common:
            documents, vectors = self.deviations
            own = steps[documents]
            sums = group_sums(
                vectors - self.shifts[self.design.slices[documents]], own, steps.max() + 1
            )
            means = sums / np.bincount(own, minlength=len(sums)).clip(1)[:, None]
            shifts = shifts + means[steps[sample.documents]]
        moved = (sample.vectors - shifts - self.centre) / self.gains[slices, None]
        return Sample(sample.documents, moved + self.centre)

    def fit(self, sample: Sample) -> Fit:
        """Fit a word's documents, less the drift and less the noise that they share with it.

        A word in the share f of a slice's cells takes that share of their common noise along when
        the shift is removed. Its residuals keep only the rest, or tests would be too cautious.
        """
        fit = Fit(self.design, self.removed(sample))
        if self.common:
            measured = self.design.cells[self.deviations.documents[self.common.first]]
            own = self.design.cells[sample.documents[fit.first]]
            rows = measured.searchsorted(own).clip(max=len(measured) - 1)
            is_measured, slices = measured[rows] == own, self.common.slices[rows]
            shares = np.bincount(slices, is_measured, len(self.common.sizes)) / self.common.sizes
            factors = is_measured * (1 - np.sqrt(1 - shares))[slices]
            factors /= self.gains[fit.present[fit.slices]]
            fit.remove_noise(factors[:, None] * self.common.residuals[rows])
        return fit

    def size(self) -> Estimate | None:
        """The distance that the shifts alone would give a common word."""
        if not self.common:
            return None
        found = estimate(self.common)
        return found._replace(scale=np.maximum(2 * self.same + found.squared / 2, 2 * LEAST_SAME))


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


def _half_of(design: Design, documents: Codes) -> Codes:
    return design.clusters[documents] % 2


def _word_means(uses: Uses, documents: Codes) -> tuple[Floats, Floats, Floats]:
    """Least squares of the uses on words and slices.

    Returns:
        Each word's mean in each half of the clusters, its count by half and slice, and each slice's
        shift.
    """
    design, count, dim = uses.design, uses.design.slices.max() + 1, uses.contexts.shape[1]
    by_word, by_slice = np.zeros((2 * _WORDS, dim)), np.zeros((count, dim))
    counts = np.zeros((2 * _WORDS, count))
    for owners, words, vectors in _common_uses(uses, documents):
        rows = _half_of(design, owners) * _WORDS + words
        slices = design.slices[owners]
        by_word += group_sums(vectors, rows, len(by_word))
        by_slice += group_sums(vectors, slices, count)
        np.add.at(counts, (rows, slices), 1)
    totals = counts.sum(axis=1, keepdims=True).clip(1)
    information = np.diag(counts.sum(axis=0)) - counts.T @ (counts / totals)
    shifts = np.linalg.lstsq(information, by_slice - counts.T @ (by_word / totals), 1e-9)[0]
    shifts -= counts.sum(axis=0) @ shifts / max(counts.sum(), 1)
    means = (by_word - counts @ shifts) / totals
    return means.reshape(2, _WORDS, dim), counts.reshape(2, _WORDS, count), shifts


def _deviations(
    uses: Uses,
    documents: Codes,
    is_usable: NDArray[np.bool_],
    centre: Floats,
    halves: Floats,
    shifts: Floats,
) -> Sample:
    """Each document's mean deviation from its words' means, and two more columns for the gain.

    They are how far its uses point the way of their words' means, and how far they are expected
    to. Those means are from the other half of the clusters, so that no use agrees with itself.
    """
    design, dim = uses.design, len(centre)
    usual, expected = halves.mean(axis=0) + centre, (halves[0] * halves[1]).sum(axis=1)
    sums = np.zeros((len(documents), dim + 3))
    for owners, words, vectors in _common_uses(uses, documents):
        own = vectors - (centre + shifts)[design.slices[owners]]
        along = np.einsum("ij,ij->i", own, halves[1 - _half_of(design, owners), words])
        rows = np.column_stack([vectors - usual[words], along, expected[words], np.ones(len(own))])
        entries = is_usable[words] * 1.0, (documents.searchsorted(owners), np.arange(len(rows)))
        sums += sparse.csr_array(entries, shape=(len(sums), len(rows))) @ rows
    kept = documents.searchsorted(design.comparable(documents[sums[:, -1] > 0]))
    return Sample(documents[kept], sums[kept, :-1] / sums[kept, -1:])


def _gains(agreement: Fit) -> Floats:
    """How much each slice's uses agree with their words' means, against what is expected."""
    found, expected = agreement.means.T
    errors = agreement.weights.T**2 @ (agreement.residuals @ [1, -1]) ** 2
    gains = 1 + (found - expected) * expected / (expected**2 + _GAIN_PRIOR * errors + 1e-30)
    gains = gains.clip(_LEAST_GAIN)
    return np.asarray(gains / np.average(gains, weights=agreement.sizes))
