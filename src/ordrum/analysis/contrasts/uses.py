"""The one space in which all slices are compared, and a word's uses as vectors in it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ordrum.analysis.contrasts.design import Codes, Design, distinct
from ordrum.analysis.contrasts.kernels import fill_uses, group_sums
from ordrum.corpus.corpus import Corpus
from ordrum.errors import UserError
from ordrum.training.spec import ModelSpec, subsample_for
from ordrum.training.train import Trainer
from ordrum.vectors.matrix import Matrix, unit_rows
from ordrum.vectors.vectors import Vectors

SMOOTHING = 1e-3
"""A word with this share of the text has half the weight of a rare one (Arora et al. 2017)."""

_WHITENING_USES = 20_000
_TOKENS_PER_SCAN = 1 << 20
_USES_PER_BATCH = 1 << 23
_USES_PER_CHUNK = 1 << 14
_POSITION_BITS = 36


def schedule(tokens: int) -> dict[str, float]:
    """Choose the space's epochs and subsampling: 5 epochs on 5M tokens, and 3 to 20 on others."""
    epochs = round(5 * min(max((5e6 / tokens) ** 0.5, 0.6), 4))
    return {"epochs": epochs, "subsample": subsample_for(tokens, 1e-4)}


def train_space(corpus: Corpus, seed: int, threads: int) -> Vectors:
    """Train CBOW on all the text, so that no slices have to be aligned."""
    keys = {"dim": 96, "window": 8, "export": "sum", **schedule(len(corpus.ids))}
    return Trainer(corpus).train(ModelSpec.model_validate(keys), seed, threads)


def word_weights(corpus: Corpus) -> NDArray[np.float64]:
    return np.asarray(SMOOTHING / (SMOOTHING + corpus.counts / corpus.counts.sum()))


def context_vectors(corpus: Corpus, vectors: Vectors) -> Matrix:
    """Compute what each word adds to a window: its centred vector, weighted down if it is
    frequent."""
    rows = np.array([vectors.rows.get(w, vectors.index.get(w, -1)) for w in corpus.words])
    shares = (rows >= 0) * corpus.counts / corpus.counts.sum()
    if shares.sum() < 0.5:
        raise UserError(
            f"vectors: they have only {shares.sum():.0%} of the corpus's tokens. Give vectors of "
            "the same language, or none."
        )
    weights = (rows >= 0) * word_weights(corpus)
    matrix = vectors.matrix[rows]
    matrix -= (weights * shares / (weights @ shares)).astype(np.float32) @ matrix
    matrix *= weights[:, None].astype(np.float32)
    return matrix


def half_whitening(uses: Matrix) -> Matrix:
    """Compute the map that takes each principal direction's variance to its square root.

    Unwhitened, a few topics decide every distance. Fully whitened, noise has as much say.
    """
    variances, directions = np.linalg.eigh(uses.T.astype(np.float64) @ uses)
    floor = max(1e-4 * variances[-1], 1e-30)
    return np.asarray(directions * np.maximum(variances, floor) ** -0.25, np.float32)


class Occurrences(NamedTuple):
    """Where a word stands, in the documents that have a slice."""

    positions: Codes
    documents: Codes

    def among(self, documents: Codes) -> "Occurrences":
        """Keep the occurrences that lie in these documents, which must be sorted."""
        is_kept = documents.searchsorted(self.documents, "right") > documents.searchsorted(
            self.documents
        )
        return Occurrences(self.positions[is_kept], self.documents[is_kept])


class WordSample(NamedTuple):
    """The documents on which a word is measured, each with the mean of its uses."""

    documents: Codes
    vectors: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Uses:
    corpus: Corpus
    design: Design
    contexts: Matrix
    window: int

    @classmethod
    def of(
        cls, corpus: Corpus, design: Design, order: Codes, vectors: Vectors, window: int
    ) -> Self:
        """Prepare whitened context vectors, from uses evenly spaced over the documents in
        `order`."""
        plain = cls(corpus, design, context_vectors(corpus, vectors), window)
        places = np.unique(np.linspace(0, len(corpus.ids) - 1, _WHITENING_USES, dtype=np.int64))
        ends = np.cumsum(np.diff(corpus.documents)[order])
        ranks = ends.searchsorted(places, "right")
        positions = corpus.documents[order[ranks] + 1] - (ends[ranks] - places)
        usual = plain.vectors(Occurrences(positions, order[ranks]))
        return replace(plain, contexts=plain.contexts @ half_whitening(usual))

    def find(self, rows: Sequence[int]) -> Occurrences:
        """Find the occurrences of these rows of the vocabulary, all together."""
        return self.at(self._positions(rows))

    def find_each(self, rows: Codes) -> Iterator[tuple[Codes, list[Codes]]]:
        """Yield batches of the sorted `rows`, with each word's token positions for `at`."""
        counts = self.corpus.counts[rows]
        batch_of = np.cumsum(counts) // _USES_PER_BATCH
        for batch in np.unique(batch_of):
            some = rows[batch_of == batch]
            keys = self._positions(some)
            keys |= self.corpus.ids[keys].astype(np.int64) << _POSITION_BITS
            keys.sort()
            keys &= (1 << _POSITION_BITS) - 1
            yield some, np.split(keys, np.cumsum(counts[batch_of == batch])[:-1])

    def at(self, positions: Codes) -> Occurrences:
        documents = np.searchsorted(self.corpus.documents, positions, "right") - 1
        has_slice = self.design.slices[documents] >= 0
        return Occurrences(positions[has_slice], documents[has_slice])

    def vectors(self, found: Occurrences) -> Matrix:
        """Compute a vector of length 1 for each use, or of zeros if it has no context."""
        uses = np.zeros((len(found.positions), self.contexts.shape[1]), np.float32)
        bounds = np.asarray(self.corpus.documents)
        starts, ends = bounds[found.documents], bounds[found.documents + 1]
        ids = np.asarray(self.corpus.ids)
        fill_uses(ids, found.positions, starts, ends, self.contexts, self.window, uses)
        return unit_rows(uses)

    def sample(self, found: Occurrences) -> WordSample:
        documents = self.design.capped(distinct(found.documents))
        found = found.among(documents)
        owners = np.searchsorted(documents, found.documents)
        sums, counts = np.zeros((len(documents), self.contexts.shape[1])), np.zeros(len(documents))
        for start in range(0, len(owners), _USES_PER_CHUNK):
            chunk = slice(start, start + _USES_PER_CHUNK)
            uses = self.vectors(Occurrences(found.positions[chunk], found.documents[chunk]))
            sums += group_sums(uses, owners[chunk], len(documents))
            counts += np.bincount(owners[chunk], uses.any(axis=1), len(documents))
        kept = np.searchsorted(documents, self.design.comparable(documents[counts > 0]))
        return WordSample(documents[kept], sums[kept] / counts[kept, None])

    def _positions(self, rows: Sequence[int] | Codes) -> Codes:
        ids, is_wanted = self.corpus.ids, np.zeros(len(self.corpus.words), bool)
        is_wanted[rows] = True
        starts = range(0, len(ids), _TOKENS_PER_SCAN)
        return np.concatenate(
            [at + np.flatnonzero(is_wanted[ids[at : at + _TOKENS_PER_SCAN]]) for at in starts]
        )
