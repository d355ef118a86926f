"""Looking up words and texts in vectors, and finding the nearest rows."""

import logging
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import islice, pairwise, repeat
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ordrum.errors import UnknownWordError, UserError
from ordrum.text.phrases import Phrases
from ordrum.text.policy import JOINER, STOP
from ordrum.text.writing import JOINING_CONTROLS
from ordrum.vectors.matrix import Matrix, unit_rows
from ordrum.vectors.ngrams import Ngrams

if TYPE_CHECKING:
    from ordrum.vectors.vectors import Neighbours, Vectors

BLOCK_COSINES = 1 << 21
BLOCK_TARGETS = 512
SAMPLED_ROWS = 4096

Ranking = tuple[NDArray[np.intp], Matrix]
"""Rows and their cosines, by falling cosine and then by row. A row of zeros is in none."""


def nearest_rows(matrix: Matrix, lengths: Matrix, targets: Matrix, count: int) -> Iterator[Ranking]:
    """The first `count` for each target. `lengths` are those of the matrix's rows."""
    for start in range(0, len(targets), BLOCK_TARGETS):
        some = targets[start : start + BLOCK_TARGETS]
        with np.errstate(invalid="ignore", divide="ignore"):
            units = some / np.sqrt((some * some).sum(axis=1, keepdims=True))
            found = (_search if len(some) > 1 else _search_one)(matrix, lengths, units, count)
        yield from found


def _thresholds(cosines: Matrix, count: int) -> Matrix:
    """For each target, a cosine that `count` rows of a sample reach. Few others need sorting."""
    sample = -cosines[..., :SAMPLED_ROWS]
    if count > sample.shape[-1]:
        return np.full((*sample.shape[:-1], 1), -np.inf, np.float32)
    sample.partition(count - 1)
    return np.asarray(np.fmax(-sample[..., count - 1 : count], -np.inf))


def _search_one(matrix: Matrix, lengths: Matrix, targets: Matrix, count: int) -> list[Ranking]:
    """Without the merging of blocks, which would take longer than a small search."""
    cosines = matrix @ targets[0] / lengths
    [rows] = (cosines >= _thresholds(cosines, count)).nonzero()
    rows = rows[(-cosines[rows]).argsort(kind="stable")[:count]]
    return [(rows, cosines[rows])]


def _search(matrix: Matrix, lengths: Matrix, targets: Matrix, count: int) -> list[Ranking]:
    owners = rows = np.empty(0, np.intp)
    cosines = np.empty(0, np.float32)
    step = BLOCK_COSINES // len(targets)
    for start in range(0, len(matrix), step):
        block = targets @ matrix[start : start + step].T
        block /= lengths[start : start + step]
        if not start:
            bars = _thresholds(block, count)
        places = np.flatnonzero(block >= bars)
        new_owners, new_rows = np.divmod(places, block.shape[1])
        owners = np.concatenate([owners, new_owners])
        rows = np.concatenate([rows, start + new_rows])
        cosines = np.concatenate([cosines, block.take(places)])
        order = np.lexsort((-cosines, owners))
        ranks = np.arange(len(order)) - np.searchsorted(owners[order], owners[order])
        last, kept = order[ranks == count - 1], order[ranks < count]
        # A later row has to be better, and not just as good.
        bars[owners[last], 0] = np.nextafter(cosines[last], np.float32(np.inf))
        owners, rows, cosines = owners[kept], rows[kept], cosines[kept]
    bounds = np.searchsorted(owners, np.arange(len(targets) + 1)).tolist()
    return [(rows[a:b], cosines[a:b]) for a, b in pairwise(bounds)]


logger = logging.getLogger(__name__)

_SUGGESTED_AMONG = 300_000
_SUGGESTIONS = 5
_SPELLINGS = 3
"""A word seldom has more, such as rom, Rom and ROM."""
_LONGEST_NAME = 3
"""In words. Most texts can't have a longer token unless they were never split."""
_WITHOUT_JOINERS = dict.fromkeys(map(ord, JOINING_CONTROLS))


