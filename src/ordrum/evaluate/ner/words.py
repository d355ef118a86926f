"""The frozen vectors of a data set's tokens, and each token's row among them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ordrum.errors import UserError
from ordrum.evaluate.ner.entities import TaggedSentence
from ordrum.evaluate.task import known_vectors, spelling_in, with_unseen
from ordrum.vectors.vectors import Vectors

UNKNOWN = 0
"""The row of every token that has no vector of its own."""

WordVector = NDArray[np.float32]


@dataclass(frozen=True)
class WordTable:
    """A tagger's input vectors, and each token's row among them."""

    rows: dict[str, int]
    """Each token's row, by the token as it is written."""
    size: int
    frozen: NDArray[np.float32] | None = None
    """The fixed vectors, or None for the random table, which the tagger learns."""

    def shuffled(self, seed: int) -> Self:
        """Give each vector to a word at random, which keeps the coverage."""
        assert self.frozen is not None
        order = 1 + np.random.default_rng(seed).permutation(self.size - 1)
        return replace(self, frozen=self.frozen[[UNKNOWN, *order]])


def random_table(train: Iterable[TaggedSentence], tokens: Iterable[str]) -> WordTable:
    """Make a table for the tagger to learn, with a row for each lower-case word of `train`."""
    words = dict.fromkeys(token.lower() for sentence in train for token in sentence.tokens)
    index = {word: row for row, word in enumerate(words, 1)}
    rows = {token: index[token.lower()] for token in tokens if token.lower() in index}
    return WordTable(rows, len(index) + 1)


def frozen_table(
    spellings: Mapping[str, Sequence[str]], vectors: Mapping[str, WordVector]
) -> WordTable:
    """Give each token the mean direction of the words that spell it, such as `e` and `post`.

    Every row has the length of a standard normal one, so that no model gains by its scale.
    """
    dim = len(next(iter(vectors.values())))
    index: dict[tuple[str, ...], int] = {}
    rows, table = {}, [np.zeros(dim, np.float32)]
    for token, words in spellings.items():
        known = tuple(word for word in words if word in vectors)
        if known and known not in index:
            index[known] = len(table)
            table.append(_direction(np.sum([_direction(vectors[word]) for word in known], axis=0)))
        if known:
            rows[token] = index[known]
    return WordTable(rows, len(table), (np.stack(table) * dim**0.5).astype(np.float32))


def _direction(vector: WordVector) -> WordVector:
    return vector / (np.linalg.norm(vector) or 1)


def token_vectors(tokens: Iterable[str], vectors: Vectors) -> WordTable:
    """Make the table of a model's vectors for tokens. Subwords also cover unseen words."""
    spellings = {token: _words(token, vectors) for token in tokens}
    wanted = {word for words in spellings.values() for word in words}
    found = with_unseen(vectors, wanted) or known_vectors(vectors, wanted)
    if not found:
        raise UserError(
            f"{vectors.origin}: no word of the NER data is there. Is the language right?"
        )
    return frozen_table(spellings, found)


def _words(token: str, vectors: Vectors) -> list[str]:
    words = [token] if token in vectors.rows else vectors.policy.tokens(token)
    return [spelling_in(vectors, word) or word for word in words]
