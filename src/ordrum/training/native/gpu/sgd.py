"""The Triton back end: the CPU trainer's SGD, with many programs of the kernel at once.

If all vertices moved at once, the ends of a strong edge would swap places and never meet. So they
move one colour at a time, and no edge joins two of a colour: that is still Gauss-Seidel.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from subprocess import CalledProcessError

import numpy as np
import torch
import triton
from numpy.typing import NDArray
from scipy import sparse
from torch import Tensor

from ordrum.errors import UserError
from ordrum.graphs.edges import Edges
from ordrum.jit import Kernel
from ordrum.training.native.backend import Problem, State
from ordrum.training.native.gpu.backend import DeviceBackend
from ordrum.training.native.gpu.draws import Chunk
from ordrum.training.native.gpu.kernel import learn
from ordrum.training.native.gpu.sparse import SparseRows
from ordrum.training.native.slices import SlicedText
from ordrum.training.schedule import PASSES, Pass, noise_probabilities, sgd_rate
from ordrum.training.settings import ring_shape

MAX_CONCURRENT = 16
"""How many GPU programs may hold one row at once, at USUAL_RATE. See benchmarks/staleness.py."""
USUAL_RATE = 0.025
NGRAM_ALLOWANCE = {"cbow": 3, "skipgram": 1}
"""How many times more concurrent steps an n-gram may take than a word. At 4, skip-gram diverges."""
_STRONGEST_PULL = 1e20
_SHORTEST_RUN = 8
"""The least text for one GPU program, in windows. Words at its ends are read and written twice."""
_RING_NUMBERS_PER_WARP = 2048
_WARPS_PER_MULTIPROCESSOR = 8
"""The warps that fit in a GPU multiprocessor's 65,536 registers, at up to 255 for a thread."""


def busiest_row(problem: Problem) -> float:
    """Estimate how many copies of the most used row one GPU program holds at a time."""
    settings, text, by_slice = problem.settings, problem.text, problem.text.counts_by_slice()
    shares = problem.kept / problem.kept.sum()
    noise = [noise_probabilities(c, settings) * c.sum() / text.counts.sum() for c in by_slice]
    as_output = shares + settings.negatives * np.concatenate(noise)
    if isinstance(text, SlicedText):
        inputs, outputs = text.sides(settings)
        shares = np.bincount(inputs, shares).astype(np.float64)
        as_output = np.bincount(outputs, as_output)
    return float(max(as_output.max(), 2 * settings.window * shares.max()))


def most_programs(problem: Problem, concurrent: float = MAX_CONCURRENT) -> int:
    return max(1, int(_allowed(problem, concurrent) / busiest_row(problem)))


def ngram_gains(
    problem: Problem, programs: int, concurrent: float = MAX_CONCURRENT
) -> NDArray[np.float32]:
    """Compute the share of its words' steps that each n-gram takes.

    A common ending is in far more windows than any word. Bounding the programs by it would idle
    most of a GPU, so it takes shorter steps, which add up to what a row can bear.
    """
    shares = problem.uses[problem.layout.ngrams :] / problem.kept.sum()
    holders = (programs - 1) * 2 * problem.settings.window * shares
    allowed = NGRAM_ALLOWANCE[problem.settings.architecture] * _allowed(problem, concurrent)
    return (allowed / np.maximum(holders, allowed)).astype(np.float32)


def _allowed(problem: Problem, concurrent: float) -> float:
    """Return how many programs may hold one row at once: fewer at a higher learning rate."""
    return concurrent * min(1, USUAL_RATE / sgd_rate(problem.settings))


class Sweep:
    """A Gauss-Seidel step on the prior, which moves the vertices of one colour at a time."""

    def __init__(self, edges: Edges, factors: NDArray[np.float32], device: str) -> None:
        vertices, weights = edges.adjacency(factors)
        colours = np.full(len(vertices), -1, np.int64)
        _colour(weights.indptr, weights.indices, colours, np.full(len(vertices) + 1, -1, np.int64))
        self._classes = []
        for colour in np.unique(colours):
            members = np.flatnonzero(colours == colour)
            own = weights[members]
            by_row = sparse.csr_array(
                (own.data, vertices[own.indices], own.indptr), (len(members), vertices.max() + 1)
            )
            rows = torch.as_tensor(vertices[members], device=device)
            degrees = torch.as_tensor(own.sum(axis=1).astype(np.float32), device=device)
            self._classes.append((rows, degrees[:, None], SparseRows(by_row, device)))

    def __call__(self, whole: Tensor, pull: float) -> None:
        """Pull each vector towards its neighbours: (v + pull sum(w u)) / (1 + pull sum(w))."""
        pull = min(pull, _STRONGEST_PULL)
        for rows, degrees, neighbours in self._classes:
            moved = neighbours.add_product(whole, whole.index_select(0, rows), pull)
            whole.index_copy_(0, rows, moved.div_(1 + pull * degrees))


