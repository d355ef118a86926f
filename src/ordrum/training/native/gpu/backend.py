"""What the torch and Triton back ends share: theta and the text on the device, and a pass."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ordrum.errors import UserError
from ordrum.training.native.backend import Problem, State, Totals
from ordrum.training.native.gpu.draws import Chunk, ChunkDrawer, drawing_bytes
from ordrum.training.native.gpu.sparse import BYTES_PER_TERM, SparseRows
from ordrum.training.native.parameters import ThetaLayout
from ordrum.training.schedule import Pass
from ordrum.vectors.matrix import Matrix

SLICE_FLOATS = 1 << 26
"""The most floats that the torch back end gathers at once. It cuts a minibatch to fit."""
_HEADROOM = 1.1
"""A factor on estimates of GPU memory, for the allocator's rounding and libraries' workspaces."""


def needed_bytes(problem: Problem, copies: int) -> int:
    """Estimate a training's GPU memory with `copies` of the parameters, without the token ids."""
    layout, edges = problem.layout, len(problem.edges.a)
    rows, terms = copies * layout.rows, 4 * edges
    if edges:
        rows += 2 * min(2 * edges, layout.ngrams)
    if layout.subwords:
        rows += 2 * layout.ngrams + layout.rows
        terms += 2 * len(layout.subwords.members)
    if problem.paths is not None:
        terms += problem.paths.nbytes // BYTES_PER_TERM
    floats = rows * layout.width + 4 * SLICE_FLOATS
    return int(_HEADROOM * (4 * floats + BYTES_PER_TERM * terms + drawing_bytes(problem)))


def room_for_text(problem: Problem, copies: int) -> bool:
    """Tell whether the token ids fit on the GPU beside the model, which itself must fit."""
    device = torch.device(problem.device)
    if device.type != "cuda":
        return False
    torch.cuda.empty_cache()
    free, needed = torch.cuda.mem_get_info(device)[0], needed_bytes(problem, copies)
    if needed > free:
        raise too_little_memory(
            problem, f"It needs {needed / 1e9:.1f} GB, and {free / 1e9:.1f} GB is free."
        )
    return needed + problem.text.ids.nbytes <= free


def too_little_memory(problem: Problem, sign: str) -> UserError:
    keys = "`dim` or `buckets`" if problem.layout.subwords else "`dim`"
    return UserError(
        f"The model doesn't fit on the GPU. {sign} "
        f"Lower {keys}, raise the corpus's `min_count`, or use `device: cpu`."
    )


class WholeWords:
    """Converts between the parameters and whole-word vectors, which include their n-grams."""

    def __init__(self, layout: ThetaLayout, device: str) -> None:
        self._words, self._ngrams = slice(layout.ngrams), slice(layout.ngrams, None)
        self._inputs = slice(layout.inputs, layout.inputs + layout.words)
        self._subwords = layout.subwords
        if layout.subwords:
            incidence = layout.subwords.incidence()
            self._ngrams_of_word = SparseRows(incidence, device)
            self._words_of_ngram = SparseRows(incidence.T.tocsr(), device)
            self._parts = torch.as_tensor(layout.subwords.parts, device=device)[:, None]

    def of(self, theta: Tensor) -> Tensor:
        """Return the word and context vectors with n-grams averaged in, or else theta itself."""
        if not self._subwords:
            return theta
        whole = theta[self._words].clone()
        self._ngrams_of_word.add_product(theta[self._ngrams], whole[self._inputs]).div_(self._parts)
        return whole

    def spread(self, gradient: Tensor) -> None:
        """Add each word's whole gradient to each of its n-grams, as fastText does."""
        if self._subwords:
            self._words_of_ngram.add_product(gradient[self._inputs], gradient[self._ngrams])

    def put_back(self, whole: Tensor, theta: Tensor) -> None:
        """Write changed whole-word vectors back through each word's own row, moving no other."""
        if self._subwords:
            moved = whole - self.of(theta)
            moved[self._inputs] *= self._parts
            theta[self._words] += moved


class DeviceBackend(ABC):
    """The base of the torch and Triton back ends, which feeds them the text in chunks."""

    COPIES = 1
    """How many matrices the size of the parameters the back end keeps on the device."""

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
        """Train on a chunk, and return its loss and examples without waiting for the device."""

    @abstractmethod
    def _score(self, chunk: Chunk) -> Tensor:
        """Return a chunk's loss and number of examples, without training on it."""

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
