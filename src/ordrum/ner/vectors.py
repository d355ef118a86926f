"""The frozen vectors of a data set's tokens."""

from collections.abc import Iterable

from ordrum.errors import UserError
from ordrum.evaluate.lookup import known_vectors, spelling_in, with_unseen
from ordrum.ner.words import WordTable, frozen_table
from ordrum.vectors.vectors import Vectors


def token_vectors(tokens: Iterable[str], vectors: Vectors) -> WordTable:
    """A model with subwords also gives vectors to the words that it never saw."""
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
