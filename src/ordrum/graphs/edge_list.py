"""Edges by word: selecting them from links, their statistics and file, and numbering them."""

import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from heapq import nsmallest
from itertools import chain, count, repeat
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast

import numpy as np
from numpy.typing import NDArray

from ordrum.errors import UserError
from ordrum.graphs.edges import Edges, Side
from ordrum.graphs.rated_pairs import Pair, ordered
from ordrum.io.files import finish_saving, open_text, read_json, replacing_together, write_json

if TYPE_CHECKING:
    from ordrum.graphs.relations.relation import Link, Spell

COLUMNS = ("a", "a_vector", "b", "b_vector", "weight")
HUBS = 10
NEIGHBOURS_SHOWN = 8
SAMPLE = 20

Sides = tuple[Side, Side]


@dataclass(frozen=True, repr=False)
class EdgeList:
    """A graph's weighted edges inside one vocabulary, by word, as the columns of a table.

    An edge ties the word or context vector of `a` to that of `b`. A word vector comes before a
    context vector, and otherwise the two words are in sorted order.
    """

    a: Sequence[str] = ()
    a_vector: Sequence[Side] = ()
    b: Sequence[str] = ()
    b_vector: Sequence[Side] = ()
    weight: Sequence[float] = ()
    statistics: dict[str, Any] = field(default_factory=dict)
    """The graph's sizes, what was left out and why, its hubs, and a sample of its edges."""

    @classmethod
    def of(cls, edges: Iterable[tuple[str, Side, str, Side, float]]) -> Self:
        """Make an edge list from tuples that have a value for each of its columns."""
        columns: list[Any] = list(map(list, zip(*edges, strict=True)))
        return cls(*columns)

    @property
    def columns(self) -> list[Sequence[Any]]:
        return [self.a, self.a_vector, self.b, self.b_vector, self.weight]

    @property
    def pairs(self) -> Iterator[Pair]:
        """The two words of each edge."""
        return zip(self.a, self.b, strict=True)

    @property
    def ends(self) -> Iterator[tuple[tuple[str, Side], ...]]:
        """The two vertices of each edge. A vertex is a word, and which of its vectors is meant."""
        firsts = zip(self.a, self.a_vector, strict=True)
        return zip(firsts, zip(self.b, self.b_vector, strict=True), strict=True)

    @property
    def lexicons(self) -> frozenset[str]:
        """The lexicon fields that the edges came from, such as `saol.forms`."""
        return frozenset(self.statistics.get("lexicons", ()))

    @classmethod
    def load(cls, path: Path) -> Self:
        finish_saving(path)
        record = path.with_suffix(".json")
        statistics = read_json(record) if record.exists() else {}
        with open_text(path) as lines:
            header, text = lines.readline(), lines.read()
        cells = text.removesuffix("\n").replace("\n", "\t").split("\t") if text else []
        width = len(COLUMNS)
        a, a_vector, b, b_vector, weight = (cast(Any, cells[at::width]) for at in range(width))
        try:
            if not header or len(cells) % width:
                raise ValueError("A row lacks a cell.")
            return cls(a, a_vector, b, b_vector, list(map(float, weight)), statistics)
        except ValueError as error:
            raise UserError(f"{path}: the file is damaged. Delete it, and run again.") from error

    def save(self, path: str | PathLike[str]) -> None:
        """Write the edges as a table that `Graph.read` takes, and the statistics as .json."""
        path = Path(path).expanduser()
        if path.suffix == ".json":
            raise UserError(f"{path}: that is the name of its statistics. Name the table .tsv.")
        with replacing_together(path) as scratch:
            with (scratch / path.name).open("w", encoding="utf-8", newline="\n") as table:
                print(*COLUMNS, sep="\t", file=table)
                table.writelines(map("{}\t{}\t{}\t{}\t{:.12g}\n".format, *self.columns))
            write_json(scratch / path.with_suffix(".json").name, self.statistics)

    def __repr__(self) -> str:
        return f"<EdgeList of {len(self.a):,} edges>"


@dataclass
class LeftOut:
    """Counts of the links that gave no edge, by cause."""

    not_one_word: int = 0
    """The number of links with a phrase, or with a word that the text policy drops."""
    self_loops: int = 0
    zero_weights: int = 0
    duplicates: int = 0
    """The number of links inside the vocabulary that repeat earlier ones."""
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


