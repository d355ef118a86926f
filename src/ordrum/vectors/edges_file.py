"""The edges that shaped some vectors, in a file beside one whose format has no room for them.

Without them, scoring would count the test items that a graph gave away.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ordrum.files import edges_beside, open_text, write_text


def write_edges(beside: Path, words: Sequence[str], edges: NDArray[np.int64]) -> None:
    """Two words a row. Vectors without edges leave no file, not even an earlier one."""
    path = edges_beside(beside)
    if len(edges):
        write_text(path, "".join(f"{words[a]}\t{words[b]}\n" for a, b in edges.tolist()))
    else:
        path.unlink(missing_ok=True)


def read_edges(beside: Path, words: Sequence[str]) -> NDArray[np.int64]:
    """The two rows of each edge among these words."""
    path, edges = edges_beside(beside), []
    if path.is_file():
        rows = {word: row for row, word in enumerate(words)}
        with open_text(path) as lines:
            pairs = (line.rstrip("\n").partition("\t")[::2] for line in lines)
            edges = [(rows[a], rows[b]) for a, b in pairs if a in rows and b in rows]
    return np.array(edges, np.int64).reshape(-1, 2)
