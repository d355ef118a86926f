"""The text as every engine sees it: pieces to shuffle, of which a few are held out."""

import tempfile
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ordrum.errors import writing_temporary_files

PIECE = 1000
"""The tokens in a piece. Training shuffles pieces, since a corpus is often sorted by genre."""
HELD_OUT_EVERY = 500
MAX_HELD_OUT = 200


def scratch_array(length: int, dtype: DTypeLike) -> NDArray[Any]:
    """Make an array of zeros that is mapped from a temporary file without a name."""
    size = length * np.dtype(dtype).itemsize
    with writing_temporary_files(), tempfile.TemporaryFile() as file:
        # Written out, since a full disk kills a process that writes through a mapping.
        file.writelines(bytes(min(size - at, 1 << 20)) for at in range(0, size, 1 << 20))
        file.flush()
        return np.asarray(np.memmap(file, dtype, "r+"))


@dataclass(frozen=True, eq=False)
class Text:
    words: list[str]
    counts: NDArray[np.int64]
    ids: NDArray[np.int32]
    documents: NDArray[np.int64]
    """Where each document starts, and last where the ids end."""

    @property
    def pieces(self) -> int:
        return -(-len(self.ids) // PIECE)

    def held_out_pieces(self) -> NDArray[np.int64]:
        """Choose the pieces to hold out, the same for every engine and seed. Under 500, none
        are."""
        spared = min(self.pieces // HELD_OUT_EVERY, MAX_HELD_OUT)
        return (2 * np.arange(spared) + 1) * self.pieces // max(2 * spared, 1)

    def training_pieces(self) -> NDArray[np.int64]:
        return np.delete(np.arange(self.pieces), self.held_out_pieces())

    def counts_by_slice(self) -> list[NDArray[np.int64]]:
        """Return each slice's word counts, for subsampling and negatives. A plain text is one
        slice."""
        return [self.counts]

    def slice_of(self, pieces: NDArray[np.int64]) -> NDArray[np.int64]:
        return np.zeros_like(pieces)

    def boundaries(self) -> NDArray[np.int64]:
        """Find the offsets that no window crosses: the ends of documents and of held-out pieces."""
        held_out = self.held_out_pieces() * PIECE
        cuts = np.unique(np.concatenate([held_out, held_out + PIECE]))
        places = np.searchsorted(self.documents, cuts)
        is_new = self.documents[np.minimum(places, len(self.documents) - 1)] != cuts
        cuts, places = cuts[is_new], places[is_new]
        # Mapped from a file, like the documents, which can be as many as the sentences.
        merged = scratch_array(len(self.documents) + len(cuts), np.int64)
        for shift, (start, end) in enumerate(pairwise([0, *places, len(self.documents)])):
            merged[start + shift : end + shift] = self.documents[start:end]
        merged[places + np.arange(len(cuts))] = cuts
        return merged
