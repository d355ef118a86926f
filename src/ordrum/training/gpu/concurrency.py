"""How many programs may train at once before a frequent row gets too many stale updates."""

import numpy as np
from numpy.typing import NDArray

from ordrum.training.backend import Problem
from ordrum.training.gpu.draws import kept_tokens
from ordrum.training.sampling import noise_probabilities
from ordrum.training.schedule import sgd_rate
from ordrum.training.slices import SlicedText

MAX_CONCURRENT = 16
"""Programs expected to hold the same row, at USUAL_RATE. benchmarks/staleness.py simulates it."""
USUAL_RATE = 0.025
NGRAM_ALLOWANCE = {"cbow": 3, "skipgram": 1}
"""An n-gram bears this many times a word's stale steps. At 4, the simulated skip-gram diverges."""


def busiest_row(problem: Problem) -> float:
    """How many times a program holds the most frequent word's row, on average."""
    settings, shares = problem.settings, _shares(problem)
    text, by_slice = problem.text, problem.text.counts_by_slice()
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
    """The share of its words' steps that each n-gram takes.

    A common ending is in far more windows than any word. Bounding the programs by it would idle
    most of a GPU, so it takes shorter steps, which add up to what a row can bear.
    """
    if not (subwords := problem.layout.subwords):
        return np.zeros(0, np.float32)
    holders = (
        (programs - 1) * 2 * problem.settings.window * (subwords.incidence().T @ _shares(problem))
    )
    allowed = NGRAM_ALLOWANCE[problem.settings.architecture] * _allowed(problem, concurrent)
    return (allowed / np.maximum(holders, allowed)).astype(np.float32)


def _shares(problem: Problem) -> NDArray[np.float64]:
    kept = kept_tokens(problem)
    return kept / kept.sum()


def _allowed(problem: Problem, concurrent: float) -> float:
    """Stale steps add up, so a higher rate allows fewer."""
    return concurrent * min(1, USUAL_RATE / sgd_rate(problem.settings))
