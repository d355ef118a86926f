"""The Triton back end: the CPU trainer's SGD, with a program of the kernel for each thread."""

from collections.abc import Iterator
from contextlib import contextmanager
from subprocess import CalledProcessError

import numpy as np
import torch
import triton
from torch import Tensor

from ordrum.errors import UserError
from ordrum.training.backend import Problem, State
from ordrum.training.gpu.backend import DeviceBackend
from ordrum.training.gpu.concurrency import most_programs, ngram_gains
from ordrum.training.gpu.draws import Chunk
from ordrum.training.gpu.kernel import learn
from ordrum.training.gpu.sweep import Sweep
from ordrum.training.schedule import PASSES, Pass, sgd_rate
from ordrum.training.settings import ring_shape

_SHORTEST_RUN = 8
"""In windows. The words at a run's ends are read and written twice."""
_RING_NUMBERS_PER_WARP = 2048
_WARPS_PER_MULTIPROCESSOR = 8
"""What its 65,536 registers hold, at up to 255 for a thread."""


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
    """Triton compiles a C extension at its first launch, and compute nodes often lack the means."""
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
        gains = ngram_gains(problem, self._programs)[members]
        # One more of each, since an empty tensor has no address.
        self._ngrams = [
            torch.as_tensor(np.pad(array, (0, 1)), device=problem.device)
            for array in (starts, members.astype(np.int64) + layout.ngrams, gains)
        ]
        has_graph = len(problem.edges.a) and self._settings.lambda1
        self._sweep = Sweep(problem.edges, problem.device) if has_graph else None

    def _learn(self, chunk: Chunk, pieces: int, first_decay: float, last_decay: float) -> Tensor:
        rate = sgd_rate(self._settings)
        return self._launch(chunk, rate * first_decay, rate * last_decay)

    def _score(self, chunk: Chunk) -> Tensor:
        return self._launch(chunk, 0.0, 0.0)

    def _end_pass(self, part: Pass) -> None:
        settings, rate = self._settings, sgd_rate(self._settings)
        if part.shrinks and settings.lambda0:
            self._theta.mul_(1 / (1 + rate * part.decay(1) * settings.lambda0))
        if self._sweep:
            whole = self._words.of(self._theta)
            self._sweep(whole, rate * part.decay() * settings.lambda1 / PASSES)
            self._words.put_back(whole, self._theta)

    def _runs(self, chunk: Chunk) -> tuple[int, int]:
        """The chunk's positions, and how many of them each program takes."""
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
