"""Word pairs that people have rated: which sets graphs must leave out, and the dev/test split."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from ordrum.graphs import multisimlex
from ordrum.io.tables.columns import TableSource, table_file
from ordrum.io.tables.pairs import PairRow, read_pair_table
from ordrum.text.languages import serves
from ordrum.text.policy import TextPolicy

Pair = tuple[str, str]
Split = Literal["dev", "test"]

RATED_PAIR_FILES: dict[str, Mapping[str, Sequence[str]]] = {
    "supersim": {
        "sv": [
            f"supersim-superlim-{rating}_{part}.tsv"
            for rating in ("similarity", "relatedness")
            for part in ("train", "test")
        ]
    },
    "wordsim": {"en": ["wordsim353.tsv"]},
    "multisimlex": {language: [multisimlex.FILE] for language in multisimlex.LANGUAGES},
}
"""The downloads that hold rated pairs, by task and language. A plug-in's task adds its own."""


@dataclass(frozen=True, slots=True)
class RatedPair:
    """A row of a similarity test: two words and the rating that people gave them."""

    words: Pair | None
    """The two words as a corpus spells them, or None if one is no single token (`ha kvar`)."""
    rating: float
    split: Split
    written: Pair


def rated_pair_downloads(language: str) -> list[str]:
    """List the downloaded test sets in a language, whose pairs no graph from lexicons may join."""
    return [
        name
        for downloads in RATED_PAIR_FILES.values()
        for offered, names in downloads.items()
        if serves(offered, language)
        for name in names
    ]


def ordered(a: str, b: str) -> Pair:
    return (a, b) if a <= b else (b, a)


def split_of(a: str, b: str) -> Split:
    """Assign a pair to dev or test by a hash of its words, alike in every task and order."""
    key = "\t".join(sorted(word.lower().removesuffix("-") for word in (a, b)))
    return "test" if hashlib.sha256(key.encode()).digest()[0] % 2 else "dev"


def rated_rows(file: TableSource, language: str) -> list[PairRow]:
    """Read a table of rated pairs as written. `language` chooses among those of Multi-SimLex."""
    path, own_keys = table_file(file)
    if path.name == multisimlex.FILE and own_keys is None:
        return multisimlex.read_multisimlex(path, language)
    return read_pair_table(file, needs_number=True)


def read_rated_pairs(files: Sequence[TableSource], policy: TextPolicy) -> list[RatedPair]:
    """Read tables of rated pairs. Every row is an item, also where a pair is rated twice."""
    pairs = []
    for path in files:
        for row in rated_rows(path, policy.language):
            assert row.number is not None
            # SuperSim writes a word that was a modifier in English as a compound's start: citron-.
            written = row.a.removesuffix("-"), row.b.removesuffix("-")
            a, b = map(policy.word, written)
            words = (a, b) if a and b else None
            pairs.append(RatedPair(words, row.number, split_of(row.a, row.b), written))
    return pairs


def joined_pairs(files: Sequence[TableSource], policy: TextPolicy) -> set[Pair]:
    """Read the rated pairs that no edge may join, each with its words in sorted order."""
    words = (pair.words for pair in read_rated_pairs(files, policy))
    return {ordered(*pair) for pair in words if pair}
