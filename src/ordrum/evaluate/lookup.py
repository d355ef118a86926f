"""The vectors of a test's words."""

from collections.abc import Collection
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ordrum.vectors.queries import row_of_spelling

if TYPE_CHECKING:
    from ordrum.vectors.vectors import Vectors

WordVectors = dict[str, NDArray[np.float32]]


def spelling_in(vectors: "Vectors", written: str) -> str | None:
    """A test's word as the vectors spell it, or else as their policy does if it is one token.

    A word that the vectors have exactly is itself. Only the recipe `thesis`, which repeats
    published scores, takes the first of the spellings that differ in case, as gensim does.
    """
    policy = vectors.policy
    spelled = policy.word(written)
    if written in vectors.rows and (policy.recipe != "thesis" or spelled != vectors.fold(written)):
        return written
    # A file can have a word that the policy would cut up, such as l'eau.
    is_one_word = spelled or " " not in written
    row = row_of_spelling(vectors, spelled or policy.spelling(written)) if is_one_word else None
    return spelled if row is None else vectors.words[row]


def known_vectors(vectors: "Vectors", words: Collection[str]) -> WordVectors:
    """The vector of each word or token that has one. A zero vector has no direction, so is none."""
    places = {word: vectors.rows.get(word, vectors.index.get(word)) for word in words}
    rows = {word: np.array(vectors.matrix[at]) for word, at in places.items() if at is not None}
    return {word: row for word, row in rows.items() if row.any()}


def with_unseen(vectors: "Vectors", words: Collection[str]) -> WordVectors | None:
    """Also the words that only n-grams give a vector. None if the model has no n-grams."""
    if not vectors.ngrams:
        return None
    known = known_vectors(vectors, words)
    unseen = sorted(set(words) - known.keys())
    composed = zip(unseen, vectors.ngrams.means(unseen), strict=True)
    return known | {word: row for word, row in composed if row.any()}
