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
    words: tuple[str, str] | None
    """As a corpus spells them. None if an entry is no single token there, such as `ha kvar`."""
    rating: float
    split: Split
    written: tuple[str, str]


def split_of(a: str, b: str) -> Split:
    """Depends on the words alone, so a pair has one split in every task, order and policy."""
    key = "\t".join(sorted(word.lower().removesuffix("-") for word in (a, b)))
    return "test" if hashlib.sha256(key.encode()).digest()[0] % 2 else "dev"


def read_rated_pairs(files: Sequence[TableSource], policy: TextPolicy) -> list[RatedPair]:
    """Every row is an item, also where a set rates a pair twice."""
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
    """The pairs that no edge may join, of both splits, each with its words in order."""
    words = (pair.words for pair in read_rated_pairs(files, policy))
    return {(min(pair), max(pair)) for pair in words if pair}