def row_of(vectors: "Vectors", word: str) -> int | None:
    """The row of a word as it is written, or else as the text policy spells it."""
    if not isinstance(word, str):
        raise UserError(f"A word is a string, not {word!r}.")
    for written in (word, unicodedata.normalize("NFC", word.strip())):
        if written in vectors.rows:
            return vectors.rows[written]
    row = row_of_spelling(vectors, vectors.policy.spelling(written))
    if row is None:
        # Other people's vectors don't say whether they have phrases.
        return row_of_spelling(vectors, JOINER.join(vectors.policy.tokens(word)))
    return row


def row_of_spelling(vectors: "Vectors", spelled: str) -> int | None:
    """The row of a token's first spelling. Many vectors have lost their zero-width joiners."""
    row = vectors.index.get(spelled)
    return vectors.index.get(spelled.translate(_WITHOUT_JOINERS)) if row is None else row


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
    """The answers to each question, without the question's words in any letter case."""
    if not isinstance(count, int | np.integer) or count < 0:
        raise UserError(f"`count` is a number of words, not {count!r}.")
    units = [direction(vectors, word) for words in questions for word in words]
    shape = len(questions), len(signs), vectors.matrix.shape[1]
    targets = np.array(signs, np.float32) @ np.array(units, np.float32).reshape(shape)
    depth, answers = min(int(count), len(vectors)) + _SPELLINGS * len(signs), []
    rankings, fold = _rankings(vectors, targets, depth), vectors.fold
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


def refuse_table(given: Any, items: str) -> None:
    """Iterating over a table or a dict would give its column names or keys."""
    if hasattr(given, "columns") or isinstance(given, Mapping):
        raise UserError(
            f'Give a list of {items}, such as one column of a table, `frame["column"]`, or the '
            f"`values()` of a dict, not a {type(given).__name__}."
        )


def embed(vectors: "Vectors", texts: Iterable[Any]) -> Matrix:
    from scipy import sparse

    columns, tokens, ends = _tokenised(vectors, texts)
    if vectors.policy.phrases:
        tokens, ends = _with_phrases(vectors, columns, tokens, ends)

    table = np.zeros((len(columns), vectors.matrix.shape[1]), np.float32)
    unseen = {}
    for word, column in columns.items():
        if (row := row_of(vectors, word)) is None:
            unseen[word] = column
        else:
            table[column] = vectors.matrix[row]
    shape = len(ends) - 1, len(columns)
    counts = sparse.csr_array((np.ones(len(tokens), np.float32), tokens, ends), shape)
    _refuse_unsplit(unseen, counts)
    if vectors.ngrams and unseen:
        table[list(unseen.values())] = _from_ngrams(vectors, vectors.ngrams, unseen)
    has_vector = table.any(axis=1)
    unknown = np.bincount(counts.indices, minlength=len(columns)) * ~has_vector
    if 2 * unknown.sum() > len(tokens):
        word = list(columns)[unknown.argmax()]
        logger.warning(
            f"{vectors.origin}: {unknown.sum():,} of the texts' {len(tokens):,} tokens have no "
            f"vector, such as {word!r}, and a text with only such tokens gets zeros."
            + _hint(_with_tags(vectors, word))
        )
    known = np.maximum(counts @ has_vector, 1)[:, None]
    return np.asarray(counts @ unit_rows(table) / known, np.float32)


def _tokenised(
    vectors: "Vectors", texts: Iterable[Any]
) -> tuple[dict[str, int], list[int], list[int]]:
    """A column for each distinct token, the column of each token, and where each text ends."""
    refuse_table(texts, "texts")
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        raise UserError("Give a list of texts, or one column of a table.")
    # Among vectors with capitals, a token must keep its own to find its own row.
    policy = replace(vectors.policy, keep_case=not vectors.is_lower_case)
    columns: dict[str, int] = {}
    tokens: list[int] = []
    ends = [0]
    for number, text in enumerate(texts):
        if isinstance(text, str):
            words = policy.tokens(text, stops=policy.phrases)
        else:
            is_list = isinstance(text, Iterable) and not isinstance(text, Mapping)
            words = list(text) if is_list else [text]
            if not all(map(isinstance, words, repeat(str))):
                raise UserError(
                    f"Text {number} is {text!r:.80}. Give a string or a list of tokens."
                )
        tokens += (columns.setdefault(word, len(columns)) for word in words)
        ends.append(len(tokens))
    return columns, tokens, ends


