"""The torch back end: minibatch MAP estimation with Adam.

Gradients are written out and added in place: autograd would make a new matrix the size of theta
for every lookup.
"""

from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import embedding, embedding_bag, logsigmoid, normalize
from torch.optim.adam import adam

from ordrum.graphs.edges import Edges
from ordrum.training.huffman import nodes_and_signs
from ordrum.training.native.backend import Problem, State
from ordrum.training.native.gpu.backend import SLICE_FLOATS, DeviceBackend
from ordrum.training.native.gpu.draws import Chunk
from ordrum.training.native.gpu.sparse import SparseRows
from ordrum.training.schedule import Pass, adam_rate

STRONGEST_PULL = 1e12
"""The cap on the prior's weights, whose gradients Adam squares in float32. It drowns any text."""
USUAL_BATCH = 25_000
MIN_STEPS = 750
"""The fewest steps of Adam that the default batch leaves. Each moves a number by about the rate."""
_CACHED_FLOATS = 1 << 20
_ROWS_IN_A_TENSOR = 1 << 20
"""The most rows in a tensor for torch's fused Adam, which must have under 2**31 numbers."""


class Minibatch(NamedTuple):
    """The examples for one step of Adam. Position i has the window `inputs[i : i + 2w + 1]`."""

    inputs: Tensor
    windows: Tensor
    """A mask over each position's window: 1 for a context word, and 0 for any other."""
    outputs: Tensor
    """The output rows of each position: its target and then its negatives, or its path's nodes."""
    signs: Tensor
    """The label of each of `outputs`: 1 for yes, -1 for no, and 0 past the end of a path."""
    averages: bool = False
    """Whether CBOW's hidden vector is the mean of its window, and not the sum."""


def cbow(vectors: Tensor, batch: Minibatch, gradient: Tensor | None) -> tuple[Tensor, Tensor]:
    """Return CBOW's log likelihood and number of examples, and add its gradient to `gradient`."""
    around = batch.inputs.unfold(0, batch.windows.shape[1], 1)
    weights = normalize(batch.windows, p=1) if batch.averages else batch.windows
    hidden = embedding_bag(around, vectors, mode="sum", per_sample_weights=weights)[:, None]
    counted = batch.windows.amax(1, keepdim=True)
    return _predict(vectors, hidden, counted, batch, gradient)


def skipgram(vectors: Tensor, batch: Minibatch, gradient: Tensor | None) -> tuple[Tensor, Tensor]:
    """Return skip-gram's log likelihood and number of examples, and add to `gradient`.

    As in the CPU kernel, each word of a window predicts its centre.
    """
    hidden = embedding(batch.inputs, vectors).unfold(0, batch.windows.shape[1], 1).mT
    return _predict(vectors, hidden, batch.windows, batch, gradient)


def _predict(
    vectors: Tensor, hidden: Tensor, counted: Tensor, batch: Minibatch, gradient: Tensor | None
) -> tuple[Tensor, Tensor]:
    """Score hidden vectors against their output rows, and add to `gradient`.

    `hidden` is positions x predictors x width, and `counted` says which predictors exist.
    """
    outputs = embedding(batch.outputs, vectors)
    signs = batch.signs[..., None, :] * counted[..., None]
    margins = torch.bmm(hidden, outputs.mT).mul_(signs)
    value = logsigmoid(margins).mul_(signs.abs()).sum(dtype=torch.float64)
    if gradient is not None:
        slopes = margins.neg_().sigmoid_().mul_(signs)
        by_outputs = slopes.mT * hidden if hidden.shape[1] == 1 else torch.bmm(slopes.mT, hidden)
        gradient.index_add_(0, batch.outputs.flatten(), by_outputs.flatten(0, 1))
        gradient.index_add_(0, batch.inputs, _by_inputs(torch.bmm(slopes, outputs), batch.windows))
    return value, counted.sum(dtype=torch.float64)


def _by_inputs(by_hidden: Tensor, windows: Tensor) -> Tensor:
    """Sum each input token's gradient over the windows that hold it."""
    positions, span = windows.shape
    by_hidden = by_hidden.expand(-1, span, -1)
    total = by_hidden.new_zeros(positions + span - 1, by_hidden.shape[2])
    for place in range(span):
        if place != span // 2:
            total[place : place + positions].addcmul_(by_hidden[:, place], windows[:, place, None])
    return total


def graph_slope(edges: Edges, lambda1: float, vertices: int, device: str) -> SparseRows:
    """Build -lambda1 * the graph's Laplacian, whose product with the vectors is their gradient."""
    pulls = np.minimum(min(lambda1, STRONGEST_PULL) * edges.weight, STRONGEST_PULL)
    ends = np.r_[edges.a, edges.b, edges.a, edges.b], np.r_[edges.b, edges.a, edges.a, edges.b]
    matrix = sparse.csr_array((np.r_[pulls, pulls, -pulls, -pulls], ends), (vertices, vertices))
    return SparseRows(matrix, device)


def default_batch(problem: Problem) -> int:
    """Choose Adam's batch size. It grows with the model, since every step moves every row."""
    wanted = max(USUAL_BATCH, problem.layout.rows // 4)
    in_a_run = problem.kept.sum() * problem.settings.epochs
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
        self._graph = graph_slope(problem.edges, settings.lambda1, self._layout.ngrams, device)
        self._likelihood = cbow if settings.architecture == "cbow" else skipgram
        self._signs = torch.tensor([1] + [-1] * settings.negatives, device=device).float()
        self._paths = None if problem.paths is None else torch.as_tensor(problem.paths).to(device)
        self._distances = torch.arange(-settings.window, settings.window + 1, device=device).abs()
        self._batch_size = settings.batch_size or default_batch(problem)
        self._pieces = len(problem.text.training_pieces())
        predictors = 1 if settings.architecture == "cbow" else 2 * settings.window + 1
        outputs = len(self._signs) if self._paths is None else self._paths.shape[1]
        floats = (predictors + outputs) * self._layout.width + (2 * settings.window + 1) * outputs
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
        """Take the step of any half-gathered minibatch, since a checkpoint may follow."""
        if self._gathered:
            self._step(part.decay(1 - self._gathered / self._batch_size / 2))

    def _evaluate(self, chunk: Chunk, first: int, count: int, gradient: Tensor | None) -> Tensor:
        window, layout = self._settings.window, self._layout
        reached = slice(first, first + count + 2 * window)
        centres = slice(first + window, first + window + count)
        around = chunk.segments[reached].unfold(0, 2 * window + 1, 1)
        windows = (around == chunk.segments[centres, None]) & chunk.is_target[centres, None]
        windows &= self._distances <= chunk.reaches[centres, None]
        windows[:, window].zero_()
        if self._paths is None:
            outputs = torch.cat([chunk.targets[centres, None], chunk.negatives[centres]], dim=1)
            signs = self._signs
        else:
            outputs, signs = nodes_and_signs(self._paths[chunk.targets[centres]])
        batch = Minibatch(
            chunk.words[reached] + layout.inputs,
            windows.float(),
            outputs.add_(layout.outputs),
            signs,
            self._settings.like_fasttext,
        )
        value, examples = self._likelihood(self._whole, batch, gradient)
        return torch.stack([-value, examples])

    def _step(self, decay: float) -> None:
        """Take one step of Adam, with the minibatch's share of the epoch's prior."""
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
            weight_decay=self._share * min(self._settings.lambda0, STRONGEST_PULL),
            eps=1e-7,
            maximize=True,
        )
        self._gradient.zero_()
        self._whole = self._words.of(self._theta)
        self._steps += 1
        self._gathered, self._share = 0, 0.0
