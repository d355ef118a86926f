from itertools import combinations

import numpy as np
from scipy.sparse.csgraph import shortest_path

from ordrum import Vectors
from ordrum.evaluate.task import LeakageIndex
from ordrum.text.policy import TextPolicy


def test_words_are_touched_when_at_most_two_edges_apart():
    words, random = list("abcdefghijklmnopqrstuvwxyz"), np.random.default_rng(1)
    edges, joined = random.integers(0, 26, (20, 2)).repeat(2, axis=0), np.zeros((26, 26))
    joined[*edges.T] = 1
    distances = shortest_path(joined, directed=False)
    [ties] = LeakageIndex.of(Vectors(words, np.eye(26), edges=edges))
    for rows in random.integers(0, 26, (500, 3)):
        expected = any(distances[a, b] <= 2 for a, b in combinations(set(rows), 2))
        assert ties.touch(["okänd", *(words[row].upper() for row in rows), "?"]) == expected


def test_a_graph_without_edges_touches_nothing():
    assert not LeakageIndex([], TextPolicy("sv", "words")).touch(["a", "b"])
