"""Retrofitting (Faruqui et al. 2015): the graph applied after training."""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from ordrum.corpus.store import read_vocabulary
from ordrum.cost import own_peak_bytes
from ordrum.files import read_json, sha256, write_json
from ordrum.training.edge_files import read_edges
from ordrum.training.edges import Edges
from ordrum.training.model import Matrix, Model
from ordrum.training.outputs import write_model
from ordrum.vectors.read import read_vectors


@dataclass(frozen=True)
class Retrofitting:
    model: str
    pull: float
    iterations: int
    strengths: dict[str, float]


def retrofit(vectors: Matrix, edges: Edges, pull: float, iterations: int) -> Matrix:
    """Set each word to (its unit vector + pull * the weighted mean of its neighbours) / (1 + pull).

    A word has one vector here, so an edge joins two words whichever of their vectors it names.
    """
    words = len(vectors)
    a, b = edges.a % words, edges.b % words
    ends = np.concatenate([a, b]), np.concatenate([b, a])
    weights = sparse.csr_array((np.tile(edges.weight * (a != b), 2), ends), shape=(words, words))
    degrees = weights.sum(axis=1)
    tied = np.flatnonzero(degrees)
    means = sparse.diags_array(1 / degrees[tied]) @ weights[tied][:, tied]
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    result: Matrix = (vectors / np.where(lengths > 0, lengths, 1)).astype(np.float32, copy=False)
    start, moved = result[tied], result[tied]
    for _ in range(iterations):
        moved[:] = start / (1 + pull) + means.astype(np.float32) @ moved * (pull / (1 + pull))
    result[tied] = moved
    return result


def retrofit_model(
    vocabulary: Path, base: Path, graphs: Sequence[Path], settings: Retrofitting, vectors: Path
) -> None:
    """`base` is the .vec of a trained model, with its record beside it."""
    started = time.perf_counter()
    words = list(read_vocabulary(vocabulary))
    record = read_json(base.with_suffix(".json"))
    edges = read_edges(graphs, words, settings.strengths)
    fitted = retrofit(read_vectors(base).matrix, edges, settings.pull, settings.iterations)
    write_model(vectors, words, Model(fitted, None, []), fitted, threads=1)
    record["settings"]["retrofit"] = asdict(settings)
    record["inputs"] |= {f"graphs/{graph.name}": sha256(graph) for graph in graphs}
    measured = {"seconds": time.perf_counter() - started, "peak_memory_mb": own_peak_bytes() / 1e6}
    write_json(vectors.with_suffix(".json"), record | measured | {"epochs": []})
