"""How many programs may train at once before a frequent row gets too many stale updates."""

import numpy as np

from ordrum.training.backend import Problem
from ordrum.training.gpu.draws import kept_tokens
from ordrum.training.sampling import noise_probabilities
from ordrum.training.schedule import sgd_rate
from ordrum.training.slices import SlicedText

MAX_CONCURRENT = 16
"""Programs expected to hold the same row, at USUAL_RATE. benchmarks/staleness.py simulates it."""
USUAL_RATE = 0.025


def busiest_row(problem: Problem) -> float:
    """How many times a program holds the most frequent row, on average."""
    settings, subwords = problem.settings, problem.layout.subwords
    shares = kept_tokens(problem)
    shares /= shares.sum()
    text, by_slice = problem.text, problem.text.counts_by_slice()
    noise = [noise_probabilities(c, settings) * c.sum() / text.counts.sum() for c in by_slice]
    as_output = shares + settings.negatives * np.concatenate(noise)
    if isinstance(text, SlicedText):
        shares, as_output = map(np.bincount, text.sides(settings), (shares, as_output))
    as_input = shares.max()
    if subwords and len(subwords.members):
        # A word's vector moves by the mean of its rows' steps, and so counts as that busy.
        incidence = subwords.incidence()
        as_input = np.max((shares + incidence @ (incidence.T @ shares)) / subwords.parts)
    return float(max(as_output.max(), 2 * settings.window * as_input))


def most_programs(problem: Problem, concurrent: float = MAX_CONCURRENT) -> int:
    """Stale steps add up, so a higher rate allows fewer."""
    allowed = concurrent * min(1, USUAL_RATE / sgd_rate(problem.settings))
    return max(1, int(allowed / busiest_row(problem)))
