"""The neighbours, context words and sentences that are typical of a word in each slice."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from ordrum.contrasts.columns import MetadataColumn, read_column
from ordrum.contrasts.design import Codes, distinct
from ordrum.contrasts.drift import Drift, word_shares
from ordrum.contrasts.fit import Fit, Floats, shortage
from ordrum.contrasts.path import Timeline
from ordrum.contrasts.records import SENTENCES_SHOWN, WORDS_SHOWN, Evidence, Sentence, Typical
from ordrum.contrasts.sentences import sentence_at
from ordrum.contrasts.settings import ContrastSettings
from ordrum.contrasts.slices import Slices
from ordrum.contrasts.space import word_weights
from ordrum.contrasts.uses import Occurrences, Uses, WordSample
from ordrum.vectors.units import Matrix, unit_rows

_NEAREST = 50
_LEAST_COUNT = 20
"""Of a neighbour. A rarer word's vector says little."""
_LEAST_CELLS, _LEAST_Z = 3, 2
_ALIKE = 0.8
"""Two uses with a larger cosine are one formula, and only one is shown."""
_MAX_USES = 50_000


@dataclass(frozen=True, eq=False)
class Explainer:
    uses: Uses
    drift: Drift
    slices: Slices
    settings: ContrastSettings

    def evidence(self, row: int) -> Evidence:
        design, found = self.uses.design, self.uses.find([row])
        sizes = np.bincount(design.slices[distinct(found.documents)])
        sample = self.uses.sample(found)
        reason = shortage(design, sample.documents, self.settings.min_documents)
        fit = None if reason else self.drift.fit(row, sample)
        spaced = np.argsort(self._ranks[found.documents], kind="stable")
        found = Occurrences(*(each[spaced[:: len(each) // _MAX_USES + 1]] for each in found))
        of_slice = dict(self._typical_words(row, found, sample, fit)) if fit else {}
        slices = []
        for number in np.flatnonzero(sizes).tolist():
            neighbours, contexts, direction = of_slice.get(number, ([], [], None))
            own = Occurrences(*(each[design.slices[found.documents] == number] for each in found))
            sentences = list(self._sentences(own, direction))
            name = self.slices.names[number]
            slices.append(Typical(name, int(sizes[number]), neighbours, contexts, sentences))
        path = self._timeline.path(row, sample, self.drift) if fit and self.slices.ordered else []
        return Evidence(self.uses.corpus.words[row], slices, path, reason)

    def _typical_words(
        self, row: int, found: Occurrences, sample: WordSample, fit: Fit
    ) -> Iterator[tuple[int, tuple[list[str], list[tuple[str, float]], Floats]]]:
        words, weights = self.uses.corpus.words, word_weights(self.uses.corpus)
        shares = self._context_shares(row, found.among(sample.documents), sample, fit)
        spread = np.sqrt(np.maximum(shares.power(2).mean(axis=0) - shares.mean(axis=0) ** 2, 1e-12))
        for place, number in enumerate(fit.present.tolist()):
            others = np.average(fit.means, 0, fit.sizes * (np.arange(len(fit.sizes)) != place))
            here, there = unit_rows(np.stack([fit.means[place], others])) @ self._candidates.T
            nearest = [r for r in np.argsort(-here)[:_NEAREST] if r != row and here[r] > there[r]]
            nearest.sort(key=lambda r: there[r] - here[r])

            label = fit.labels[:, place]
            # Less what any word would have, since the slices have their own common words.
            usual = np.bincount(fit.slices, label * shares.sum(axis=1)) @ self._shares[fit.present]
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
        """How often each word stands in the window, in each cell. A long document counts once."""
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
        """The uses that lie furthest in the direction, each from another cluster."""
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
    def _shares(self) -> sparse.csr_array:
        return word_shares(self.uses)

    @cached_property
    def _ranks(self) -> Codes:
        return self.slices.order.argsort()

    @cached_property
    def _candidates(self) -> Matrix:
        """The vocabulary starts with the most frequent words."""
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
        return Timeline.of(self._columns[self.settings.by], self.slices)
