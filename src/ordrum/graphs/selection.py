"""From links to the edges that training may use, with the counts that the report shows."""

import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from heapq import nsmallest
from itertools import count
from typing import Any

import numpy as np

from ordrum.graphs.edge_list import Edge
from ordrum.graphs.relations.relation import Link, Side, Spell

Pair = tuple[str, str]
Sides = tuple[Side, Side]


@dataclass
class LeftOut:
    not_one_word: int = 0
    """Links with a phrase, or with nothing that the text policy keeps."""
    self_loops: int = 0
    zero_weights: int = 0
    duplicates: int = 0
    """Links inside the vocabulary that repeat earlier ones."""
    pairs_outside_vocabulary: int = 0
    words_outside_vocabulary: int = 0
    test_pairs: int = 0
    test_pair_edges: int = 0

    def causes(self) -> str:
        causes = {
            "pairs with a word that the vocabulary lacks": self.pairs_outside_vocabulary,
            "pairs that are not two single words": self.not_one_word,
            "self-loops": self.self_loops,
            "weights of 0": self.zero_weights,
            "repeated pairs": self.duplicates,
            "test pairs": self.test_pairs,
        }
        return "; ".join(f"{cause}: {number:,}" for cause, number in causes.items() if number)


def ordered(a: str, b: str) -> Pair:
    return (a, b) if a <= b else (b, a)


def select_edges(
    links: Iterable[Link],
    spell: Spell,
    ties: Sequence[Sides],
    vocabulary: Collection[str],
    test_pairs: Collection[Pair],
) -> tuple[dict[Edge, float], LeftOut]:
    """Each edge with the largest weight that a link gives it. `test_pairs` are `ordered`."""
    weights: dict[Edge, float] = {}
    left_out = LeftOut()
    outside: list[str] = []
    for a, b, weight, vectors in links:
        one, other = spell(a), spell(b)
        if one is None or other is None:
            left_out.not_one_word += 1
        elif one == other and (vectors is None or vectors[0] == vectors[1]):
            left_out.self_loops += 1
        elif weight == 0:
            left_out.zero_weights += 1
        elif one not in vocabulary or other not in vocabulary:
            outside += one, other
        else:
            before = len(weights)
            for sides in [vectors] if vectors else ties:
                edge = _edge(one, other, *sides)
                if weight > weights.get(edge, 0):
                    weights[edge] = weight
            left_out.duplicates += len(weights) == before
    leaks = [edge for edge in weights if ordered(edge.a, edge.b) in test_pairs]
    for edge in leaks:
        del weights[edge]
    left_out.test_pairs = len({ordered(edge.a, edge.b) for edge in leaks})
    left_out.test_pair_edges = len(leaks)
    words, left_out.pairs_outside_vocabulary = _distinct(outside)
    left_out.words_outside_vocabulary = len(words) - sum(map(words.__contains__, vocabulary))
    return weights, left_out


def _edge(a: str, b: str, a_vector: Side, b_vector: Side) -> Edge:
    in_order = a <= b if a_vector == b_vector else a_vector == "word"
    return Edge(a, a_vector, b, b_vector) if in_order else Edge(b, b_vector, a, a_vector)


def _distinct(ends: Sequence[str]) -> tuple[Collection[str], int]:
    """The words and the number of pairs, from the two words of each in turn.

    A lexicon's paradigms hold millions of pairs, so they are counted as numbers.
    """
    ids: dict[str, int] = defaultdict(count().__next__)
    a, b = np.fromiter(map(ids.__getitem__, ends), np.int64).reshape(-1, 2).T
    codes = np.sort(np.minimum(a, b) << 32 | np.maximum(a, b))
    return ids, int(np.count_nonzero(np.diff(codes, prepend=-1)))


HUBS = 10
NEIGHBOURS_SHOWN = 8
SAMPLE = 20


def graph_statistics(weights: Mapping[Edge, float], left_out: LeftOut) -> dict[str, Any]:
    """A vertex is a vector, so a word can be two. A hub's degree is the words that it joins."""
    edges = sorted(weights)
    neighbours = defaultdict(set)
    for a, _, b, _ in edges:
        neighbours[a].add(b)
        neighbours[b].add(a)
    hubs = nsmallest(HUBS, neighbours, key=lambda word: (-len(neighbours[word]), word))
    draw = random.Random(0)
    return {
        "vertices": len({vertex for edge in edges for vertex in (edge[:2], edge[2:])}),
        "edges": len(edges),
        "words": len(neighbours),
        "pairs": sum(len(near) + (word in near) for word, near in neighbours.items()) // 2,
        "left_out": asdict(left_out),
        "hubs": [
            {
                "word": word,
                "degree": len(neighbours[word]),
                "neighbours": _some(draw, sorted(neighbours[word]), NEIGHBOURS_SHOWN),
            }
            for word in hubs
        ],
        "sample": [
            {**edge._asdict(), "weight": weights[edge]} for edge in _some(draw, edges, SAMPLE)
        ],
    }


def _some(draw: random.Random, items: list[Any], count: int) -> list[Any]:
    return sorted(draw.sample(items, min(count, len(items))))
