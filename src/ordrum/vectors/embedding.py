"""Turning whole texts into rows, by weighting and summing their words' vectors."""

import logging
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import repeat
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ordrum.corpus.encoder import BREAK
from ordrum.corpus.tokens import MARKS, Texts, Tokens, text_batches, tokenise
from ordrum.errors import UserError, nearest
from ordrum.text.phrases import AFTER_STOP, Phrases
from ordrum.text.policy import JOINER, TextPolicy
from ordrum.vectors import queries
from ordrum.vectors.kernels import add_words, in_threads
from ordrum.vectors.matrix import Matrix, lengths_of, unit_rows

if TYPE_CHECKING:
    from ordrum.vectors.vectors import Vectors

logger = logging.getLogger(__name__)

POOLINGS = ("weighted", "mean")
RANK_SCALE, RAREST_RANK = 10, 100_000
BATCH_CHARACTERS = 1 << 26
_TOKENS_PER_BLOCK, _ROWS_PER_BLOCK = 1 << 17, 1 << 11
_UNSEEN, _SKIPPED = -1, -2
_LONGEST_NAME = 3
"""The most words that a token can have before it is taken for a text that was never split."""


def embed(vectors: "Vectors", texts: Iterable[Any], pooling: str) -> Matrix:
    if pooling not in POOLINGS:
        raise UserError(f"pooling: unknown value {pooling!r}. {nearest(pooling, POOLINGS)}")
    listed, done = _checked(texts), 0
    embedded = np.empty((len(listed), vectors.matrix.shape[1]), np.float32)
    for batch in text_batches(listed, BATCH_CHARACTERS):
        sums = embedded[done : done + len(batch)]
        with ThreadPoolExecutor(1) as pool:
            # The first touch of new memory is slow, and tokenising leaves the other cores idle.
            pool.submit(sums.fill, 0)
            tokens = tokenise(batch, policy_for_texts(vectors))
        if vectors.policy.phrases:
            tokens = _with_phrases(vectors, tokens)
        rows = rows_of(vectors, tokens)
        if tokens.has_lists:
            _refuse_unsplit(tokens, rows)
        _warn_if_unseen(vectors, tokens, rows)
        if pooling == "mean":
            sums /= np.maximum(_add_texts(vectors, tokens, rows, sums, is_weighted=False), 1)
        else:
            add_whitened(vectors, tokens, rows, sums)
            unit_rows(sums, sums)
        done += len(batch)
    return embedded


def policy_for_texts(vectors: "Vectors") -> TextPolicy:
    """Return the vectors' policy. If they have capitals, a token keeps its own to find its row."""
    return replace(vectors.policy, keep_case=not vectors.is_lower_case)


def rows_of(vectors: "Vectors", tokens: Tokens) -> NDArray[np.intp]:
    """Find each word's row in the vectors. An unseen word or a stop word gets one below 0."""
    rows = np.fromiter(map(vectors.rows.get, tokens.words, repeat(_UNSEEN)), np.intp)
    rows[:MARKS] = _SKIPPED
    places = np.flatnonzero(rows == _UNSEEN)
    others = list(map(tokens.words.__getitem__, places.tolist()))
    # Of a token that is spelled already, only a zero-width joiner can hide the row.
    are_spelled = _are_spelled(vectors, tokens)
    for place in [n for n, word in enumerate(others) if not (are_spelled and word.isprintable())]:
        if (row := queries.row_of(vectors, others[place])) is not None:
            rows[places[place]] = row
    if vectors.policy.stop_words:
        rows[places[list(map(vectors.policy.is_stop_word, others))]] = _SKIPPED
    return rows


def _are_spelled(vectors: "Vectors", tokens: Tokens) -> bool:
    """Tell whether the vectors' text policy has spelled both their words and the tokens."""
    return vectors.is_spelled and not tokens.has_lists


def add_whitened(vectors: "Vectors", tokens: Tokens, rows: NDArray[np.intp], sums: Matrix) -> None:
    """Fill zeros with each text's sum of weighted unit vectors, less what all words share."""
    totals = _add_texts(vectors, tokens, rows, sums, is_weighted=True)
    mean, whitening = vectors.whitening.current()
    for start in range(0, len(sums), _ROWS_PER_BLOCK):
        block = slice(start, start + _ROWS_PER_BLOCK)
        np.matmul(sums[block] - totals[block] * mean, whitening, sums[block])


