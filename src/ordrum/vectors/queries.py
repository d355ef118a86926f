"""Looking up words and texts in vectors."""

import logging
import math
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ordrum.errors import UnknownWordError, UserError
from ordrum.text.phrases import Phrases
from ordrum.text.policy import JOINER, fold
from ordrum.training.ngrams import Matrix, Ngrams
from ordrum.vectors.search import nearest_rows
from ordrum.vectors.units import unit_rows

if TYPE_CHECKING:
    from ordrum.vectors.vectors import Neighbours, Vectors

logger = logging.getLogger(__name__)

_SUGGESTED_AMONG = 300_000
_SPELLINGS = 3
"""A word seldom has more, such as rom, Rom and ROM."""


def row_of(vectors: "Vectors", word: str) -> int | None:
    if not isinstance(word, str):
        raise UserError(f"A word is a string, not {word!r}.")
    for written in (word, unicodedata.normalize("NFC", word.strip())):
        if written in vectors.rows:
            return vectors.rows[written]
    row = vectors.index.get(vectors.policy.spelling(written))
    # A .vec doesn't say whether it has phrases.
    return vectors.index.get(JOINER.join(vectors.policy.tokens(word))) if row is None else row


def vector_of(vectors: "Vectors", word: str) -> Matrix:
    missing = f"{word!r} is not among the words"
    if (row := row_of(vectors, word)) is not None:
        if vectors.words[row] != word:
            logger.info(f"{missing}, so {vectors.words[row]!r} is used instead.")
        return np.array(vectors.matrix[row])
    if vectors.ngrams:
        [vector] = _from_ngrams(vectors, vectors.ngrams, [word])
        if vector.any():
            logger.warning(f"{missing}, so its vector is the mean of its n-grams.")
            return np.array(vector)
    raise UnknownWordError(f"{vectors.origin}: {missing}.{_suggestion(vectors, word)}")


def direction(vectors: "Vectors", word: str) -> Matrix:
    vector = vector_of(vectors, word)
    if not (length := math.sqrt(vector.dot(vector))):
        raise UserError(f"{vectors.origin}: the vector of {word!r} is zero, so nothing is near it.")
    return vector / length


def nearest(
    vectors: "Vectors", questions: Sequence[Sequence[str]], signs: Sequence[int], count: int
) -> list["Neighbours"]:
    """The answers to each question. Its own words are none, in any letter case."""
    if not isinstance(count, int | np.integer) or count < 0:
        raise UserError(f"`count` is a number of words, not {count!r}.")
    units = [direction(vectors, word) for words in questions for word in words]
    shape = len(questions), len(signs), vectors.matrix.shape[1]
    targets = np.array(signs, np.float32) @ np.array(units, np.float32).reshape(shape)
    depth, answers = min(int(count), len(vectors)) + _SPELLINGS * len(signs), []
    rankings = _rankings(vectors, targets, depth)
    for words, target, best in zip(questions, targets, rankings, strict=True):
        rows = (row_of(vectors, word) for word in words)
        query = {fold(vectors.words[row]) for row in rows if row is not None}
        found = [answer for answer in best if fold(answer[0]) not in query][:count]
        if len(found) < count and len(best) == depth:
            found = list(
                islice((a for a in ranked(vectors, target) if fold(a[0]) not in query), count)
            )
        answers.append(found)
    return answers


def ranked(vectors: "Vectors", target: Matrix) -> Iterator[tuple[str, float]]:
    """Every word with a direction, by falling cosine. They are sorted as far as they are read."""
    done, depth = 0, 64
    while done < len(vectors):
        [best] = _rankings(vectors, target[None], depth)
        yield from best[done:]
        done, depth = depth, 32 * depth


def _rankings(vectors: "Vectors", targets: Matrix, depth: int) -> Iterator["Neighbours"]:
    for rows, cosines in nearest_rows(vectors.matrix, vectors.lengths, targets, depth):
        yield list(
            zip(map(vectors.words.__getitem__, rows.tolist()), cosines.tolist(), strict=True)
        )


def embed(vectors: "Vectors", texts: Iterable[Any]) -> Matrix:
    from scipy import sparse

    if isinstance(texts, str) or not isinstance(texts, Iterable) or hasattr(texts, "columns"):
        raise UserError("Give a list of texts, or one column of a table.")
    columns: dict[str, int] = {}
    tokens: list[int] = []
    ends = [0]
    for number, text in enumerate(texts):
        if not isinstance(text, Iterable):
            raise UserError(f"Text {number} is {text!r}. Give a string or a list of tokens.")
        words = vectors.policy.tokens(text) if isinstance(text, str) else text
        tokens += (columns.setdefault(word, len(columns)) for word in words)
        ends.append(len(tokens))
    if vectors.policy.phrases:
        tokens, ends = _with_phrases(vectors, columns, tokens, ends)

    table = np.zeros((len(columns), vectors.matrix.shape[1]), np.float32)
    unseen = {}
    for word, column in columns.items():
        if (row := row_of(vectors, word)) is None:
            unseen[word] = column
        else:
            table[column] = vectors.matrix[row]
    if vectors.ngrams and unseen:
        table[list(unseen.values())] = _from_ngrams(vectors, vectors.ngrams, unseen)
    shape = len(ends) - 1, len(columns)
    counts = sparse.csr_array((np.ones(len(tokens), np.float32), tokens, ends), shape)
    sums = counts @ unit_rows(table)
    return np.asarray(sums / np.maximum(counts @ table.any(axis=1, keepdims=True), 1), np.float32)


def _with_phrases(
    vectors: "Vectors", columns: dict[str, int], tokens: list[int], ends: list[int]
) -> tuple[list[int], list[int]]:
    """The texts with their phrases joined, each of which gets a column."""
    parts = {name: name.split(JOINER) for name in vectors.index if JOINER in name}
    names = [name for name, words in parts.items() if all(word in columns for word in words)]
    phrases = Phrases([[columns[word] for word in parts[name]] for name in names])
    new_ids = np.array([columns.setdefault(name, len(columns)) for name in names], np.int32)
    between = len(columns)
    ids = np.insert(np.array(tokens, np.int32), ends, between)
    ids = phrases.replace(ids, *phrases.find(ids), new_ids)
    return ids[ids != between].tolist(), np.cumsum(ids != between)[ids == between].tolist()


def _from_ngrams(vectors: "Vectors", ngrams: Ngrams, words: Iterable[str]) -> Matrix:
    written = [unicodedata.normalize("NFC", word.strip()) for word in words]
    # A model of lower-case text has never seen an n-gram with a capital.
    return ngrams.means(list(map(fold, written)) if vectors.is_lower_case else written)


def _suggestion(vectors: "Vectors", word: str) -> str:
    close = get_close_matches(fold(word), list(islice(vectors.index, _SUGGESTED_AMONG)), 5, 0.7)
    spellings = ", ".join(repr(vectors.words[vectors.index[other]]) for other in close)
    hint = f" Near spellings: {spellings}." if close else ""
    model = Path(vectors.origin.removesuffix(".vec") + ".bin")
    if vectors.origin.endswith(".vec") and model.is_file():
        hint += f" {model.name} may have an n-gram vector for it."
    return hint
