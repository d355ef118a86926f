"""A text in slices, such as years, whose vocabulary has a row for each word in each slice."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ordrum.corpus.text import PIECE, Text, scratch_array
from ordrum.graphs.edges import Edges
from ordrum.training.native.parameters import ThetaLayout
from ordrum.training.settings import Settings


@dataclass(frozen=True, eq=False)
class SlicedText(Text):
    """The rows of a slice come together, and so do its pieces. It holds nothing out."""

    first_rows: NDArray[np.int64]
    """Each slice's first row of the vocabulary."""
    first_pieces: NDArray[np.int64]
    ends: NDArray[np.int64]
    """Where each slice's text ends. One-word documents, which give no example, fill its piece."""
    rho: NDArray[np.int32]
    """For each row, the number of its word vector."""
    alpha: NDArray[np.int32]
    """The same for its context vector."""
    word_vectors: int
    """There can be more than the rows use, for edges to meet in."""
    context_vectors: int

    def pooled(self) -> "SlicedText":
        """The same examples, with one word vector for all slices."""
        return replace(self, rho=self.alpha, word_vectors=self.context_vectors)

    def held_out_pieces(self) -> NDArray[np.int64]:
        return np.empty(0, np.int64)

    def counts_by_slice(self) -> list[NDArray[np.int64]]:
        return np.split(self.counts, self.first_rows[1:])

    def slice_of(self, pieces: NDArray[np.int64]) -> NDArray[np.int64]:
        return np.searchsorted(self.first_pieces, pieces, side="right") - 1

    def sides(self, settings: Settings) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """Each row's vector on the input side, and on the output side."""
        is_cbow = settings.architecture == "cbow"
        return (self.alpha, self.rho) if is_cbow else (self.rho, self.alpha)


@dataclass(frozen=True)
class _SlicedLayout(ThetaLayout):
    """Theta ends with the context vectors, which are fewer than the word vectors."""

    contexts: int

    @property
    def ngrams(self) -> int:
        return self.words + self.contexts


def layout_of(text: Text, settings: Settings) -> ThetaLayout:
    if not isinstance(text, SlicedText):
        return ThetaLayout.of(text.words, settings)
    inputs = text.word_vectors if settings.architecture == "cbow" else 0
    return _SlicedLayout(text.word_vectors, settings.dim, inputs, None, text.context_vectors)


Indices = NDArray[np.int64]
_PASSAGES_IN_A_BLOCK = 1 << 11


@dataclass(frozen=True, eq=False)
class Passages:
    """Documents in the order of their slices. A long one is cut, so that part can be held out."""

    text: Text
    starts: Indices
    lengths: Indices
    slices: Indices
    documents: Indices

    @classmethod
    def of(cls, text: Text, slice_of_document: NDArray[np.int32]) -> Self:
        """A document of the slice -1 is left out."""
        order = np.argsort(slice_of_document, kind="stable")
        order = order[slice_of_document[order] >= 0]
        cuts = -(-np.diff(text.documents)[order] // PIECE)
        documents = np.repeat(order, cuts)
        starts = text.documents[documents] + PIECE * _ranks(cuts)
        lengths = np.minimum(PIECE, text.documents[documents + 1] - starts)
        return cls(text, starts, lengths, slice_of_document[documents].astype(np.int64), documents)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, chosen: slice | NDArray[np.bool_]) -> Self:
        columns = self.starts, self.lengths, self.slices, self.documents
        return type(self)(self.text, *(column[chosen] for column in columns))

    def in_slice(self, number: int) -> Self:
        return self[slice(*np.searchsorted(self.slices, [number, number + 1]))]

    def split(self, every: int) -> tuple[Self, Self]:
        """The rest, and one passage in `every`. A slice's first one is always among the rest."""
        spared = np.arange(len(self)) % every == every // 2
        spared &= self.slices == np.r_[-1, self.slices[:-1]]
        return self[~spared], self[spared]

    def ids(self) -> Iterator[NDArray[np.int32]]:
        """In blocks, since the text need not fit in memory."""
        for first in range(0, len(self), _PASSAGES_IN_A_BLOCK):
            block = self[first : first + _PASSAGES_IN_A_BLOCK]
            yield self.text.ids[np.repeat(block.starts, block.lengths) + _ranks(block.lengths)]

    def openings(self) -> Indices:
        """Where, among these ids, the text doesn't go on from the token before."""
        goes_on = self.starts == np.r_[-1, (self.starts + self.lengths)[:-1]]
        goes_on &= self.documents == np.r_[-1, self.documents[:-1]]
        return (np.cumsum(self.lengths) - self.lengths)[~goes_on]


