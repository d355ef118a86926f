"""Going on from vectors that were trained before, by ordrum or by anyone.

Other people's vectors come without their context side, and often cleaned, so the model that made
them can't be restored. Instead a model of the new text starts from them, and its result is mapped
back to their space. Each old word then moves by as much as the new text knows about it.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ordrum.errors import UserError
from ordrum.training.ngrams import Matrix
from ordrum.vectors.vectors import Vectors

START_LENGTH = 1.0
"""Of a first vector, whatever the scale of the old ones."""
START_OCCURRENCES = 300
"""An old vector weighs as much as this many occurrences in the new text."""
FEWEST_SHARED = 2


class Start:
    def __init__(self, old: Vectors, words: list[str], counts: NDArray[np.int64]) -> None:
        """`old` has the text policy of the new `words`."""
        self._old, self._counts = old, counts
        rows = np.array([old.index.get(word, -1) for word in words])
        self._is_new = rows < 0
        self._shared = np.flatnonzero(~self._is_new)
        self._rows = rows[self._shared]
        if len(self._shared) < FEWEST_SHARED:
            raise UserError(
                f"{old.origin}: they share {len(self._shared)} words with the corpus, so training "
                "can't start from them. Is the language right?"
            )
        units = _unit(old.matrix[self._rows])
        self._centre = units.mean(axis=0)
        self._centred = units - self._centre

    def first_vectors(self) -> Matrix:
        first = np.zeros((len(self._counts), self._centred.shape[1]), np.float32)
        first[self._shared] = START_LENGTH * _unit(self._centred)
        return first

    def merged(self, new: Vectors) -> Vectors:
        """All the old words in their order, and then the new ones."""
        old, counts = self._old, self._counts[self._shared, None]
        units = _unit(new.matrix)
        units -= units[self._shared].mean(axis=0)
        # Orthogonal Procrustes: a rotation keeps what the new text says about its words.
        left, _, right = np.linalg.svd(units[self._shared].T @ self._centred)
        spread = np.linalg.norm(self._centred, axis=1).mean()
        mapped = _unit(spread * _unit(units) @ left @ right + self._centre)

        lengths = old.lengths[self._rows, None]
        share = counts / (counts + START_OCCURRENCES) if lengths.any() else 0
        moved = (1 - share) * _unit(old.matrix[self._rows]) + share * mapped[self._shared]
        usual = np.median(lengths)
        matrix = np.concatenate([old.matrix, usual * mapped[self._is_new]], dtype=np.float32)
        matrix[self._rows] = np.where(lengths > 0, lengths, usual) * _unit(moved)

        rows = np.empty(len(new), np.int64)
        rows[self._shared], rows[self._is_new] = self._rows, np.arange(len(old), len(matrix))
        total = None
        if old.counts is not None:
            total = np.concatenate([old.counts, np.zeros(len(matrix) - len(old), np.int64)])
            total[rows] += self._counts
        return replace(
            new,
            words=old.words
            + [word for word, is_new in zip(new, self._is_new, strict=True) if is_new],
            matrix=matrix,
            counts=total,
            ngrams=old.ngrams,
            sides={},
            joined=np.concatenate([old.joined, rows[new.joined]]),
        )


def _unit(rows: NDArray[np.floating]) -> Matrix:
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return np.asarray(rows / np.where(lengths > 0, lengths, 1), np.float32)
