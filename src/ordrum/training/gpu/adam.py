"""The torch back end: minibatch MAP estimation with Adam."""

import numpy as np
import torch
from torch import Tensor
from torch.optim.adam import adam

from ordrum.training.backend import Problem, State
from ordrum.training.gpu import objective
from ordrum.training.gpu.backend import DeviceBackend
from ordrum.training.gpu.draws import Chunk, kept_tokens
from ordrum.training.gpu.memory import SLICE_FLOATS
from ordrum.training.schedule import Pass, adam_rate

USUAL_BATCH = 25_000
MIN_STEPS = 750
"""In a run, with the default batch. A step moves each number by about the rate, and no more."""
_CACHED_FLOATS = 1 << 20
_ROWS_IN_A_TENSOR = 1 << 20
"""Keeps each tensor that the fused Adam kernel meets under 2**31 numbers."""


def default_batch(problem: Problem) -> int:
    """Every step moves every row, so a larger theta gets a larger batch, to bound that cost."""
    wanted = max(USUAL_BATCH, problem.layout.rows // 4)
    in_a_run = kept_tokens(problem).sum() * problem.settings.epochs
    return max(1, min(wanted, int(in_a_run / MIN_STEPS)))


class TorchBackend(DeviceBackend):
    COPIES = 4

    def state(self) -> State:
        moments = {name: moment.cpu().numpy() for name, moment in self._moments.items()}
        return super().state() | moments | {"steps": np.array(self._steps)}

    def _prepare(self, state: State) -> None:
        problem, settings, device = self._problem, self._settings, self._problem.device
        self._gradient = torch.zeros_like(self._theta)
        self._moments = {
            name: torch.as_tensor(state[name], device=device)
            if name in state
            else torch.zeros_like(self._theta)
            for name in ("mean", "square")
        }
        self._steps = int(state.get("steps", 0))
        self._graph = objective.graph_slope(
            problem.edges, settings.lambda1, self._layout.ngrams, device
        )
        self._likelihood = objective.cbow if settings.architecture == "cbow" else objective.skipgram
        self._signs = torch.tensor([1] + [-1] * settings.negatives, device=device).float()
        self._batch_size = settings.batch_size or default_batch(problem)
        self._pieces = len(problem.text.training_pieces())
        predictors = 1 if settings.architecture == "cbow" else 2 * settings.window + 1
        floats = (predictors + settings.negatives + 1) * self._layout.width
        floats += (2 * settings.window + 1) * (settings.negatives + 1)
        self._slice = max(16, (_CACHED_FLOATS if device == "cpu" else SLICE_FLOATS) // floats)
        self._whole = self._words.of(self._theta)
        # The minibatch under way: its positions, and its share of the epoch.
        self._gathered, self._share = 0, 0.0

    def _learn(self, chunk: Chunk, pieces: int, first_decay: float, last_decay: float) -> Tensor:
        sums, done = self._no_sums()[:2], 0
        positions = len(chunk.words) - 2 * self._settings.window
        while done < positions:
            count = min(positions - done, self._slice, self._batch_size - self._gathered)
            sums += self._evaluate(chunk, done, count, self._gradient)
            done += count
            self._gathered += count
            self._share += count / positions * pieces / self._pieces
            if self._gathered == self._batch_size:
                self._step(first_decay + (last_decay - first_decay) * done / positions)
        return sums

    def _score(self, chunk: Chunk) -> Tensor:
        sums, positions = self._no_sums()[:2], len(chunk.words) - 2 * self._settings.window
        for first in range(0, positions, self._slice):
            sums += self._evaluate(chunk, first, min(self._slice, positions - first), None)
        return sums

    def _end_pass(self, part: Pass) -> None:
        """A checkpoint may follow, so no minibatch is left half done."""
        if self._gathered:
            self._step(part.decay(1 - self._gathered / self._batch_size / 2))

    def _evaluate(self, chunk: Chunk, first: int, count: int, gradient: Tensor | None) -> Tensor:
        window, layout = self._settings.window, self._layout
        reached = slice(first, first + count + 2 * window)
        centres = slice(first + window, first + window + count)
        around = chunk.segments[reached].unfold(0, 2 * window + 1, 1)
        windows = (around == chunk.segments[centres, None]) & chunk.is_target[centres, None]
        windows[:, window].zero_()
        outputs = torch.cat([chunk.targets[centres, None], chunk.negatives[centres]], dim=1)
        batch = objective.Minibatch(
            chunk.words[reached] + layout.inputs,
            windows.float(),
            outputs.add_(layout.outputs),
            self._signs,
        )
        value, examples = self._likelihood(self._whole, batch, gradient)
        return torch.stack([-value, examples])

    def _step(self, decay: float) -> None:
        """The prior counts once an epoch, so a minibatch gets its share of it."""
        self._graph.add_product(self._whole, self._gradient, self._share)
        self._words.spread(self._gradient)
        theta, gradient, mean, square = (
            list(matrix.split(_ROWS_IN_A_TENSOR))
            for matrix in (self._theta, self._gradient, *self._moments.values())
        )
        adam(
            theta,
            gradient,
            mean,
            square,
            [],
            [self._theta.new_full((), self._steps) for _ in theta],
            fused=True,
            amsgrad=False,
            beta1=0.9,
            beta2=0.999,
            lr=decay * adam_rate(self._settings),
            weight_decay=self._share * min(self._settings.lambda0, objective.STRONGEST_PULL),
            eps=1e-7,
            maximize=True,
        )
        self._gradient.zero_()
        self._whole = self._words.of(self._theta)
        self._steps += 1
        self._gathered, self._share = 0, 0.0