@dataclass(frozen=True, eq=False)
class SliceRows:
    """A row for each word in each slice that has it, ordered by slice and then by word."""

    text: Text
    words: Indices
    counts: Indices
    starts: Indices
    """Where each slice's rows start, and last where they end."""
    ordered: bool
    """Periods are tied in a chain, and groups to a hub."""

    @classmethod
    def of(cls, passages: Passages, slices: int, ordered: bool) -> Self:
        words, counts = [], []
        for number in range(slices):
            every = np.zeros(len(passages.text.words), np.int64)
            for ids in passages.in_slice(number).ids():
                every += np.bincount(ids, minlength=len(every))
            words.append(np.flatnonzero(every))
            counts.append(every[words[-1]])
        starts = np.cumsum([0, *map(len, words)])
        return cls(passages.text, np.concatenate(words), np.concatenate(counts), starts, ordered)

    @cached_property
    def slices(self) -> Indices:
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))

    @cached_property
    def word_of_vector(self) -> Indices:
        """The word vectors are those of the rows, and then for groups each word's hub."""
        hubs = np.arange(0 if self.ordered else len(self.text.words))
        return np.concatenate([self.words, hubs])

    def rows_in(self, number: int) -> NDArray[np.int32]:
        """Each word's row in a slice, or -1."""
        rows = np.full(len(self.text.words), -1, np.int32)
        own = np.arange(*self.starts[number : number + 2])
        rows[self.words[own]] = own
        return rows

    def text_of(self, passages: Passages) -> SlicedText:
        """Some of the passages that the rows were made from, with their own counts."""
        parts = [passages.in_slice(number) for number in range(len(self.starts) - 1)]
        tokens = np.array([part.lengths.sum() for part in parts])
        first_pieces = np.cumsum([0, *-(-tokens // PIECE)])
        ids = scratch_array(int(first_pieces[-1]) * PIECE, np.int32)
        counts, documents = np.zeros_like(self.counts), []
        for number, part in enumerate(parts):
            at, end = first_pieces[number : number + 2] * PIECE
            documents.append(at + part.openings())
            rows, own = self.rows_in(number), slice(*self.starts[number : number + 2])
            for words in part.ids():
                ids[at : at + len(words)] = rows[words]
                counts[own] += np.bincount(words, minlength=len(rows))[self.words[own]]
                at += len(words)
            documents.append(np.arange(at, end))
        return SlicedText(
            [self.text.words[word] for word in self.words.tolist()],
            counts,
            ids,
            np.concatenate([*documents, [len(ids)]]),
            self.starts[:-1],
            first_pieces[:-1],
            first_pieces[:-1] * PIECE + tokens,
            np.arange(len(self.words), dtype=np.int32),
            self.words.astype(np.int32),
            len(self.word_of_vector),
            len(self.text.words),
        )

    def held_out_text(self, passages: Passages) -> SlicedText:
        """The same, but subsampled and with negatives as the whole of each slice would be."""
        return replace(self.text_of(passages), counts=self.counts)

    def ties(self) -> Edges:
        """At strength 1, a word's vectors in two neighbouring periods or in any two groups differ
        by a variance of 1.

        A chain's missing links add their variances. A hub stands for the mean of the groups.
        """
        rows = np.arange(len(self.words))
        if not self.ordered:
            return Edges(rows, len(rows) + self.words, np.full(len(rows), 2.0))
        order = np.argsort(self.words, kind="stable")
        same_word = np.diff(self.words[order]) == 0
        earlier, later = order[:-1][same_word], order[1:][same_word]
        return Edges(earlier, later, 1 / (self.slices[later] - self.slices[earlier]))

    def in_each_slice(self, graph: Edges) -> Edges:
        """A graph of the plain vocabulary, in each slice that has an edge's word vectors.

        The copies of an edge share its weight, as the slices share the text.
        """
        contexts = len(self.word_of_vector) + np.arange(len(self.text.words))
        copies = []
        for number in range(len(self.starts) - 1):
            vertices = np.concatenate([self.rows_in(number), contexts])
            a, b = vertices[graph.a], vertices[graph.b]
            copies.append(np.stack([a, b, np.arange(len(a))])[:, (a >= 0) & (b >= 0)])
        a, b, edge = np.hstack(copies)
        return Edges(a, b, graph.weight[edge] / np.bincount(edge)[edge])


def _ranks(lengths: Indices) -> Indices:
    """0 to length - 1, for each length in turn."""
    return np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
