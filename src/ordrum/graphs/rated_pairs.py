"""Word pairs that people have rated, and our split of them into dev and test."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ordrum.io.tables.columns import TableSource
from ordrum.io.tables.pairs import read_pair_table
from ordrum.text.policy import TextPolicy

Split = Literal["dev", "test"]


@dataclass(frozen=True, slots=True)
class RatedPair:
    """A row of a similarity test: two words and the rating that people gave them."""

    words: tuple[str, str] | None
    """The two words as a corpus spells them, or None if one is no single token (`ha kvar`)."""
    rating: float
    split: Split
    written: tuple[str, str]


def split_of(a: str, b: str) -> Split:
    """Assign a pair to dev or test by a hash of its words, alike in every task and order."""
    key = "\t".join(sorted(word.lower().removesuffix("-") for word in (a, b)))
    return "test" if hashlib.sha256(key.encode()).digest()[0] % 2 else "dev"


def read_rated_pairs(files: Sequence[TableSource], policy: TextPolicy) -> list[RatedPair]:
    """Read tables of rated pairs. Every row is an item, also where a pair is rated twice."""
    pairs = []
    for path in files:
        for row in read_pair_table(path, needs_number=True):
            assert row.number is not None
            # SuperSim writes a word that was a modifier in English as a compound's start: citron-.
            written = row.a.removesuffix("-"), row.b.removesuffix("-")
            a, b = map(policy.word, written)
            words = (a, b) if a and b else None
            pairs.append(RatedPair(words, row.number, split_of(row.a, row.b), written))
    return pairs


def joined_pairs(files: Sequence[TableSource], policy: TextPolicy) -> set[tuple[str, str]]:
    """Read the rated pairs that no edge may join, each with its words in sorted order."""
    words = (pair.words for pair in read_rated_pairs(files, policy))
    return {(min(pair), max(pair)) for pair in words if pair}
