"""Making vectors smaller: fewer words, and fewer bits a number."""

from dataclasses import replace
from numbers import Integral
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from ordrum.errors import UserError
from ordrum.vectors.matrix import quantised
from ordrum.vectors.ngrams import PooledNgrams

if TYPE_CHECKING:
    from ordrum.vectors.vectors import Vectors

V = TypeVar("V", bound="Vectors")


def check_size(key: str, words: object) -> None:
    if not isinstance(words, Integral) or int(words) < 1:
        raise UserError(f"`{key}` is a number of words, not {words!r}.")


def first_words(vectors: V, count: int) -> V:
    """Keep the first words. Their pooled n-grams replace any table, which no word count shrinks."""
    words, matrix = vectors.words[:count], vectors.matrix[:count]
    kept_ends = (vectors.edges < count).sum(axis=1)
    cut = np.sort(vectors.edges[kept_ends == 1], axis=1)
    cut = cut[np.bincount(cut[:, 1])[cut[:, 1]] > 1]
    return replace(
        vectors,
        words=words,
        matrix=matrix,
        counts=None if vectors.counts is None else vectors.counts[:count],
        ngrams=vectors.ngrams and PooledNgrams.of(words, matrix),
        sides={name: side[:count] for name, side in vectors.sides.items()},
        edges=vectors.edges[kept_ends == 2],
        cut_edges=[*vectors.cut_edges, *np.array(vectors.words, object)[cut].tolist()],
    )


def most_frequent(vectors: V, words: int | None) -> V:
    """Keep the most frequent words, or all for None, and check that their numbers are finite."""
    if words is not None:
        check_size("words", words)
        if words < len(vectors) and vectors.is_alphabetical:
            raise UserError(
                f"{vectors.origin}: the words are in alphabetical order, so the most frequent "
                f"are not known. Sort them by falling frequency, or keep all {len(vectors)}."
            )
    kept = first_words(vectors, words or len(vectors))
    if not np.isfinite(kept.matrix).all():
        raise UserError(f"{vectors.origin}: a value is not finite.")
    return kept


def compacted(vectors: V, words: int | None) -> V:
    """Keep the most frequent words, round their rows to 8 bits a number, and drop the sides."""
    kept = most_frequent(vectors, words)
    return replace(kept, matrix=np.multiply(*quantised(kept.matrix)), sides={})
