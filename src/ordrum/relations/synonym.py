"""The synonym relation."""

from collections.abc import Iterable, Iterator

from ordrum.lexicons.lexicon import Entry
from ordrum.registry import register
from ordrum.relations.relation import Link, Relation

TOP_RATING = 5


@register
class Synonym(Relation):
    """Each rated pair, with weight 1 at the top rating."""

    name = "synonym"
    needs = "synonyms"

    def links(self, entries: Iterable[Entry]) -> Iterator[Link]:
        for entry in entries:
            if entry.word_class != "affix":
                for synonym, rating in entry.synonyms:
                    yield Link(entry.headword, synonym, rating / TOP_RATING)