def select_edges(
    links: Iterable["Link"],
    spell: "Spell",
    ties: Sequence[Sides],
    vocabulary: Collection[str],
    test_pairs: Collection[Pair],
) -> tuple[EdgeList, LeftOut]:
    """Turn links into sorted edges inside a vocabulary, and count what is left out.

    An edge gets the largest weight that a link gives it. The words of `test_pairs` are `ordered`.
    """
    weights: dict[tuple[str, Side, str, Side], float] = {}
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
            for first, second in [vectors] if vectors else ties:
                in_order = one <= other if first == second else first == "word"
                edge = (one, first, other, second) if in_order else (other, second, one, first)
                if weight > weights.get(edge, 0):
                    weights[edge] = weight
            left_out.duplicates += len(weights) == before
    leaks = [edge for edge in weights if ordered(edge[0], edge[2]) in test_pairs]
    for edge in leaks:
        del weights[edge]
    left_out.test_pairs = len({ordered(edge[0], edge[2]) for edge in leaks})
    left_out.test_pair_edges = len(leaks)
    words, left_out.pairs_outside_vocabulary = _distinct(outside)
    left_out.words_outside_vocabulary = len(words) - sum(map(words.__contains__, vocabulary))
    return EdgeList.of((*edge, weights[edge]) for edge in sorted(weights)), left_out


def _distinct(ends: Sequence[str]) -> tuple[Collection[str], int]:
    """Find the distinct words and count the distinct pairs, given each pair's two words in turn.

    A lexicon's paradigms hold millions of pairs, so they are counted as numbers.
    """
    ids: dict[str, int] = defaultdict(count().__next__)
    a, b = np.fromiter(map(ids.__getitem__, ends), np.int64).reshape(-1, 2).T
    codes = np.sort(np.minimum(a, b) << 32 | np.maximum(a, b))
    return ids, int(np.count_nonzero(np.diff(codes, prepend=-1)))


def graph_statistics(edges: EdgeList, left_out: LeftOut) -> dict[str, Any]:
    """Summarise a graph for the report: its sizes, what was left out, its hubs and a sample.

    A vertex is a vector, so a word can be two. A hub's degree is the words that it joins.
    """
    neighbours = defaultdict(set)
    for a, b in edges.pairs:
        neighbours[a].add(b)
        neighbours[b].add(a)
    hubs = nsmallest(HUBS, neighbours, key=lambda word: (-len(neighbours[word]), word))
    draw = random.Random(0)
    return {
        "vertices": len(set(chain.from_iterable(edges.ends))),
        "edges": len(edges.a),
        "words": len(neighbours),
        "pairs": sum(len(near) + (word in near) for word, near in neighbours.items()) // 2,
        "left_out": asdict(left_out),
        "hubs": [
            {
                "word": word,
                "degree": len(neighbours[word]),
                "neighbours": _sample(draw, sorted(neighbours[word]), NEIGHBOURS_SHOWN),
            }
            for word in hubs
        ],
        "sample": [
            {name: column[place] for name, column in zip(COLUMNS, edges.columns, strict=True)}
            for place in _sample(draw, range(len(edges.a)), SAMPLE)
        ],
    }


def _sample(draw: random.Random, items: Sequence[Any], size: int) -> list[Any]:
    return sorted(draw.sample(items, min(size, len(items))))


def union(
    graphs: Mapping[str, EdgeList],
    rows: Mapping[str, int],
    words: int,
    strengths: Mapping[str, float],
) -> Edges:
    """Merge edge lists into edges by row. A repeated edge counts once, at its greatest weight.

    `rows` has each word's place among `words` vectors. An edge with any other word is left out.
    """

    def vertices(names: Sequence[str], vectors: Sequence[str]) -> NDArray[np.int64]:
        """Number the vertices as `Edges` does. An unknown word's number is negative."""
        found = np.fromiter(map(rows.get, names, repeat(-1 - words)), np.int64)
        return found + words * np.fromiter(map("context".__eq__, vectors), bool)

    ends, weights = [np.empty((2, 0), np.int64)], [np.empty(0)]
    for name, graph in graphs.items():
        a, b = vertices(graph.a, graph.a_vector), vertices(graph.b, graph.b_vector)
        ends.append(np.sort([a, b], axis=0))
        weights.append(strengths.get(name, 1) * np.array(graph.weight, np.float64))
    low, high = np.hstack(ends)
    known = low >= 0
    # In one order, whatever the graphs are called, so that sums are rounded alike.
    edges, places = np.unique(low[known] * 2 * words + high[known], return_inverse=True)
    greatest = np.zeros(len(edges))
    np.maximum.at(greatest, places, np.concatenate(weights)[known])
    return Edges(*np.divmod(edges, 2 * words), greatest)
