"""A graph's edges inside one vocabulary, and the test items that they give away."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, combinations, count, repeat, starmap
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ordrum.errors import UserError
from ordrum.graphs.edges import Edges
from ordrum.io.files import finish_saving, open_text, read_json, replacing_together, write_json
from ordrum.text.policy import TextPolicy

if TYPE_CHECKING:
    from ordrum.graphs.relations.relation import Side
    from ordrum.vectors.vectors import Vectors


class Edge(NamedTuple):
    """Two tied vectors. A word vector comes before a context vector, else the lesser word first."""

    a: str
    a_vector: "Side"
    b: str
    b_vector: "Side"


@dataclass(frozen=True, repr=False)
class EdgeList:
    """What `Graph.within` selects: each edge with its weight."""

    columns: Sequence[Sequence[Any]]
    """One for each field of `Edge`, and then the weights."""
    statistics: dict[str, Any] = field(default_factory=dict)
    """Its sizes, what was left out and why, its hubs, and a sample of its edges."""

    @classmethod
    def of(cls, weights: Mapping[Edge, float], statistics: dict[str, Any]) -> Self:
        columns = list(zip(*weights, strict=True)) or [()] * len(Edge._fields)
        return cls([*columns, list(weights.values())], statistics)

    @property
    def weights(self) -> dict[Edge, float]:
        return dict(zip(map(Edge, *self.columns[:-1]), self.columns[-1], strict=True))

    @property
    def pairs(self) -> Iterator[tuple[str, str]]:
        """The two words of each edge."""
        return zip(self.columns[0], self.columns[2], strict=True)

    @property
    def lexicons(self) -> frozenset[str]:
        """What it came from, as in `Vectors.lexicons`."""
        return frozenset(self.statistics.get("lexicons", ()))

    @classmethod
    def load(cls, path: Path) -> Self:
        finish_saving(path)
        record = path.with_suffix(".json")
        statistics = read_json(record) if record.exists() else {}
        with open_text(path) as lines:
            header, text = lines.readline(), lines.read()
        cells = text.removesuffix("\n").replace("\n", "\t").split("\t") if text else []
        width = len(Edge._fields) + 1
        try:
            *columns, weights = (cells[place::width] for place in range(width))
            if not header or len(cells) % width:
                raise ValueError("A row lacks a cell.")
            return cls([*columns, list(map(float, weights))], statistics)
        except ValueError as error:
            raise UserError(f"{path}: the file is damaged. Delete it, and run again.") from error

    def save(self, path: str | PathLike[str]) -> None:
        """Write a table that `Graph.read` takes, and the statistics beside it as .json."""
        path = Path(path).expanduser()
        if path.suffix == ".json":
            raise UserError(f"{path}: that is the name of its statistics. Name the table .tsv.")
        with replacing_together(path) as scratch:
            with (scratch / path.name).open("w", encoding="utf-8", newline="\n") as table:
                print(*Edge._fields, "weight", sep="\t", file=table)
                table.writelines(map("{}\t{}\t{}\t{}\t{:.12g}\n".format, *self.columns))
            write_json(scratch / path.with_suffix(".json").name, self.statistics)

    def __repr__(self) -> str:
        return f"<EdgeList of {len(self.columns[0]):,} edges>"


def union(
    graphs: Mapping[str, EdgeList],
    rows: Mapping[str, int],
    words: int,
    strengths: Mapping[str, float],
) -> Edges:
    """The edges of all the graphs. One that several have counts once, at its greatest weight.

    `rows` has each word's place among `words` vectors. An edge with any other word is left out.
    """

    def vertices(names: Sequence[str], vectors: Sequence[str]) -> NDArray[np.int64]:
        """Negative for an unknown word."""
        found = np.fromiter(map(rows.get, names, repeat(-1 - words)), np.int64)
        return found + words * np.fromiter(map("context".__eq__, vectors), bool)

    ends, weights = [np.empty((2, 0), np.int64)], [np.empty(0)]
    for name, graph in graphs.items():
        a, a_vector, b, b_vector, weight = graph.columns
        ends.append(np.sort([vertices(a, a_vector), vertices(b, b_vector)], axis=0))
        weights.append(strengths.get(name, 1) * np.array(weight, np.float64))
    low, high = np.hstack(ends)
    known = low >= 0
    # In one order, whatever the graphs are called, so that sums are rounded alike.
    edges, places = np.unique(low[known] * 2 * words + high[known], return_inverse=True)
    greatest = np.zeros(len(edges))
    np.maximum.at(greatest, places, np.concatenate(weights)[known])
    return Edges(*np.divmod(edges, 2 * words), greatest)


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
