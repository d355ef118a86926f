"""What shows a word's difference: its path, and each slice's neighbours, contexts and sentences."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import regex
from scipy import sparse
from scipy.special import stdtrit

from ordrum.analysis.contrasts.design import Codes, crossed, renumbered
from ordrum.analysis.contrasts.distance import LEVEL
from ordrum.analysis.contrasts.drift import Drift
from ordrum.analysis.contrasts.fit import Fit, shortage
from ordrum.analysis.contrasts.kernels import group_means, group_sums
from ordrum.analysis.contrasts.records import (
    SENTENCES_SHOWN,
    WORDS_SHOWN,
    Evidence,
    Sentence,
    Step,
    Typical,
)
from ordrum.analysis.contrasts.settings import MIN_CLUSTERS, ContrastSettings
from ordrum.analysis.contrasts.slices import MetadataColumn, Slices, read_column
from ordrum.analysis.contrasts.uses import Occurrences, Uses, WordSample, word_weights
from ordrum.corpus.corpus import Corpus
from ordrum.corpus.where import date_parts
from ordrum.evaluate.bootstrap import Floats
from ordrum.text.policy import JOINER
from ordrum.vectors.matrix import Matrix, unit_rows

_BREAK = regex.compile(
    r"""(?<=[.!?…]["”’»)]?)\s(?=[^\p{L}\p{N}]{0,9}+[\p{Lu}\p{Lo}])|\n(?=\p{Lu}|\r?\n)|(?<=[。！？])"""
)
_LONGEST = 60
"""The most words that a quoted sentence shows."""
_SEARCHED = 60
_NEAR = 8

MAX_STEPS = 40
_BINS = 24

_NEAREST = 50
_LEAST_COUNT = 20
"""The fewest uses that a word needs to be a neighbour. A rarer word's vector says little."""
_LEAST_CELLS, _LEAST_Z = 3, 2
_ALIKE = 0.8
"""The cosine above which two uses count as one formula, so that only one is shown."""
_MAX_USES = 50_000


def sentence_at(corpus: Corpus, document: int, position: int) -> tuple[str, bool]:
    """Find the sentence around a token, and whether it is verbatim or only the nearby tokens.

    A corpus doesn't know where a token stood in its text. So this takes, from the sentences at
    about that place, the one that has the word and most of the tokens near it.
    """
    start, end = corpus.documents[document : document + 2]
    ids = corpus.ids[max(start, position - _NEAR) : min(end, position + _NEAR + 1)]
    near, word = [corpus.words[row] for row in ids], corpus.words[corpus.ids[position]]
    text = corpus.text(document) or ""
    place = len(text) * (position - start) / (end - start)
    nearest = sorted(_sentences(text), key=lambda each: abs(each[0] - place))[:_SEARCHED]
    policy, best, most = corpus.policy, "", 0
    for _, sentence in nearest:
        tokens = JOINER.join(["", *policy.tokens(sentence), ""])
        shared = {each for each in near if f"{JOINER}{each}{JOINER}" in tokens}
        if word in shared and len(shared) > most:
            best, most = sentence, len(shared)
    return (best, True) if best else (" ".join(near), False)


def _sentences(text: str) -> Iterator[tuple[float, str]]:
    """Yield a text's sentences, each after the approximate offset of its middle."""
    offset = 0
    for sentence in _BREAK.split(text):
        words = sentence.split()
        for first in range(0, max(len(words) - _LONGEST // 2, 1), _LONGEST // 2):
            kept = words[first : first + _LONGEST]
            middle = offset + len(sentence) * (first + len(kept) / 2) / max(len(words), 1)
            before = "… " if first else ""
            after = " …" if first + _LONGEST < len(words) else ""
            yield middle, before + " ".join(kept) + after
        offset += len(sentence) + 1


@dataclass(frozen=True, eq=False)
class Timeline:
    """The steps of a word's path: the values of `by`, joined with neighbours if they are many."""

    column: MetadataColumn
    slices: Slices
    times: Floats
    """Each value of the column as a point in time."""
    steps: Codes
    """The step that each document belongs to."""
    shifts: Floats
    """The drift of each step, beyond that of its slice."""

    @classmethod
    def of(cls, column: MetadataColumn, slices: Slices, drift: Drift) -> Self:
        bins = np.arange(len(column.values))
        if len(bins) > MAX_STEPS:
            sizes = np.bincount(column.of_document[column.of_document >= 0], minlength=len(bins))
            bins = (np.cumsum(sizes) - sizes) * _BINS // sizes.sum()
        steps = crossed(slices.of_document.astype(np.int64), bins[column.of_document])
        times = np.array(list(map(_time, column.values)))
        return cls(column, slices, times, steps, drift.step_shifts(steps))

    def path(self, row: int, sample: WordSample, drift: Drift) -> list[Step]:
        """Place a word at each step, less that step's drift. Intervals take the line as given."""
        steps = self.steps[sample.documents]
        sample = WordSample(sample.documents, drift.removed(row, sample) - self.shifts[steps])
        fit = Fit(drift.design, sample)
        positions = _positions(fit, sample)[:, None]
        clusters, path = fit.clusters[fit.cell_of], []
        for step in np.unique(steps):
            documents = sample.documents[steps == step]
            means = group_means(positions[steps == step], renumbered(clusters[steps == step]))
            position, low, high = float(means.mean()), None, None
            if len(means) >= MIN_CLUSTERS:
                error = means.std(ddof=1) / np.sqrt(len(means))
                half_width = float(stdtrit(len(means) - 1, (1 + LEVEL) / 2) * error)
                low, high = position - half_width, position + half_width
            values = self.column.of_document[documents]
            ends = dict.fromkeys(self.column.values[end] for end in (values.min(), values.max()))
            name = self.slices.names[self.slices.of_document[documents[0]]]
            time = float(self.times[values].mean())
            path.append(Step(" to ".join(ends), time, name, len(documents), position, low, high))
        return path


def _time(value: str) -> float:
    """Convert a value to a time: a number as it is, and a date as a year with a fraction."""
    if not (parts := date_parts(value)):
        return float(value)
    year, month, day = (*parts, 1, 1)[:3]
    if not 1 <= month <= 12:
        # A session or a season, such as 1994-95.
        return year
    return year + (month - 1) / 12 + (day - 1) / 366


def _positions(fit: Fit, sample: WordSample) -> Floats:
    """Place each document on the line from the earlier half of the slices to the later half.

    The line is drawn without the document's own cluster. Otherwise noise alone would make a step.
    """
    shares = np.cumsum(fit.sizes)[:-1] / fit.sizes.sum()
    is_late = fit.slices > np.abs(shares - 0.5).argmin()
    # The cells, and then the documents, less the effects of their strata.
    cells = fit.means[fit.slices] + fit.residuals
    documents = sample.vectors + (cells - group_means(sample.vectors, fit.cell_of))[fit.cell_of]
    clusters = renumbered(fit.clusters)
    ends = []
    for half in (~is_late, is_late):
        sums = group_sums(cells[half], clusters[half], clusters.max() + 1)
        others = half.sum() - np.bincount(clusters[half], minlength=len(sums))
        ends.append((sums.sum(axis=0) - sums) / others[:, None])
    own = clusters[fit.cell_of]
    line, middle = (ends[1] - ends[0])[own], (ends[1] + ends[0])[own] / 2
    length = np.linalg.norm(cells[is_late].mean(axis=0) - cells[~is_late].mean(axis=0))
    return np.einsum("ij,ij->i", documents - middle, line) / max(length, 1e-12)


@dataclass(frozen=True, eq=False)
class Explainer:
    uses: Uses
    drift: Drift
    slices: Slices
    settings: ContrastSettings

    def evidence(self, row: int) -> Evidence:
        design, postings = self.uses.design, self.uses.find(row)
        sizes, sample = np.bincount(design.slices[postings.documents]), self.uses.sample(postings)
        reason = shortage(design, sample.documents, self.settings.min_documents)
        fit = None if reason else self.drift.fit(row, sample)
        in_order = self.slices.ranks[postings.documents].argsort()
        found = postings.take(in_order).every(len(postings.positions) // _MAX_USES + 1)
        of_slice = dict(self._typical_words(row, found, sample, fit)) if fit else {}
        slices = []
        for number in np.flatnonzero(sizes).tolist():
            neighbours, contexts, direction = of_slice.get(number, ([], [], None))
            own = found.where(design.slices[found.documents] == number)
            sentences = list(self._sentences(own, direction))
            name = self.slices.names[number]
            slices.append(Typical(name, int(sizes[number]), neighbours, contexts, sentences))
        path = self._timeline.path(row, sample, self.drift) if fit and self.slices.ordered else []
        return Evidence(self.uses.corpus.words[row], slices, path, reason)

    def _typical_words(
        self, row: int, found: Occurrences, sample: WordSample, fit: Fit
    ) -> Iterator[tuple[int, tuple[list[str], list[tuple[str, float]], Floats]]]:
        words, weights = self.uses.corpus.words, word_weights(self.uses.corpus)
        found = found.where(np.isin(found.documents, sample.documents))
        shares = self._context_shares(row, found, sample, fit)
        everywhere = self.drift.word_shares[fit.present]
        spread = np.sqrt(np.maximum(shares.power(2).mean(axis=0) - shares.mean(axis=0) ** 2, 1e-12))
        for place, number in enumerate(fit.present.tolist()):
            others = np.average(fit.means, 0, fit.sizes * (np.arange(len(fit.sizes)) != place))
            here, there = unit_rows(np.stack([fit.means[place], others])) @ self._candidates.T
            nearest = [r for r in np.argsort(-here)[:_NEAREST] if r != row and here[r] > there[r]]
            nearest.sort(key=lambda r: there[r] - here[r])

            label = fit.labels[:, place]
            # Less what any word would have, since the slices have their own common words.
            usual = np.bincount(fit.slices, label * shares.sum(axis=1)) @ everywhere
            z = (label @ shares - usual) / (spread * np.linalg.norm(label))
            z[(shares[fit.slices == place] > 0).sum(axis=0) < _LEAST_CELLS] = 0
            # As in the distance, a frequent word counts for less.
            clear = np.flatnonzero(z >= _LEAST_Z)
            clear = clear[np.argsort(-z[clear] * weights[clear])[:WORDS_SHOWN]]
            contexts = [(words[r], float(z[r])) for r in clear[np.argsort(-z[clear])]]
            neighbours = [words[r] for r in nearest[:WORDS_SHOWN]]
            yield number, (neighbours, contexts, fit.means[place] - others)

    def _context_shares(
        self, row: int, found: Occurrences, sample: WordSample, fit: Fit
    ) -> sparse.csr_array:
        """Count each word in the windows of each cell. A long document counts as a short one."""
        corpus, window = self.uses.corpus, self.uses.window
        around = found.positions[:, None] + np.arange(-window, window + 1)
        starts, ends = (corpus.documents[found.documents + k][:, None] for k in (0, 1))
        use, offset = np.nonzero((around >= starts) & (around < ends))
        contexts, owners = (
            corpus.ids[around[use, offset]],
            sample.documents.searchsorted(found.documents),
        )
        cells = fit.cell_of[owners]
        weights = 1 / (np.bincount(owners)[owners] * np.bincount(fit.cell_of)[cells])
        entries = weights[use] * (contexts != row), (cells[use], contexts)
        return sparse.csr_array(entries, shape=(len(fit.slices), len(corpus.words)))

    def _sentences(self, found: Occurrences, direction: Floats | None) -> Iterator[Sentence]:
        """Yield the sentences whose uses lie furthest in a direction, each from another cluster."""
        vectors, clusters = self.uses.vectors(found), self.uses.design.clusters[found.documents]
        lots = self.uses.design.lots[found.documents]
        merits, is_left = (
            lots if direction is None else vectors @ direction,
            np.ones(len(lots), bool),
        )
        for _ in range(SENTENCES_SHOWN):
            if not is_left.any():
                return
            best = np.where(is_left, merits, -np.inf).argmax()
            is_left &= (clusters != clusters[best]) & (vectors @ vectors[best] < _ALIKE)
            document = int(found.documents[best])
            text, is_verbatim = sentence_at(self.uses.corpus, document, found.positions[best])
            values = (f"{k} {c.values[c.of_document[document]]}" for k, c in self._columns.items())
            yield Sentence(text, document, ", ".join(values), is_verbatim)

    @cached_property
    def _candidates(self) -> Matrix:
        """The unit context vectors of the words that are frequent enough to be neighbours."""
        count = max((self.uses.corpus.counts >= _LEAST_COUNT).sum(), 1)
        return unit_rows(self.uses.contexts[:count])

    @cached_property
    def _columns(self) -> dict[str, MetadataColumn]:
        names = {key: getattr(self.settings, key) for key in ("by", "cluster", "within")}
        corpus, wanted = self.uses.corpus, self.settings.groups
        return {
            name: read_column(corpus, key, name, wanted if key == "by" else ())
            for key, name in names.items()
            if name
        }

    @cached_property
    def _timeline(self) -> Timeline:
        return Timeline.of(self._columns[self.settings.by], self.slices, self.drift)
