"""A text in slices, such as years, whose vocabulary has a row for each word in each slice."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ordrum.training.parameters import ThetaLayout
from ordrum.training.settings import Settings
from ordrum.training.text import Text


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
