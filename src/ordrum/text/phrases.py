"""Finding given phrases in a row of word ids."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_NONE = -1


class Phrases:
    """A trie that all places of a text walk at once, a word at a time."""

    def __init__(self, phrases: Sequence[Sequence[int]]) -> None:
        nodes: dict[int, int] = {}
        ends = {}
        for number, phrase in enumerate(phrases):
            node = 0
            for word in phrase:
                node = nodes.setdefault(node << 32 | word, len(nodes) + 1)
            ends[node] = number
        # The last step matches nothing, so that a search always lands on one.
        steps = [*sorted(nodes.items()), (np.iinfo(np.int64).max, 0)]
        self._steps, self._targets = np.array(steps, np.int64).T.copy()
        self._ending = np.full(len(nodes) + 1, _NONE)
        self._ending[list(ends)] = list(ends.values())
        self._first_words = np.array([phrase[0] for phrase in phrases], np.int64)
        self.lengths = np.fromiter(map(len, phrases), np.intp)
        self.longest = int(self.lengths.max(initial=0))

    def find(self, ids: NDArray[np.integer]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The start and number of each phrase. Of two that overlap, the first wins, and then the
        longest."""
        found = np.full(len(ids), _NONE)
        places = np.flatnonzero(np.isin(ids, self._first_words))
        nodes = np.zeros(len(places), np.int64)
        for depth in range(self.longest):
            places = places[places + depth < len(ids)]
            steps = nodes[: len(places)] << 32 | ids[places + depth]
            at = np.searchsorted(self._steps, steps)
            goes_on = self._steps[at] == steps
            places, nodes = places[goes_on], self._targets[at[goes_on]]
            is_whole = self._ending[nodes] != _NONE
            found[places[is_whole]] = self._ending[nodes[is_whole]]
        starts, kept, free = np.flatnonzero(found != _NONE), [], 0
        for start, length in zip(
            starts.tolist(), self.lengths[found[starts]].tolist(), strict=True
        ):
            if start >= free:
                kept.append(start)
                free = start + length
        return np.array(kept, np.intp), found[kept]

    def replace(
        self,
        ids: NDArray[np.int32],
        starts: NDArray[np.intp],
        numbers: NDArray[np.intp],
        new_ids: NDArray[np.int32],
    ) -> NDArray[np.int32]:
        """The ids, with one of `new_ids` in the place of each phrase that `find` gave."""
        ids, stays = np.array(ids), np.ones(len(ids), bool)
        ids[starts] = new_ids[numbers]
        for depth in range(1, self.longest):
            stays[starts[self.lengths[numbers] > depth] + depth] = False
        return np.asarray(ids[stays])
