"""The numba back end, which trains with SGD on the CPU and shares each pass out among threads."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from itertools import pairwise, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ordrum.corpus.text import PIECE
from ordrum.jit import Kernel
from ordrum.training.native.backend import Problem, State, Totals
from ordrum.training.native.cpu import likelihood, prior
from ordrum.training.native.cpu.examples import GAP, draw_noise, draw_streams, most_positions
from ordrum.training.native.cpu.inputs import InputRows, factors_from
from ordrum.training.native.cpu.likelihood import STREAMS, KernelBatch
from ordrum.training.native.cpu.outputs import own_top
from ordrum.training.native.cpu.simd import (
    LineTable,
    as_table,
    has_feature,
    load,
    store,
    zero_table,
)
from ordrum.training.native.cpu.update import Group
from ordrum.training.native.slices import SlicedText
from ordrum.training.schedule import (
    PASSES,
    Pass,
    alias_table,
    as_thresholds,
    keep_within_slices,
    noise_probabilities,
    reaches,
    sgd_rate,
)
from ordrum.vectors.matrix import Matrix

PIECES_IN_A_BATCH = 128
MIN_HALVED_BYTES = 32_000_000
"""The size from which the parameters are kept as 16-bit floats during training."""


class Storage:
    """The parameter matrix as the kernels' table, which has 16-bit floats if the model is large.

    The table shares the matrix's memory, and is valid from `pack` until `unpacked`.
    """

    def __init__(self, matrix: Matrix, dim: int) -> None:
        self._matrix, self._is_halved = matrix, False
        # Only x86 names F16C, and can lack it.
        self._halves = has_feature("f16c", if_unnamed=True) and matrix.nbytes >= MIN_HALVED_BYTES
        self.table = as_table(matrix, dim, self._halves)
        # With the padding, since the two layouts overwrite each other's.
        self._wide, self._packed = as_table(matrix), as_table(matrix, halves=True)

    def pack(self) -> None:
        if self._halves and not self._is_halved:
            _copy(self._wide, self._packed, 0, len(self.table), 1)
            self._is_halved = True

    def unpacked(self) -> Matrix:
        if self._is_halved:
            _copy(self._packed, self._wide, len(self.table) - 1, -1, -1)
            self._is_halved = False
        return self._matrix


@Kernel
def _copy(source: LineTable, into: LineTable, start: int, stop: int, step: int) -> None:
    for row in range(start, stop, step):
        store(into, row, load(source, row))


class BatchDrawer:
    """Subsamples pieces of the text and draws their negatives or paths, for the CPU kernels."""

    def __init__(self, problem: Problem) -> None:
        self._text, self._settings = text, settings = problem.text, problem.settings
        self._ids = np.asarray(text.ids)
        self._boundaries = text.boundaries()
        keep = keep_within_slices(text, settings)
        # Rare words are always kept. They share the last threshold, so the rest stay in the cache.
        self._keep = as_thresholds(keep[: np.flatnonzero(keep < 1).max(initial=0) + 2])
        self._paths = problem.paths
        self._aliases = [
            alias_table(noise_probabilities(counts, settings)).view("<u8").ravel()
            for counts in text.counts_by_slice()
        ]
        # Windows that are open at once don't see each other's steps. Words that share a common
        # n-gram would then all make the same correction, and overshoot.
        has_streams = settings.architecture == "cbow" and not settings.ngram_lengths
        # Streams are there to share negatives, and paths can't be shared.
        self._streams = STREAMS if has_streams and self._paths is None else 1

    def draw(self, pieces: NDArray[np.int64], key: int) -> KernelBatch:
        """Draw a batch's examples and negatives from pieces that have one slice and one reach."""
        text, window = self._text, int(reaches(pieces, key, self._settings)[0])
        stretches, lasts = (
            np.searchsorted(self._boundaries, np.add.outer([0, 1], pieces) * PIECE, "right") - 1
        )
        most = most_positions(
            -(-len(pieces) // self._streams), (lasts - stretches).max() + 1, window
        )
        both = np.empty((2, most, self._streams), np.int32)
        length, kept = draw_streams(
            self._ids, self._boundaries, self._keep, pieces, stretches, window, key, *both
        )
        words, targets = both[:, :length]
        number = text.slice_of(pieces)[0]
        if self._paths is None:
            drawn = np.empty((min(length, kept) + 1, self._settings.negatives), np.int32)
            draw_noise(self._aliases[number], key + 1 + int(pieces[0]), drawn.ravel())
        else:
            drawn = self._paths.take(np.append(targets[targets != GAP], 0), axis=0)
        if isinstance(text, SlicedText):
            inputs, outputs = text.sides(self._settings)
            words = np.where(words == GAP, GAP, inputs.take(words))
            targets = np.where(targets == GAP, GAP, outputs.take(targets))
            drawn = outputs[text.first_rows[number] :].take(drawn)
        return KernelBatch(words, targets, drawn, window, self._settings.like_fasttext, kept)


class NumbaBackend:
    def __init__(self, problem: Problem, state: State) -> None:
        self._settings, self._layout = problem.settings, problem.layout
        self._text, self._storage = problem.text, Storage(state["theta"], self._layout.dim)
        self._table = self._storage.table
        factors = problem.rate_factors()
        # One 1 serves all the last rows, which spares the kernels' cache.
        self._factors = factors[: np.flatnonzero(factors != 1).max(initial=-1) + 2].copy()
        self._inputs = InputRows.of(self._table, self._factors, self._layout)
        self._drawer = BatchDrawer(problem)
        self._pool = ThreadPoolExecutor(self._settings.threads)
        vertices, weights = problem.edges.adjacency(factors)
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
        batches = self._batches(part.pieces, part.key)
        rate = sgd_rate(self._settings)
        rates = [rate * part.decay((index + 0.5) / len(batches)) for index in range(len(batches))]
        totals = []
        at_once = min(self._settings.threads, len(batches))
        learnt = self._pool.map(self._learn, batches, repeat(part.key), rates, repeat(at_once))
        for pieces, result in zip(batches, learnt, strict=True):
            totals.append(result)
            progress(len(pieces))
        if part.shrinks and self._settings.lambda0:
            pull = rate * part.decay(1) * self._settings.lambda0
            self._over(len(self._table), prior.shrink, self._table, self._factors, pull)
        if len(self._vertices) and self._settings.lambda1:
            self._sweep(rate * part.decay() * self._settings.lambda1 / PASSES)
        return Totals.summed(totals)

    def measure(self, pieces: NDArray[np.int64]) -> Totals:
        self._storage.pack()
        return Totals.summed(self._pool.map(self._learn, self._batches(pieces, 0)))

    def theta(self) -> Matrix:
        return self._storage.unpacked()

    def state(self) -> State:
        return {"theta": self.theta()}

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _batches(self, pieces: NDArray[np.int64], key: int) -> list[NDArray[np.int64]]:
        """Split pieces into batches, each with one slice's negatives and one width of window."""
        settings, threads = self._settings, self._settings.threads
        kinds = self._text.slice_of(pieces) * settings.window + reaches(pieces, key, settings)
        batches = []
        for kind in np.unique(kinds):
            own = np.flatnonzero(kinds == kind)
            count = min(len(own), -(-len(own) // (PIECES_IN_A_BATCH * threads)) * threads)
            batches += np.array_split(own, count)
        return [pieces[places] for places in sorted(batches, key=lambda places: places[0])]

    def _learn(
        self, pieces: NDArray[np.int64], key: int = 0, rate: float = 0.0, at_once: int = 1
    ) -> Totals:
        """Train on one batch, while `at_once` batches in all are being trained on."""
        batch, dim = self._drawer.draw(pieces, key), self._layout.dim
        inputs = self._inputs.by_position(batch.words, batch.window)
        outputs = self._table[self._layout.outputs :]
        factors = factors_from(self._factors, self._layout.outputs)
        rings, group = likelihood.Rings.of(dim, batch), Group.of(dim, batch.drawn.shape[1], factors)
        kernel = likelihood.cbow if self._settings.architecture == "cbow" else likelihood.skipgram
        with own_top(outputs, 1 / at_once) if self._settings.has_tree else nullcontext() as top:
            examples = kernel(inputs, outputs, top, batch, rings, group, rate)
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
        """Run a kernel on all threads, each call with a part of `range(count)` as its range."""
        cuts = np.linspace(0, count, 4 * self._settings.threads + 1).astype(int).tolist()
        list(self._pool.map(lambda ends: kernel(*arguments, *ends), list(pairwise(cuts))))
