"""How many of the Triton kernel's programs can train at once, simulated on the CPU.

    python benchmarks/staleness.py results/NAME/corpora/CORPUS 0 16 64 256

Each number is a bound on the programs that hold the busiest row; 0 is a single program. All
programs advance in lockstep, and all read before any writes: the stalest that a GPU can be.
"""

import argparse
from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from pathlib import Path
from unittest.mock import patch

import numba
import numpy as np
import torch

from ordrum import Corpus
from ordrum.corpus.text import Text
from ordrum.errors import UserError
from ordrum.graphs.edges import Edges
from ordrum.training.model import Model
from ordrum.training.native import loop
from ordrum.training.native.backend import Problem
from ordrum.training.native.gpu import sgd
from ordrum.training.native.gpu.draws import _DRAWS_IN_A_CHUNK, Chunk
from ordrum.training.native.gpu.sgd import most_programs, ngram_gains
from ordrum.training.native.parameters import ThetaLayout
from ordrum.training.settings import Settings

# Without reference counts, which would cost more than the arithmetic.
compiled = numba.njit(fastmath={"reassoc", "contract"}, error_model="numpy", _nrt=False)


@compiled
def add(into: np.ndarray, vector: np.ndarray, scale: float, kept: float = 1) -> None:
    scale, kept = np.float32(scale), np.float32(kept)
    for i in range(len(into)):
        into[i] = kept * into[i] + scale * vector[i]


@compiled
def learn(
    vector: np.ndarray, output: np.ndarray, steps: tuple, observed: bool, rate: float
) -> float:
    """Add one prediction's steps for the vector and for the output, and return its loss."""
    score, sign = np.float32(0), 1 if observed else -1
    for i in range(len(vector)):
        score += vector[i] * output[i]
    odds = np.exp(sign * score)
    add(steps[1], vector, rate * sign / (1 + odds))
    add(steps[0], output, rate * sign / (1 + odds))
    return np.log(1 + 1 / odds)


@compiled
def lockstep(
    model: tuple, chunk: tuple, held: tuple, window: int, run: int, rate: float, cbow: bool
) -> tuple[float, int]:
    theta, inputs, outputs, starts, ngram_rows, gains = model
    words, targets, segments, is_target, negatives = chunk
    entered, ring, steps, hidden, step = held
    positions, slots, count = len(words) - 2 * window, 2 * window + 1, steps.shape[1]
    loss, examples = 0.0, 0
    for tick in range(run + 4 * window):
        for turn in range(2 * len(ring)):
            writing, p = divmod(turn, len(ring))
            first, last = window + p * run, window + min((p + 1) * run, positions)
            at = first - 2 * window + tick
            learns = first <= at < last and is_target[at]
            if writing:
                for k in range(count if learns else 0):
                    add(outputs[negatives[at, k - 1] if k else targets[at]], steps[p, k], 1)
                    add(steps[p, k], step, 0, 0)
                if first <= at < last + 2 * window:
                    word, slot = words[at - window], (at - window) % slots
                    add(ring[p, slot], entered[p, slot], -1)
                    add(inputs[word], ring[p, slot], 1)
                    for member in range(starts[word], starts[word + 1]):
                        add(theta[ngram_rows[member]], ring[p, slot], gains[member])
                continue
            if at < last:
                word, slot = words[at + window], (at + window) % slots
                share = 1 / (1 + starts[word + 1] - starts[word])
                add(ring[p, slot], inputs[word], share, 0)
                for row in ngram_rows[starts[word] : starts[word + 1]]:
                    add(ring[p, slot], theta[row], share)
                add(entered[p, slot], ring[p, slot], 1, 0)
            if not learns:
                continue
            begin, end = at - window, at + window + 1
            while segments[begin] != segments[at]:
                begin += 1
            while segments[end - 1] != segments[at]:
                end -= 1
            examples += 1 if cbow else end - begin - 1
            add(hidden, ring[p, at % slots], -1, 0)
            add(step, step, 0, 0)
            for i in range(begin, end if cbow else begin):
                add(hidden, ring[p, i % slots], 1)
            for k in range(count):
                output = outputs[negatives[at, k - 1] if k else targets[at]]
                if cbow:
                    loss += learn(hidden, output, (step, steps[p, k]), k == 0, rate)
                for i in range(begin, begin if cbow else end):
                    if i != at:
                        vector = ring[p, i % slots]
                        loss += learn(vector, output, (vector, steps[p, k]), k == 0, rate)
            for i in range(begin, end if cbow else begin):
                add(ring[p, i % slots], step, i != at)
    return loss, examples


class Simulated(sgd.TritonBackend):
    def _launch(self, chunk: Chunk, first_rate: float, last_rate: float) -> torch.Tensor:
        theta, layout, settings = self.theta(), self._layout, self._settings
        starts, rows, gains = (tensor.numpy() for tensor in self._ngrams)
        starts = starts if layout.subwords else np.zeros(layout.words + 1, np.int64)
        positions, run = self._runs(chunk)
        programs = -(-positions // run)
        shapes = [(programs, 2 * settings.window + 1)] * 2 + [(programs, settings.negatives + 1)]
        totals = lockstep(
            (theta, theta[layout.inputs :], theta[layout.outputs :], starts, rows, gains),
            tuple(tensor.numpy() for tensor in chunk),
            tuple(np.zeros((*shape, layout.width), np.float32) for shape in [*shapes, (), ()]),
            settings.window,
            run,
            (first_rate + last_rate) / 2,
            settings.architecture == "cbow",
        )
        return torch.tensor(totals, dtype=torch.float64)


def simulate(text: Text, settings: Settings, programs: int, bound: float) -> Model:
    with (
        patch.object(sgd, "TritonBackend", Simulated),
        patch.object(sgd, "most_programs", lambda _: programs),
        patch.object(sgd, "ngram_gains", partial(ngram_gains, concurrent=bound or 1)),
        patch.dict(_DRAWS_IN_A_CHUNK, cpu=_DRAWS_IN_A_CHUNK["gpu"]),
        redirect_stdout(StringIO()),
    ):
        return loop.train(text, Edges.none(), settings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("bounds", type=float, nargs="+")
    parser.add_argument("--architecture", choices=["cbow", "skipgram"], default="cbow")
    parser.add_argument("--subsample", type=float, default=Settings.subsample)
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--subwords", type=int, nargs=2)
    chosen = vars(parser.parse_args())
    text, bounds = Corpus.load(chosen.pop("corpus")), chosen.pop("bounds")
    settings = Settings(backend="triton", **chosen)
    problem = Problem(text, Edges.none(), settings, ThetaLayout.of(text, settings))
    for bound in bounds:
        programs = most_programs(problem, bound)
        try:
            last = simulate(text, settings, programs, bound).epochs[-1]
            outcome = f"loss {last.loss:.4f}, held out {last.held_out_loss or np.nan:.4f}"
        except UserError as error:
            outcome = str(error)
        print(f"bound {bound:g}, {programs} programs: {outcome}", flush=True)


if __name__ == "__main__":
    main()
