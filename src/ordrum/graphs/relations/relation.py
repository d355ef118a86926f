"""What a relation is, the links that it finds, and the base of those that a lexicon lists."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple

from ordrum.graphs.lexicons.lexicon import Entry
from ordrum.registry import RELATIONS, Extension
from ordrum.text.policy import TextPolicy

if TYPE_CHECKING:
    from ordrum.graphs.settings import GraphSettings

Side = Literal["word", "context"]
Tie = Literal["word-word", "word-context", "context-context"]
Spell = Callable[[str], str | None]
"""The token that a word becomes in the corpus, if it becomes exactly one."""


class Link(NamedTuple):
    """Two related words, not yet checked against a vocabulary."""

    a: str
    b: str
    weight: float = 1.0
    vectors: tuple[Side, Side] | None = None
    """Which vector of each word, where the source says so itself."""


class Relation(Extension):
    """A way to link the words of lexicons. Each is also a built-in graph of its name."""

    registry = RELATIONS
    needs: ClassVar[str]
    """The field of `Entry` that it reads."""
    ties: ClassVar[tuple[Tie, ...]] = ("word-word",)
    """Which vectors an edge joins, unless a graph says."""
    is_directed: ClassVar[bool] = False
    """Whether `word-context` ties only a link's first word to its second, and not both ways."""
    is_spelled: ClassVar[bool] = False
    """Whether its links already have the words as the text policy spells them."""
    reads_inflected: ClassVar[bool] = False
    """Whether it honours a graph's `match_inflected`."""

    def __init__(
        self, settings: "GraphSettings", policy: TextPolicy, counts: Mapping[str, int]
    ) -> None:
        self.settings, self.policy, self.counts = settings, policy, counts
        self.spell: Spell = cache(policy.word)

    @property
    def fields(self) -> tuple[str, ...]:
        """All the fields of `Entry` whose words shape its links."""
        return (self.needs, "forms") if self.settings.match_inflected else (self.needs,)

    def links(self, entries: Iterable[Entry]) -> Iterable[Link]:
        """In the lexicons' spelling. Words outside the vocabulary are dropped later."""
        raise NotImplementedError


class Listed(Relation):
    """Links each headword with the words of the field that it `needs`."""

    is_reversed: ClassVar[bool] = False
    """Whether a link ends at the headword."""

    def links(self, entries: Iterable[Entry]) -> Iterator[Link]:
        for entry in entries:
            for word in getattr(entry, self.needs):
                a, b = (word, entry.headword) if self.is_reversed else (entry.headword, word)
                yield Link(a, b, entry.weight(word))


class OneWay(Listed):
    ties = ("word-context",)
    is_directed = True
