"""Our own engine: the loop over epochs that all its back ends share."""

import importlib
import logging
import math
import time
from collections.abc import Callable
from contextlib import closing, nullcontext
from dataclasses import replace
from functools import partial

import numpy as np

from ordrum.corpus.text import PIECE, Text
from ordrum.errors import UserError
from ordrum.graphs.edges import Edges
from ordrum.system import progress_bar
from ordrum.training.device import claimed_device
from ordrum.training.model import Diverged, Epoch, Model
from ordrum.training.native.backend import Backend, Problem, State, Totals
from ordrum.training.native.checkpoint import Checkpoint, Progress
from ordrum.training.native.parameters import ThetaLayout, aligned_zeros, initial_theta
from ordrum.training.native.slices import layout_of
from ordrum.training.schedule import PASSES, passes
from ordrum.training.settings import BACKEND_CLASSES, Settings
from ordrum.vectors.matrix import Matrix
from ordrum.vectors.ngrams import Ngrams

logger = logging.getLogger(__name__)


def train(
    text: Text,
    edges: Edges,
    settings: Settings,
    checkpoint: Checkpoint | None = None,
    device: str | None = None,
    start: Matrix | None = None,
) -> Model:
    """Train a model from random vectors, or resume it from the checkpoint.

    `device` is one that the caller has claimed. Without it, one is claimed here. `start` has a
    first vector for each word, or zeros.
    """
    layout = layout_of(text, settings)
    if settings.has_tree:
        edges = edges.without_contexts(layout.words)
    if settings.swaps_sides:
        # This model's word vector is alpha, and an edge must tie the vector that is exported.
        edges = edges.with_sides_swapped(layout.words)
    first_theta = partial(initial_theta, layout, settings.seed, start, settings.threads)
    with nullcontext(device) if device else claimed_device(settings.device) as claimed:
        return _train(Problem(text, edges, settings, layout, claimed), first_theta, checkpoint)


def train_further(text: Text, edges: Edges, settings: Settings, model: Model) -> Model:
    """Continue training a model, which must have context vectors and no subwords."""
    layout = layout_of(text, settings)
    with claimed_device(settings.device) as device:
        problem = Problem(text, edges, settings, layout, device)
        return _train(problem, partial(_theta_of, model, layout))


def measure(text: Text, model: Model, settings: Settings) -> Totals:
    """Compute a model's loss on a whole text. Every model meets the same examples and negatives.

    A large model is rounded to 16 bits, as in training, so no further kernel is compiled.
    """
    settings = replace(settings, backend="numba", threads=1)
    problem = Problem(text, Edges.none(), settings, layout_of(text, settings))
    with closing(_backend(problem, {"theta": _theta_of(model, problem.layout)})) as backend:
        return backend.measure(np.arange(text.pieces))


def _theta_of(model: Model, layout: ThetaLayout) -> Matrix:
    theta = aligned_zeros(layout.rows, layout.width)
    theta[: layout.words, : layout.dim] = model.word
    theta[layout.words :, : layout.dim] = model.context
    return theta


def _train(
    problem: Problem, first_theta: Callable[[], Matrix], checkpoint: Checkpoint | None = None
) -> Model:
    name = problem.settings.backend_on(problem.device)
    resumed = checkpoint.load(name) if checkpoint else None
    state, progress = resumed or ({"theta": first_theta()}, Progress(backend=name))
    with closing(_backend(problem, state)) as backend:
        _run(backend, problem, progress, checkpoint)
        theta = backend.theta()
    if not any(epoch.tokens_kept for epoch in progress.epochs):
        raise UserError(
            "No two words of a document were left to train on. Raise `subsample`, or set it to 0."
        )
    if not np.isfinite(theta.sum()):
        raise _divergence("the vectors are not finite")
    return _export(problem, theta, progress.epochs)


def _backend(problem: Problem, state: State) -> Backend:
    module, name = BACKEND_CLASSES[problem.settings.backend_on(problem.device)]
    backend: Backend = getattr(importlib.import_module(module), name)(problem, state)
    return backend


def _run(
    backend: Backend, problem: Problem, progress: Progress, checkpoint: Checkpoint | None
) -> None:
    text, settings = problem.text, problem.settings
    tokens = settings.epochs * len(text.training_pieces()) * PIECE
    done = tokens * progress.passes // (settings.epochs * PASSES)
    with progress_bar("Training", tokens, " tokens", done) as bar:
        for part in passes(text, settings, progress.passes):
            started = time.perf_counter()
            totals = backend.train(part, lambda pieces: bar.update(pieces * PIECE))
            _check_loss(totals, problem)
            progress.passes += 1
            progress.totals = Totals.summed([progress.totals, totals])
            ends_epoch = progress.passes % PASSES == 0
            held_out = backend.measure(text.held_out_pieces()) if ends_epoch else None
            progress.seconds += time.perf_counter() - started
            if held_out is not None:
                _check_loss(held_out, problem)
                _end_epoch(progress, held_out)
                logger.debug(_describe(progress.epochs, settings))
            if checkpoint and checkpoint.is_due():
                started = time.perf_counter()
                checkpoint.save(backend.state(), progress)
                progress.seconds += time.perf_counter() - started


def _end_epoch(progress: Progress, held_out: Totals) -> None:
    totals = progress.totals
    progress.epochs.append(
        Epoch(progress.seconds, totals.tokens_kept, totals.mean_loss, held_out.mean_loss)
    )
    progress.totals, progress.seconds = Totals(), 0.0


def _describe(epochs: list[Epoch], settings: Settings) -> str:
    last = epochs[-1]
    losses = {"loss": last.loss, "held out": last.held_out_loss}
    known = [f"{name} {loss:.4f}" for name, loss in losses.items() if loss is not None]
    return ", ".join([f"epoch {len(epochs)}/{settings.epochs}: {last.seconds:.2f} s", *known])


def _check_loss(totals: Totals, problem: Problem) -> None:
    untrained = totals.examples * problem.decisions * math.log(2)
    if not math.isfinite(totals.loss):
        raise _divergence("the loss is not finite")
    if totals.loss > 10 * untrained:
        raise _divergence("the loss is over ten times an untrained model's")


def _divergence(sign: str) -> Diverged:
    return Diverged(f"Training diverged: {sign}. Lower `learning_rate`.")


def _export(problem: Problem, theta: Matrix, epochs: list[Epoch]) -> Model:
    layout, settings = problem.layout, problem.settings
    inputs, outputs = layout.composed_inputs(theta), layout.output_vectors(theta)
    if settings.architecture == "cbow" and not settings.swaps_sides:
        return Model(outputs, inputs, epochs)
    ngrams = None
    if layout.subwords and (lengths := settings.ngram_lengths):
        # An n-gram that training never met says nothing about a word, so it has no row.
        rows, used = theta[layout.ngrams :, : layout.dim], layout.subwords.buckets
        ngrams = Ngrams(lengths, settings.buckets, rows, used)
    return Model(inputs, None if settings.has_tree else outputs, epochs, ngrams)
