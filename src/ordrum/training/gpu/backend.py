"""What the torch and Triton back ends share: theta on the device, and a pass in chunks."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ordrum.training.backend import Problem, State, Totals
from ordrum.training.gpu.draws import Chunk, ChunkDrawer
from ordrum.training.gpu.memory import room_for_text, too_little_memory
from ordrum.training.gpu.words import WholeWords
from ordrum.training.schedule import Pass
from ordrum.vectors.units import Matrix


class DeviceBackend(ABC):
    COPIES = 1
    """Matrices the size of theta."""

    def __init__(self, problem: Problem, state: State) -> None:
        self._problem, self._settings, self._layout = problem, problem.settings, problem.layout
        with self._memory_watched():
            self._drawer = ChunkDrawer(problem, resident=room_for_text(problem, self.COPIES))
            self._theta = torch.as_tensor(state["theta"], device=problem.device)
            self._words = WholeWords(problem.layout, problem.device)
            self._prepare(state)
        self._threads_before = torch.get_num_threads()
        torch.set_num_threads(self._settings.threads)

    def train(self, part: Pass, progress: Callable[[int], object]) -> Totals:
        sums, done = self._no_sums(), 0
        with self._memory_watched():
            for pieces in self._drawer.split(part.pieces):
                chunk = self._drawer.draw(pieces, part.key)
                ends = (done, done + len(pieces))
                decays = [part.decay(end / len(part.pieces)) for end in ends]
                sums[:2] += self._learn(chunk, len(pieces), *decays)
                sums[2] += chunk.is_target.sum()
                done += len(pieces)
                progress(len(pieces))
            self._end_pass(part)
        return _totals(sums)

    def measure(self, pieces: NDArray[np.int64]) -> Totals:
        sums = self._no_sums()
        with self._memory_watched():
            for some in self._drawer.split(pieces):
                chunk = self._drawer.draw(some, 0)
                sums[:2] += self._score(chunk)
                sums[2] += chunk.is_target.sum()
        return _totals(sums)

    def theta(self) -> Matrix:
        return self._theta.cpu().numpy()

    def state(self) -> State:
        return {"theta": self.theta()}

    def close(self) -> None:
        torch.set_num_threads(self._threads_before)
        # The next job may claim the GPU while this one still writes its files.
        vars(self).clear()

    @abstractmethod
    def _prepare(self, state: State) -> None: ...

    @abstractmethod
    def _learn(self, chunk: Chunk, pieces: int, first_decay: float, last_decay: float) -> Tensor:
        """Return the loss and the number of examples, without waiting for the device."""

    @abstractmethod
    def _score(self, chunk: Chunk) -> Tensor:
        """The same, with nothing learnt."""

    @abstractmethod
    def _end_pass(self, part: Pass) -> None: ...

    def _no_sums(self) -> Tensor:
        return self._theta.new_zeros(3, dtype=torch.float64)

    @contextmanager
    def _memory_watched(self) -> Iterator[None]:
        try:
            yield
        except torch.OutOfMemoryError as error:
            sign = "Its memory ran out: another program may be using it."
            raise too_little_memory(self._problem, sign) from error


def _totals(sums: Tensor) -> Totals:
    loss, examples, tokens_kept = sums.tolist()
    return Totals(loss, int(examples), int(tokens_kept))