def _add_texts(
    vectors: "Vectors", tokens: Tokens, rows: NDArray[np.intp], sums: Matrix, is_weighted: bool
) -> Matrix:
    """Add each text's unit vectors to its sum, and return a column with their total weights."""
    ngrams = vectors.text_ngrams if is_weighted else vectors.ngrams
    known, unseen = np.flatnonzero(rows >= 0), np.flatnonzero((rows == _UNSEEN) & bool(ngrams))
    composed = np.zeros((0, sums.shape[1]), np.float32)
    if ngrams and len(unseen):
        words = list(map(tokens.words.__getitem__, unseen.tolist()))
        is_spelled = _are_spelled(vectors, tokens)
        composed = ngrams.means(words if is_spelled else queries.for_ngrams(vectors, words))
    places, lengths = rows.copy(), np.zeros(len(rows), np.float32)
    places[unseen], lengths[unseen] = ~np.arange(len(unseen)), lengths_of(composed)

    def measure(block: slice) -> None:
        lengths[known[block]] = lengths_of(vectors.matrix[rows[known[block]]])

    in_threads(measure, len(known), _ROWS_PER_BLOCK)
    weights = (lengths > 0) * (_weights(vectors, rows) if is_weighted else np.float32(1))
    factors = np.column_stack([weights, weights / np.where(lengths > 0, lengths, 1)])
    table = places, factors, vectors.matrix, composed
    bounds, totals = tokens.bounds(), np.zeros(len(sums), np.float32)

    def add(texts: slice) -> None:
        counts, own = np.zeros(len(rows), np.int32), bounds[texts.start :]
        add_words(tokens.ids, own, table, is_weighted, counts, sums[texts], totals[texts])

    in_threads(add, len(sums), 1 + _TOKENS_PER_BLOCK * len(sums) // len(tokens.ids))
    return totals[:, None]


def _weights(vectors: "Vectors", rows: NDArray[np.intp]) -> Matrix:
    """Estimate each word's IDF from its rank, which every file of vectors keeps, unlike counts."""
    if vectors.is_alphabetical:
        return np.ones(len(rows), np.float32)
    ranks = np.where(rows < 0, RAREST_RANK, rows + 1 + len(vectors.policy.stop_words))
    return np.log1p(np.minimum(ranks, RAREST_RANK) / RANK_SCALE).astype(np.float32)


def _with_phrases(vectors: "Vectors", tokens: Tokens) -> Tokens:
    """Join the vectors' phrases in tokenised texts."""
    numbers: dict[str, int] = {}
    spellings = map(vectors.policy.spelling, tokens.words)
    spelled = np.array([numbers.setdefault(word, len(numbers)) for word in spellings], np.int32)
    parts = {name: name.split(JOINER) for name in vectors.index if JOINER in name}
    names = [name for name, words in parts.items() if all(word in numbers for word in words)]
    phrases = Phrases([[numbers[word] for word in parts[name]] for name in names])
    found = phrases.find(spelled[tokens.ids & ~AFTER_STOP] | tokens.ids & AFTER_STOP)
    # A phrase can also be given as one token, and both must count as the same word.
    places = {word: place for place, word in enumerate(tokens.words)}
    written = [vectors.words[vectors.token_rows[name]] for name in names]
    new_ids = [places.get(word, len(tokens.words) + n) for n, word in enumerate(written)]
    ids = phrases.replace(tokens.ids, *found, np.array(new_ids, np.int32))
    return tokens._replace(words=tokens.words + written, ids=ids)


def _checked(texts: Iterable[Any]) -> Texts:
    """List the texts, each as a string or a list of tokens, and refuse anything else."""
    queries.refuse_table(texts, "texts")
    if isinstance(texts, str | bytes) or not isinstance(texts, Iterable):
        raise UserError("Give a list of texts, or one column of a table.")
    return [text if isinstance(text, str) else _token_list(n, text) for n, text in enumerate(texts)]


def _token_list(number: int, text: Any) -> list[str]:
    words = list(text) if isinstance(text, Iterable) and not isinstance(text, Mapping) else [text]
    if not all(map(isinstance, words, repeat(str))):
        raise UserError(f"Text {number} is {text!r:.80}. Give a string or a list of tokens.")
    return words


def _refuse_unsplit(tokens: Tokens, rows: NDArray[np.intp]) -> None:
    """Refuse lists of whole texts. A token may be a name, unless no text has a second token."""
    words, sizes = tokens.words, np.diff(tokens.bounds()) - 1
    unseen = np.bincount(tokens.ids, minlength=len(words)) * (rows == _UNSEEN)
    are_single = sizes.max() == 1
    most = 1 if are_single else _LONGEST_NAME
    unsplit = [n for n, word in enumerate(words) if " " in word and len(word.split()) > most]
    if unseen[unsplit].sum() > (0 if are_single else len(sizes) / 2):
        word = words[max(unsplit, key=unseen.__getitem__)]
        raise UserError(
            f"An inner list is one text's tokens, but {word!r:.80} is no token. "
            'Give each text as a string: `frame["text"]`, not `frame[["text"]].values`.'
        )


def _warn_if_unseen(vectors: "Vectors", tokens: Tokens, rows: NDArray[np.intp]) -> None:
    """Warn if most tokens are not among the words."""
    unseen = tokens.ids[(rows == _UNSEEN).take(tokens.ids)]
    if 2 * len(unseen) > (total := np.count_nonzero(tokens.ids != BREAK)):
        word = tokens.words[np.bincount(unseen).argmax()]
        logger.warning(
            f"{vectors.origin}: {len(unseen):,} of the texts' {total:,} tokens are not among the "
            f"words, such as {word!r}. A text with no known word or n-gram gets zeros."
            + queries.hint(queries.with_tags(vectors, word))
        )
