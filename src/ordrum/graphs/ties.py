"""Which test items the edges of some graphs give away."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import chain, combinations, count, starmap
from typing import TYPE_CHECKING, Self

import numpy as np

from ordrum.text.policy import TextPolicy

if TYPE_CHECKING:
    from ordrum.vectors.vectors import Vectors


class LeakageIndex:
    """The union of graphs in one vocabulary. Its methods take words as a test set spells them."""

    def __init__(self, pairs: Iterable[tuple[str, str]], policy: TextPolicy) -> None:
        written: dict[str, int] = defaultdict(count().__next__)
        places = np.fromiter(map(written.__getitem__, chain.from_iterable(pairs)), np.int32)
        self._rows: dict[str | None, int] = defaultdict(count().__next__)
        spelled = map(policy.spelling, written)
        ends = np.fromiter(map(self._rows.__getitem__, spelled), np.int64)[places].reshape(-1, 2)
        # Each edge both ways, as one number, so that a word's neighbours lie together.
        self._edges = np.sort(np.concatenate([ends, ends[:, ::-1]]) @ [1 << 32, 1])
        self._row = cache(lambda word: self._rows.get(policy.word(word)))
        self._near = cache(self._with_neighbours)

    @classmethod
    def of(cls, vectors: "Vectors") -> list[Self]:
        """Those of the edges that shaped the vectors, if any did."""
        ends = np.array(vectors.words, object)[vectors.edges.T]
        return [cls(zip(*ends, strict=True), vectors.policy)] if ends.size else []

    def touch(self, words: Iterable[str]) -> bool:
        """Whether any two of the words have an edge between them, or share a neighbour."""
        near = map(self._near, set(map(self._row, words)) - {None})
        return not all(starmap(set.isdisjoint, combinations(near, 2)))

    def _with_neighbours(self, row: int) -> set[int]:
        start, end = np.searchsorted(self._edges, [row << 32, row + 1 << 32])
        return {row, *(self._edges[start:end] - (row << 32)).tolist()}
