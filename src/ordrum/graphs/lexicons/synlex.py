"""Synlex: pairs of synonyms, rated by the public."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ordrum.errors import UserError
from ordrum.graphs.lexicons.lexicon import Entry, Lexicon, read_elements, read_rating
from ordrum.registry import register


@register
class Synlex(Lexicon):
    name = "synlex"
    language = "sv"
    file = "synpairs.xml"
    has = ("synonyms",)

    def entries(self, path: Path) -> Iterator[Entry]:
        return read_synlex(path)


def read_synlex(path: Path) -> Iterator[Entry]:
    """Read Synlex's XML into an entry for each word that stands first in a pair."""
    synonyms: dict[str, list[tuple[str, float]]] = defaultdict(list)
    for pair in read_elements(path, "syn", "Synlex"):
        word, synonym = (pair.findtext(tag, "").strip() for tag in ("w1", "w2"))
        if not (word and synonym):
            raise UserError(f"{path}, line {pair.sourceline}: the pair lacks a word.")
        synonyms[word].append((synonym, read_rating(pair, path)))
    for word, rated in synonyms.items():
        yield Entry(word, synonyms=tuple(rated))
