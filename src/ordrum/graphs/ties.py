"""Which test items the edges of some graphs give away."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import combinations
from typing import TYPE_CHECKING, Self

from ordrum.text.policy import TextPolicy, fold

if TYPE_CHECKING:
    from ordrum.vectors.vectors import Vectors


class Ties:
    """The union of graphs in one vocabulary. Its methods take words as a test set spells them."""

    def __init__(self, pairs: Iterable[tuple[str, str]], policy: TextPolicy) -> None:
        self._spell = cache(policy.word)
        self._near: dict[str | None, set[str]] = defaultdict(set)
        for pair in pairs:
            a, b = map(fold, pair) if policy.ignores_case else pair
            self._near[a].update((a, b))
            self._near[b].update((a, b))

    @classmethod
    def of(cls, vectors: "Vectors") -> list[Self]:
        """Those of the edges that shaped the vectors, if any did."""
        pairs = [(vectors.words[a], vectors.words[b]) for a, b in vectors.edges.tolist()]
        return [cls(pairs, vectors.policy)] if pairs else []

    def touch(self, words: Iterable[str]) -> bool:
        """Whether any two of the words have an edge between them, or share a neighbour."""
        near = [self._near[word] for word in set(map(self._spell, words)) if word in self._near]
        return any(not one.isdisjoint(other) for one, other in combinations(near, 2))
