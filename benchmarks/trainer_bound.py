"""What this machine's arithmetic and memory allow, beside what the kernel takes, on one thread.

Arithmetic: an example's three products with each output row, at the measured rate of
multiply-adds. Memory: reading and writing the rows that a real batch names, and nothing else.
A perfect kernel would overlap the two, so the larger is the bound.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ordrum import Corpus
from ordrum.graphs.edges import Edges
from ordrum.jit import Kernel
from ordrum.training.native.backend import Problem
from ordrum.training.native.cpu.backend import PIECES_IN_A_BATCH, BatchDrawer, NumbaBackend, Storage
from ordrum.training.native.cpu.examples import GAP
from ordrum.training.native.cpu.simd import LineTable, load, prefetch, store, zero_table
from ordrum.training.native.parameters import ThetaLayout, initial_theta
from ordrum.training.schedule import Pass
from ordrum.training.settings import Settings

ROWS = {
    "cbow": Settings(),
    "cbow-300": Settings(dim=300),
    "skipgram": Settings(architecture="skipgram"),
    "subwords": Settings(dim=200, window=8, subsample=1e-4, subwords=(4, 6)),
}
REPEATS = 15
CHAINS = 128
"""Floats that are multiplied side by side: enough to fill the pipelines, and fit in registers."""
MULTIPLY_ADDS = 10**9


@Kernel
def multiply_and_add(table: LineTable) -> None:
    row = load(table, 0)
    for _ in range(MULTIPLY_ADDS // CHAINS):
        row = row * 0.999 + 0.001
    store(table, 0, row)


@Kernel
def touch(table: LineTable, rows: NDArray[np.int64]) -> None:
    for index in range(len(rows) - 8):
        prefetch(table, rows[index + 8])
        store(table, rows[index], load(table, rows[index]) * 1.0001)


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def rows_met(problem: Problem, drawer: BatchDrawer, pieces: NDArray[np.int64]) -> tuple:
    batch, layout = drawer.draw(pieces, key=1), problem.layout
    words = batch.targets[batch.targets != GAP]
    rows = [words + layout.inputs, words + layout.outputs, batch.drawn.ravel() + layout.outputs]
    if layout.subwords:
        rows.append(layout.subwords.incidence()[words].indices + layout.ngrams)
    return len(words), np.random.default_rng(0).permutation(np.concatenate(rows, dtype=np.int64))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with ids.npy")
    text = Corpus.load(parser.parse_args().corpus)
    order = np.random.default_rng(0).permutation(text.pieces)
    arithmetic = partial(multiply_and_add, zero_table(1, CHAINS))
    print("ns for a token kept\tarithmetic\tmemory\tkernel")
    for name, settings in ROWS.items():
        problem = Problem(text, Edges.none(), settings, ThetaLayout.of(text, settings))
        theta = initial_theta(problem.layout, seed=1)
        backend, drawer = NumbaBackend(problem, {"theta": theta}), BatchDrawer(problem)
        storage = Storage(initial_theta(problem.layout, seed=1), settings.dim)
        storage.pack()
        table = storage.table
        examples = 1 if settings.architecture == "cbow" else 2 * settings.window
        needed = examples * 3 * (1 + settings.negatives) * settings.dim
        times = []
        for one, other in order[: REPEATS * 2 * PIECES_IN_A_BATCH].reshape(REPEATS, 2, -1):
            kept, rows = rows_met(problem, drawer, one)
            train = partial(backend.train, Pass(0, other, 1, 1000), lambda _: None)
            times.append(
                [
                    seconds(arithmetic) / MULTIPLY_ADDS * needed,
                    seconds(partial(touch, table, rows)) / kept,
                    seconds(train) / rows_met(problem, drawer, other)[0],
                ]
            )
        print(name, *np.round(np.median(times, axis=0) * 1e9).astype(int), sep="\t", flush=True)


if __name__ == "__main__":
    main()
