"""Reading the edge lists that the graph stage wrote."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from ordrum.files import check_format, open_text
from ordrum.training.edges import Edges


def read_edges(
    files: Sequence[Path], words: Sequence[str], strengths: Mapping[str, float] | None = None
) -> Edges:
    """The union of the graphs. An edge that several have counts once, at its greatest weight."""
    ids = {word: index for index, word in enumerate(words)}
    sides = {"word": 0, "context": len(words)}
    weights: dict[tuple[int, int], float] = {}
    for file in files:
        check_format(file.with_suffix(".json"))
        strength = (strengths or {}).get(file.stem, 1)
        with open_text(file) as lines:
            next(lines)
            for line in lines:
                a, a_vector, b, b_vector, weight = line.split("\t")
                one, other = ids[a] + sides[a_vector], ids[b] + sides[b_vector]
                edge = (one, other) if one < other else (other, one)
                weights[edge] = max(strength * float(weight), weights.get(edge, 0))
    ends = np.array(list(weights), np.int64).reshape(-1, 2)
    return Edges(ends[:, 0], ends[:, 1], np.array(list(weights.values())))
