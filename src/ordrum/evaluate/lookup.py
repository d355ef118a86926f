"""The vectors of a test's words."""

from collections.abc import Collection
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from ordrum.vectors.vectors import Vectors

WordVectors = dict[str, NDArray[np.float32]]


def known_vectors(vectors: "Vectors", words: Collection[str]) -> WordVectors:
    """Of words as the policy spells them. A zero vector has no direction, so it is none."""
    index = vectors.index
    rows = {word: np.array(vectors.matrix[index[word]]) for word in words if word in index}
    return {word: row for word, row in rows.items() if row.any()}


def with_unseen(vectors: "Vectors", words: Collection[str]) -> WordVectors | None:
    """Also the words that only n-grams give a vector. None if the model has no n-grams."""
    if not vectors.ngrams:
        return None
    known = known_vectors(vectors, words)
    unseen = sorted(set(words) - known.keys())
    composed = zip(unseen, vectors.ngrams.means(unseen), strict=True)
    return known | {word: row for word, row in composed if row.any()}
