"""The synonym relation."""

from collections.abc import Iterable, Iterator

from ordrum.graphs.lexicons.lexicon import TOP_RATING, Entry
from ordrum.graphs.relations.relation import Link, Relation
from ordrum.registry import register


@register
class Synonym(Relation):
    """Links synonyms. The weight is 1 for the top rating between first senses, and else less."""

    name = "synonym"
    needs = "synonyms"

    def links(self, entries: Iterable[Entry]) -> Iterator[Link]:
        for entry in entries:
            if entry.word_class != "affix":
                for synonym, rating in entry.synonyms:
                    yield Link(entry.headword, synonym, rating / TOP_RATING * entry.weight(synonym))
