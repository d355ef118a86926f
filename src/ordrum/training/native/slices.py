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

Indices = NDArray[np.int64]
_PASSAGES_IN_A_BLOCK = 1 << 11


@dataclass(frozen=True, eq=False)
class SlicedText(Text):
    """A text whose vocabulary rows and pieces are grouped by slice. Nothing is held out."""

    first_rows: Indices
    """Each slice's first row of the vocabulary."""
    first_pieces: Indices
    ends: Indices
    """Where each slice's text ends. Padding, which gives no example, fills its last piece."""
    rho: NDArray[np.int32]
    """The number of the word vector that each row of the vocabulary uses."""
    alpha: NDArray[np.int32]
    """The number of the context vector that each row of the vocabulary uses."""
    word_vectors: int
    """The number of word vectors, including any hubs that only edges use."""
    context_vectors: int

    def pooled(self) -> "SlicedText":
        """Return the same text with one vector for each word, which all slices share."""
        return replace(self, rho=self.alpha, word_vectors=self.context_vectors)

    def held_out_pieces(self) -> Indices:
        return np.empty(0, np.int64)

    def counts_by_slice(self) -> list[Indices]:
        return np.split(self.counts, self.first_rows[1:])

    def slice_of(self, pieces: Indices) -> Indices:
        return np.searchsorted(self.first_pieces, pieces, side="right") - 1

    def sides(self, settings: Settings) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """Return the numbers of each row's input vector and of its output vector."""
        is_cbow = settings.architecture == "cbow"
        return (self.alpha, self.rho) if is_cbow else (self.rho, self.alpha)


@dataclass(frozen=True)
class _SlicedLayout(ThetaLayout):
    """The layout of theta for a sliced text, which has fewer context vectors than word vectors."""

    contexts: int

    @property
    def ngrams(self) -> int:
        return self.words + self.contexts


def layout_of(text: Text, settings: Settings) -> ThetaLayout:
    if not isinstance(text, SlicedText):
        return ThetaLayout.of(text, settings)
    inputs = text.word_vectors if settings.architecture == "cbow" else 0
    return _SlicedLayout(text.word_vectors, settings.dim, inputs, None, text.context_vectors)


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
        """Cut a text's documents into passages, and leave out those whose slice is -1."""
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
        """Hold out one passage in `every`, but never a slice's first. Return the rest and them."""
        spared = np.arange(len(self)) % every == every // 2
        spared &= self.slices == np.r_[-1, self.slices[:-1]]
        return self[~spared], self[spared]

    def ids(self) -> Iterator[NDArray[np.int32]]:
        """Yield the passages' token ids in blocks, since the text need not fit in memory."""
        for first in range(0, len(self), _PASSAGES_IN_A_BLOCK):
            block = self[first : first + _PASSAGES_IN_A_BLOCK]
            yield self.text.ids[np.repeat(block.starts, block.lengths) + _ranks(block.lengths)]

    def openings(self) -> Indices:
        """Find the positions in `ids()` where a passage doesn't continue the one before it."""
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
    """Whether the slices are periods, tied in a chain, and not groups, tied to a hub."""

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
        """The word that each word vector belongs to: first the rows', then any hubs'."""
        hubs = np.arange(0 if self.ordered else len(self.text.words))
        return np.concatenate([self.words, hubs])

    def rows_in(self, number: int) -> NDArray[np.int32]:
        """Return each word's row in one slice, or -1 if the slice lacks the word."""
        rows = np.full(len(self.text.words), -1, np.int32)
        own = np.arange(*self.starts[number : number + 2])
        rows[self.words[own]] = own
        return rows

    def text_of(self, passages: Passages) -> SlicedText:
        """Build the text to train on from some of the passages, with those passages' counts."""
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
        """Build a text of held-out passages, which is sampled by the whole slices' counts."""
        return replace(self.text_of(passages), counts=self.counts)

    def ties(self) -> Edges:
        """Make the edges that tie each word's vectors in different slices together.

        At strength 1, those in neighbouring periods or in any two groups differ by a variance of 1.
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
        """Copy each edge of a graph of the plain vocabulary to every slice that has its words.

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
    """Concatenate `arange(length)` for each of the lengths."""
    return np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)
