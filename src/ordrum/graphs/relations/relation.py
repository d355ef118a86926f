"""The base classes of relations, and `Link`, the word pair that a relation yields."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple

from ordrum.graphs.edges import Side
from ordrum.graphs.lexicons.lexicon import Entry
from ordrum.registry import RELATIONS, Extension
from ordrum.text.policy import TextPolicy

if TYPE_CHECKING:
    from ordrum.graphs.settings import GraphSettings

Tie = Literal["word-word", "word-context", "context-context"]
Spell = Callable[[str], str | None]
"""A function from a word to its token in the corpus, or None if it is not exactly one token."""


class Link(NamedTuple):
    """Two related words and the weight of their edge."""

    a: str
    b: str
    weight: float = 1.0
    vectors: tuple[Side, Side] | None = None
    """Which vector of each word is joined, `word` or `context`. None leaves it to the graph."""


class Relation(Extension):
    """A way to link the words of lexicons. Each is also a built-in graph of its name."""

    registry = RELATIONS
    needs: ClassVar[str]
    """The field of `Entry` that the relation reads."""
    ties: ClassVar[tuple[Tie, ...]] = ("word-word",)
    """Which vectors an edge joins, unless the graph sets `ties`."""
    is_directed: ClassVar[bool] = False
    """Whether `word-context` ties only a link's first word to its second, and not both ways."""
    is_spelled: ClassVar[bool] = False
    """Whether the relation's links already have the words as the text policy spells them."""
    reads_inflected: ClassVar[bool] = False
    """Whether the relation honours a graph's `match_inflected`."""

    def __init__(
        self, settings: "GraphSettings", policy: TextPolicy, counts: Mapping[str, int]
    ) -> None:
        self.settings, self.policy, self.counts = settings, policy, counts
        self.spell: Spell = cache(policy.word)

    @property
    def fields(self) -> tuple[str, ...]:
        """All the fields of `Entry` whose words shape the relation's links."""
        return (self.needs, "forms") if self.settings.match_inflected else (self.needs,)

    def links(self, entries: Iterable[Entry]) -> Iterable[Link]:
        """Yield the related pairs, as the lexicons spell them. Unknown words are dropped later."""
        raise NotImplementedError


class Listed(Relation):
    """A relation that links each headword to the words in one field of its entry."""

    is_reversed: ClassVar[bool] = False
    """Whether a link goes from the listed word to the headword, and not the other way."""

    def links(self, entries: Iterable[Entry]) -> Iterator[Link]:
        for entry in entries:
            for word in getattr(entry, self.needs):
                a, b = (word, entry.headword) if self.is_reversed else (entry.headword, word)
                yield Link(a, b, entry.weight(word))


class OneWay(Listed):
    """A directed relation, which ties the first word's vector to the second's context vector."""

    ties = ("word-context",)
    is_directed = True
