"""Sharing a pass out between threads."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ordrum.jit import Kernel
from ordrum.training.backend import Problem, State, Totals
from ordrum.training.cpu import likelihood, prior
from ordrum.training.cpu.batches import PIECES_IN_A_BATCH, BatchDrawer
from ordrum.training.cpu.inputs import InputRows
from ordrum.training.cpu.simd import zero_table
from ordrum.training.cpu.storage import Storage
from ordrum.training.cpu.update import Group
from ordrum.training.schedule import PASSES, Pass, sgd_rate
from ordrum.vectors.units import Matrix


class NumbaBackend:
    def __init__(self, problem: Problem, state: State) -> None:
        self._settings, self._layout = problem.settings, problem.layout
        self._text, self._storage = problem.text, Storage(state["theta"], self._layout.dim)
        self._table = self._storage.table
        self._inputs = InputRows.of(self._table, self._layout)
        self._drawer = BatchDrawer(problem)
        self._pool = ThreadPoolExecutor(self._settings.threads)
        vertices, weights = problem.edges.adjacency()
        self._vertices = vertices.astype(np.int32)
        if self._layout.subwords:
            rows = np.arange(len(vertices), dtype=np.int32)
            self._swept = zero_table(len(vertices), self._layout.dim)
        else:
            rows, self._swept = self._vertices, self._table
        self._graph = prior.Adjacency(
            rows,
            weights.indptr.astype(np.int64),
            rows[weights.indices],
            weights.data.astype(np.float32),
        )

    def train(self, part: Pass, progress: Callable[[int], object]) -> Totals:
        self._storage.pack()
        batches = self._batches(part.pieces)
        rate = sgd_rate(self._settings)
        rates = [rate * part.decay((index + 0.5) / len(batches)) for index in range(len(batches))]
        totals = []
        learnt = self._pool.map(self._learn, batches, repeat(part.key), rates)
        for pieces, result in zip(batches, learnt, strict=True):
            totals.append(result)
            progress(len(pieces))
        if part.shrinks and self._settings.lambda0:
            factor = 1 / (1 + rate * part.decay(1) * self._settings.lambda0)
            self._over(len(self._table), prior.shrink, self._table, factor)
        if len(self._vertices) and self._settings.lambda1:
            self._sweep(rate * part.decay() * self._settings.lambda1 / PASSES)
        return Totals.summed(totals)

    def measure(self, pieces: NDArray[np.int64]) -> Totals:
        self._storage.pack()
        return Totals.summed(
            self._pool.map(self._learn, self._batches(pieces), repeat(0), repeat(0.0))
        )

    def theta(self) -> Matrix:
        return self._storage.unpacked()

    def state(self) -> State:
        return {"theta": self.theta()}

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _batches(self, pieces: NDArray[np.int64]) -> list[NDArray[np.int64]]:
        """Each is of one slice, since its examples share negatives. The slices take turns."""
        threads, slices = self._settings.threads, self._text.slice_of(pieces)
        batches = []
        for number in np.unique(slices):
            own = np.flatnonzero(slices == number)
            count = min(len(own), -(-len(own) // (PIECES_IN_A_BATCH * threads)) * threads)
            batches += np.array_split(own, count)
        return [pieces[places] for places in sorted(batches, key=lambda places: places[0])]

    def _learn(self, pieces: NDArray[np.int64], key: int, rate: float) -> Totals:
        batch, dim = self._drawer.draw(pieces, key), self._layout.dim
        inputs = self._inputs.by_position(batch.words[:, 0], batch.window)
        outputs = self._table[self._layout.outputs :]
        rings, group = likelihood.Rings.of(dim, batch), Group.of(dim, self._settings.negatives)
        kernel = likelihood.cbow if self._settings.architecture == "cbow" else likelihood.skipgram
        examples = kernel(inputs, outputs, batch, rings, group, rate)
        return Totals(float(group.losses["row"].sum(dtype=np.float64)), examples, batch.kept)

    def _sweep(self, pull: float) -> None:
        count = len(self._vertices)
        copies = self._table, self._inputs, self._layout.inputs, self._vertices, self._swept
        if self._layout.subwords:
            self._over(count, prior.compose, *copies)
        self._over(count, prior.sweep, self._swept, self._graph, pull)
        if self._layout.subwords:
            self._over(count, prior.decompose, *copies)

    def _over(self, count: int, kernel: Kernel, *arguments: Any) -> None:
        """Run a kernel whose last arguments are a range over all of `count`."""
        cuts = np.linspace(0, count, 4 * self._settings.threads + 1).astype(int).tolist()
        list(self._pool.map(lambda ends: kernel(*arguments, *ends), list(pairwise(cuts))))
