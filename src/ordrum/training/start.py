"""Continued training: updating existing vectors, from ordrum or elsewhere, with a new text.

Other people's vectors come without their context side, and often cleaned, so the model that made
them can't be restored. Instead a model of the new text starts from them, and its result is rotated
back to their space. Each old word then moves by as much as the new text knows about it.
"""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ordrum.corpus.text import Text
from ordrum.errors import UserError
from ordrum.training.schedule import keep_probabilities
from ordrum.vectors.matrix import Matrix, unit_rows
from ordrum.vectors.queries import row_of_spelling
from ordrum.vectors.vectors import Vectors

logger = logging.getLogger(__name__)

START_OCCURRENCES = 300
"""The weight of a word's old vector, counted in occurrences of the word in the new text."""
FIRST_LENGTH = 0.5
"""The length of the vectors that training starts from, whatever the scale of the old ones."""
MIN_SHARED = 2
_WINDOW, _SUBSAMPLE = 8, 1e-4
_TOKENS_PER_CHUNK = 1 << 20


class Start:
    """Old vectors matched to a new text, whose text policy they must have."""

    def __init__(self, old: Vectors, text: Text) -> None:
        self._old, self._counts = old, text.counts
        self.rows = _old_rows(old, text.words)
        """The row that each of the text's words has in the merged vectors."""
        self._is_new = self.rows < 0
        self._is_known = ~self._is_new & (old.lengths[self.rows] > 0)
        self.rows[self._is_new] = len(old) + np.arange(self._is_new.sum())
        if (shared := self._is_known.sum()) < MIN_SHARED:
            raise UserError(
                f"{old.origin}: they have {shared} of the corpus's words, which is too few to "
                "start from. Is the language right?"
            )
        units = unit_rows(old.matrix[self.rows[self._is_known]])
        self._centre = units.mean(axis=0)
        distances = np.linalg.norm(units - self._centre, axis=1, keepdims=True)
        self._distances = np.full((len(text.words), 1), np.median(distances))
        self._distances[self._is_known] = distances
        self._first = np.zeros((len(text.words), units.shape[1]), np.float32)
        self._first[self._is_known] = unit_rows(units - self._centre)
        self._first[~self._is_known] = self._from_contexts(text)[~self._is_known]

    def first_vectors(self) -> Matrix:
        return FIRST_LENGTH * self._first

    def merged(self, new: Vectors) -> Vectors:
        """Blend newly trained vectors into the old ones, and append the words that are new."""
        old, known = self._old, self._is_known
        trained = unit_rows(new.matrix)
        trained = unit_rows(trained - trained[known].mean(axis=0))
        # Orthogonal Procrustes: a rotation keeps what the new text says about its words.
        left, _, right = np.linalg.svd(trained[known].T @ self._first[known])
        trained = trained @ left @ right

        share = self._counts / (self._counts + START_OCCURRENCES)
        share = np.where(known, share, np.maximum(share, 0.5))[:, None]
        old_lengths = old.lengths[self.rows[known]]
        lengths = np.full(len(new), np.median(old_lengths))
        lengths[known] = old_lengths
        direction = unit_rows((1 - share) * self._first + share * trained)
        moved = self._distances * direction + self._centre
        added = [word for word, is_new in zip(new, self._is_new, strict=True) if is_new]
        matrix = np.pad(old.matrix, ((0, len(added)), (0, 0))).astype(np.float32, copy=False)
        matrix[self.rows] = lengths[:, None] * unit_rows(moved)

        counts = None if old.counts is None else np.pad(old.counts, (0, len(added)))
        if counts is not None:
            counts[self.rows] += self._counts
        edges = np.concatenate([old.edges, self.rows[new.edges]])
        return replace(
            old,
            words=old.words + added,
            matrix=matrix,
            counts=counts,
            sides={},
            edges=edges,
            lexicons=old.lexicons | new.lexicons,
            origin=new.origin,
        )

    def _from_contexts(self, text: Text) -> Matrix:
        """Estimate a vector for each new word, from how its contexts differ from the average.

        From a few occurrences this says more than training does (Khodak et al. 2018).
        """
        words, keep = len(text.words), keep_probabilities(text.counts, _SUBSAMPLE) * self._is_known
        near = sparse.csr_array((words, words))
        offsets = np.delete(np.arange(-_WINDOW, _WINDOW + 1), _WINDOW)
        for start in range(0, len(text.ids), _TOKENS_PER_CHUNK):
            at = start + np.flatnonzero(
                ~self._is_known[text.ids[start : start + _TOKENS_PER_CHUNK]]
            )
            around = text.ids[np.clip(at[:, None] + offsets, 0, len(text.ids) - 1)].ravel()
            ends = np.repeat(text.ids[at], len(offsets)), around
            near += sparse.csr_array((keep[around], ends), near.shape)
        usual = np.average(self._first, axis=0, weights=keep * text.counts)
        return unit_rows(near @ self._first - near.sum(axis=1)[:, None] * usual)


def _old_rows(old: Vectors, words: Sequence[str]) -> NDArray[np.int64]:
    """Find each word's row in the old vectors, or an unused spelling's row, or else -1."""
    rows = [old.rows.get(word, -1) for word in words]
    taken = set(rows)
    for place, word in enumerate(words):
        # A token list can have words that the policy would spell otherwise. They stay apart.
        if rows[place] < 0 and word == old.policy.spelling(word):
            row = row_of_spelling(old, word)
            if row is not None and row not in taken:
                rows[place] = row
                taken.add(row)
    moved = np.isin(np.arange(len(old)), rows)
    if others := np.isin(old.shared_rows[~moved], old.shared_rows[moved]).sum():
        logger.info(
            f"{old.origin}: {others:,} other spellings of the text's words keep their vectors. "
            "With `keep_case`, each moves by its own uses."
        )
    return np.array(rows)
