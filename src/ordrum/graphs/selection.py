"""From links to the edges that training may use, with a count of all that is left out."""

from array import array
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ordrum.graphs.edge_list import Edge
from ordrum.relations.relation import Link, Spell, Vector

Pair = tuple[str, str]
Sides = tuple[Vector, Vector]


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
        return "; ".join(f"{cause}: {count:,}" for cause, count in causes.items() if count)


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
    outside = _OutsidePairs()
    for link in links:
        a, b = spell(link.a), spell(link.b)
        if a is None or b is None:
            left_out.not_one_word += 1
        elif a == b and (link.vectors is None or link.vectors[0] == link.vectors[1]):
            left_out.self_loops += 1
        elif link.weight == 0:
            left_out.zero_weights += 1
        elif a not in vocabulary or b not in vocabulary:
            outside.add(a, b)
        else:
            before = len(weights)
            for edge in _edges(a, b, [link.vectors] if link.vectors else ties):
                weights[edge] = max(link.weight, weights.get(edge, 0.0))
            left_out.duplicates += len(weights) == before
    leaks = [edge for edge in weights if ordered(edge.a, edge.b) in test_pairs]
    for edge in leaks:
        del weights[edge]
    left_out.test_pairs = len({ordered(edge.a, edge.b) for edge in leaks})
    left_out.test_pair_edges = len(leaks)
    left_out.pairs_outside_vocabulary = outside.count()
    left_out.words_outside_vocabulary = sum(word not in vocabulary for word in outside.ids)
    return weights, left_out


def _edges(a: str, b: str, ties: Sequence[Sides]) -> Iterator[Edge]:
    for a_vector, b_vector in ties:
        in_order = a <= b if a_vector == b_vector else a_vector == "word"
        yield Edge(a, a_vector, b, b_vector) if in_order else Edge(b, b_vector, a, a_vector)


class _OutsidePairs:
    """Counts distinct pairs at 8 bytes each, since a lexicon's paradigms hold millions."""

    def __init__(self) -> None:
        self.ids: dict[str, int] = {}
        self._codes = array("q")

    def add(self, a: str, b: str) -> None:
        i = self.ids.setdefault(a, len(self.ids))
        j = self.ids.setdefault(b, len(self.ids))
        self._codes.append(i << 32 | j if i < j else j << 32 | i)

    def count(self) -> int:
        codes = np.frombuffer(self._codes, np.int64)
        codes.sort()
        return int(np.count_nonzero(codes[1:] != codes[:-1])) + bool(len(codes))
