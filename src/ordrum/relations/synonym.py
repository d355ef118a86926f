"""The synonym relation."""

from collections.abc import Iterable, Iterator

from ordrum.lexicons.entry import Entry
from ordrum.relations.relation import Link

TOP_RATING = 5


def synonym_links(entries: Iterable[Entry]) -> Iterator[Link]:
    """Each rated pair, with weight 1 at the top rating."""
    for entry in entries:
        if entry.word_class != "affix":
            for synonym, rating in entry.synonyms:
                yield Link(entry.headword, synonym, rating / TOP_RATING)