def _refuse_unsplit(unseen: dict[str, int], counts: Any) -> None:
    """Refuse lists of whole texts. A token may be a name, unless no text has a second token."""
    are_single = np.diff(counts.indptr).max(initial=0) == 1
    most_words = 1 if are_single else _LONGEST_NAME
    unsplit = [word for word in unseen if len(word.split(maxsplit=most_words)) > most_words]
    found = np.isin(counts.indices, [unseen[word] for word in unsplit]).sum() if unsplit else 0
    if found > (0 if are_single else counts.shape[0] / 2):
        raise UserError(
            f"An inner list is one text's tokens, but {str(unsplit[0])!r:.80} is no token. "
            'Give each text as a string: `frame["text"]`, not `frame[["text"]].values`.'
        )


def _with_phrases(
    vectors: "Vectors", columns: dict[str, int], tokens: list[int], ends: list[int]
) -> tuple[list[int], list[int]]:
    """The texts without STOPs, and with their phrases joined, each of which gets a column."""
    numbers: dict[str, int] = {}
    spelled = [numbers.setdefault(vectors.policy.spelling(word), len(numbers)) for word in columns]
    parts = {name: name.split(JOINER) for name in vectors.index if JOINER in name}
    names = [name for name, words in parts.items() if all(word in numbers for word in words)]
    phrases = Phrases([[numbers[word] for word in parts[name]] for name in names])
    found = phrases.find(np.insert(np.array(spelled, np.int32)[tokens], ends, len(numbers)))
    written = (vectors.words[vectors.token_rows[name]] for name in names)
    new_ids = np.array([columns.setdefault(name, len(columns)) for name in written], np.int32)
    between = len(columns)
    ids = phrases.replace(np.insert(np.array(tokens, np.int32), ends, between), *found, new_ids)
    ids = ids[ids != columns.get(STOP, -1)]
    return ids[ids != between].tolist(), np.cumsum(ids != between)[ids == between].tolist()


def _from_ngrams(vectors: "Vectors", ngrams: Ngrams, words: Iterable[str]) -> Matrix:
    written = [unicodedata.normalize("NFC", word.strip()) for word in words]
    # A model of lower-case text has never seen an n-gram with a capital.
    return ngrams.means(list(map(vectors.fold, written)) if vectors.is_lower_case else written)


def _suggestion(vectors: "Vectors", word: str) -> str:
    among = list(islice(vectors.index, _SUGGESTED_AMONG))
    close = get_close_matches(vectors.fold(word), among, _SUGGESTIONS, 0.7)
    hint = _hint([*_with_tags(vectors, word), *(vectors.words[vectors.index[w]] for w in close)])
    model = Path(vectors.origin.removesuffix(".vec") + ".bin")
    if vectors.origin.endswith(".vec") and model.is_file():
        hint += f" {model.name} may have an n-gram vector for it."
    return hint


def _with_tags(vectors: "Vectors", word: str) -> list[str]:
    """The shortest words that are this one with a tag, such as `/c/sv/hund` and `hund_NOUN`."""
    spelled = vectors.policy.spelling(word)
    whole = re.compile(rf"(?<![^\W_]){re.escape(spelled)}(?![^\W_])")
    found = [key for key in vectors.index if spelled and spelled in key and whole.search(key)]
    return [vectors.words[vectors.index[key]] for key in sorted(found, key=len)[:_SUGGESTIONS]]


def _hint(words: list[str]) -> str:
    spellings = ", ".join(map(repr, islice(dict.fromkeys(words), _SUGGESTIONS)))
    return f" Near spellings: {spellings}." if words else ""
