"""The synonym relation."""

from collections.abc import Iterable, Iterator

from ordrum.graphs.lexicons.lexicon import TOP_RATING, Entry
from ordrum.graphs.relations.relation import Link, Relation
from ordrum.registry import register


@register
class Synonym(Relation):
    """Each rated pair, with weight 1 at the top rating and between first senses."""

    name = "synonym"
    needs = "synonyms"

    def links(self, entries: Iterable[Entry]) -> Iterator[Link]:
        for entry in entries:
            if entry.word_class != "affix":
                for synonym, rating in entry.synonyms:
                    yield Link(entry.headword, synonym, rating / TOP_RATING * entry.weight(synonym))
