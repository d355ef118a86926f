"""Finding given phrases in a row of word ids."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

AFTER_STOP = 1 << 30
"""The flag that is added to the id of a token that has punctuation before it."""
_NONE = -1
_LAST_BIT = 62


class Phrases:
    """A trie that all places of a text walk at once, a word at a time.

    A phrase reaches across punctuation only where its own id has AFTER_STOP too.
    """

    def __init__(self, phrases: Sequence[Sequence[int]]) -> None:
        nodes: dict[int, int] = {}
        ends, stops = {}, defaultdict[int, int](int)
        for number, phrase in enumerate(phrases):
            node = allowed = 0
            for depth, word in enumerate(phrase):
                node = nodes.setdefault(node << 32 | word & ~AFTER_STOP, len(nodes) + 1)
                allowed |= (word >= AFTER_STOP) << min(depth, _LAST_BIT)
            ends[node] = number
            stops[node] |= allowed
        # The last step matches nothing, so that a search always lands on one.
        steps = [*sorted(nodes.items()), (np.iinfo(np.int64).max, 0)]
        self._steps, self._targets = np.array(steps, np.int64).T.copy()
        self._ending = np.full(len(nodes) + 1, _NONE)
        self._ending[list(ends)] = list(ends.values())
        self._forbidden = np.zeros(len(nodes) + 1, np.int64)
        """A bit for each word of the phrase that ends here, if no punctuation may precede it."""
        self._forbidden[list(stops)] = [~(allowed | 1) for allowed in stops.values()]
        self._first_words = np.array([phrase[0] for phrase in phrases], np.int64) & ~AFTER_STOP
        self.lengths = np.fromiter(map(len, phrases), np.intp)
        self.longest = int(self.lengths.max(initial=0))

    def find(self, ids: NDArray[np.integer]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Find each phrase's start and number. Where two overlap, the first wins, and then the
        longest."""
        found = np.full(len(ids), _NONE)
        words = ids & ~AFTER_STOP
        places = np.flatnonzero(np.isin(words, self._first_words))
        nodes, stops = np.zeros((2, len(places)), np.int64)
        for depth in range(self.longest):
            places = places[places + depth < len(ids)]
            steps = nodes[: len(places)] << 32 | words[places + depth]
            at = np.searchsorted(self._steps, steps)
            goes_on = self._steps[at] == steps
            places, nodes = places[goes_on], self._targets[at[goes_on]]
            stops = stops[: len(goes_on)][goes_on]
            stops[ids[places + depth] >= AFTER_STOP] |= 1 << min(depth, _LAST_BIT)
            is_whole = (self._ending[nodes] != _NONE) & (stops & self._forbidden[nodes] == 0)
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
        """Put one of `new_ids` in the place of each phrase that `find` gave, and drop
        AFTER_STOP."""
        ids, stays = ids & ~AFTER_STOP, np.ones(len(ids), bool)
        ids[starts] = new_ids[numbers]
        for depth in range(1, self.longest):
            stays[starts[self.lengths[numbers] > depth] + depth] = False
        return np.asarray(ids[stays])