@Kernel
def _colour(
    starts: NDArray[np.integer],
    ends: NDArray[np.integer],
    colours: NDArray[np.int64],
    barred_for: NDArray[np.int64],
) -> None:
    """Give each vertex in turn the first colour that none of its neighbours has."""
    for vertex in range(len(colours)):
        for edge in range(starts[vertex], starts[vertex + 1]):
            if colours[ends[edge]] >= 0:
                barred_for[colours[ends[edge]]] = vertex
        colour = 0
        while barred_for[colour] == vertex:
            colour += 1
        colours[vertex] = colour


def kernel_constants(problem: Problem) -> dict[str, int]:
    settings = problem.settings
    slots, block = ring_shape(settings.window, settings.dim)
    return {
        "CBOW": settings.architecture == "cbow",
        "SUBWORDS": problem.layout.subwords is not None,
        "WINDOW": settings.window,
        "NEGATIVES": settings.negatives,
        "WIDTH": problem.layout.width,
        "BLOCK": block,
        "SLOTS": slots,
        "num_warps": max(1, max(slots, 16) * block // _RING_NUMBERS_PER_WARP),
    }


@contextmanager
def _compiler_watched() -> Iterator[None]:
    """Explain Triton's failure to compile its C extension, which is common on compute nodes."""
    try:
        yield
    except (RuntimeError, FileNotFoundError, CalledProcessError) as error:
        if isinstance(error, CalledProcessError):
            cause = f"{error.cmd[0]} failed"
        elif isinstance(error, FileNotFoundError):
            cause = f"{error.filename} is missing"
        elif "C compiler" in str(error):
            cause = "it found no compiler"
        else:
            raise
        raise UserError(
            f"Triton needs a C compiler and Python.h on the machine that trains, and {cause}. "
            "Install gcc and Python's headers (python3-dev or python3-devel), name a compiler "
            "in CC, or use `backend: torch`."
        ) from error


class TritonBackend(DeviceBackend):
    def _prepare(self, state: State) -> None:
        problem, layout = self._problem, self._layout
        self._constants = kernel_constants(problem)
        self._programs = most_programs(problem)
        if self._theta.is_cuda:
            gpu = torch.cuda.get_device_properties(self._theta.device)
            warps = gpu.multi_processor_count * _WARPS_PER_MULTIPROCESSOR
            self._programs = min(self._programs, warps // self._constants["num_warps"])
        starts, members = np.zeros(0, np.int64), np.zeros(0, np.int32)
        if layout.subwords:
            starts, members = layout.subwords.starts, layout.subwords.members
        # One more of each, since an empty tensor has no address.
        self._ngrams = [
            torch.as_tensor(np.pad(array, (0, 1)), device=problem.device)
            for array in (starts, members.astype(np.int64) + layout.ngrams)
        ]
        factors = problem.rate_factors()
        factors[layout.ngrams :] *= ngram_gains(problem, self._programs)
        self._factors = torch.as_tensor(factors, device=problem.device)
        has_graph = len(problem.edges.a) and self._settings.lambda1
        self._sweep = Sweep(problem.edges, factors, problem.device) if has_graph else None

    def _learn(self, chunk: Chunk, pieces: int, first_decay: float, last_decay: float) -> Tensor:
        rate = sgd_rate(self._settings)
        return self._launch(chunk, rate * first_decay, rate * last_decay)

    def _score(self, chunk: Chunk) -> Tensor:
        return self._launch(chunk, 0.0, 0.0)

    def _end_pass(self, part: Pass) -> None:
        settings, rate = self._settings, sgd_rate(self._settings)
        if part.shrinks and settings.lambda0:
            self._theta.div_(1 + rate * part.decay(1) * settings.lambda0 * self._factors[:, None])
        if self._sweep:
            whole = self._words.of(self._theta)
            self._sweep(whole, rate * part.decay() * settings.lambda1 / PASSES)
            self._words.put_back(whole, self._theta)

    def _runs(self, chunk: Chunk) -> tuple[int, int]:
        """Count a chunk's positions, and choose how many of them each GPU program takes."""
        window = self._settings.window
        positions = len(chunk.words) - 2 * window
        return positions, max(_SHORTEST_RUN * window, triton.cdiv(positions, self._programs))

    @_compiler_watched()
    def _launch(self, chunk: Chunk, first_rate: float, last_rate: float) -> Tensor:
        positions, run = self._runs(chunk)
        programs = triton.cdiv(positions, run)
        sums = self._theta.new_empty((programs, 2), dtype=torch.float64)
        if programs:
            learn[(programs,)](
                self._theta,
                self._factors,
                chunk.words,
                chunk.targets,
                chunk.segments,
                chunk.is_target.view(torch.int8),
                chunk.negatives,
                *self._ngrams,
                sums,
                self._layout.inputs,
                self._layout.outputs,
                positions,
                run,
                first_rate,
                last_rate,
                **self._constants,
            )
        return sums.sum(0)
