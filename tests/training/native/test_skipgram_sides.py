"""The PELP authors' skip-gram draws negatives for rho, and ours for alpha. It is one posterior.

The likelihood depends only on how often each rho meets each alpha, as observed and as noise. If
those counts are the authors', a tie on rho means what theirs does. test_kernel.py holds the
updates to these examples, and test_engine.py a `word` tie to rho.
"""

import numpy as np
import pytest
from training_cases import examples_at, positions, problem_of, text_of

from ordrum.corpus.text import PIECE
from ordrum.training.native.cpu.backend import BatchDrawer

WORDS, TOKENS, WINDOW, NEGATIVES = 5, 20_000, 2, 5


def skewed_text():
    """Frequencies differ and order matters, so nothing is symmetric by construction."""
    random = np.random.default_rng(0)
    ids = random.choice(WORDS, TOKENS, p=[0.5, 0.25, 0.12, 0.08, 0.05])
    ids[1:] = np.where((ids[:-1] == 2) & (random.random(TOKENS - 1) < 0.5), 4, ids[1:])
    return text_of(ids)


def authors_counts(words):
    """By label, rho and alpha. A random token stands in for the centre, in the same window."""
    counts = np.zeros((2, WORDS, WORDS))
    stand_ins = np.random.default_rng(1).choice(words, (NEGATIVES, len(words)))
    for offset in (*range(-WINDOW, 0), *range(1, WINDOW + 1)):
        np.add.at(counts[1], (words, np.roll(words, offset)), 1)
        np.add.at(counts[0], (stand_ins, np.roll(words, offset)), 1)
    return counts


@pytest.mark.parametrize(
    ("settings", "agree"),
    [({}, True), ({"subsample": 0.05}, True), ({"noise_exponent": 0.5}, False)],
)
def test_each_rho_meets_each_alpha_as_often_as_in_the_authors_library(settings, agree):
    problem = problem_of(
        skewed_text(), architecture="skipgram", window=WINDOW, negatives=NEGATIVES, **settings
    )
    drawn = positions(BatchDrawer(problem).draw(np.arange(TOKENS // PIECE), 7))
    ours = np.zeros((2, WORDS, WORDS))
    for at in drawn:
        for rho, alphas, observed in examples_at("skipgram", *at):
            for alpha in alphas:
                ours[int(observed), rho, alpha] += 1

    theirs = authors_counts(np.array([centre for centre, _, _ in drawn]))

    np.testing.assert_allclose(ours[1], theirs[1], atol=2 * WINDOW)  # their text is a circle
    assert np.allclose(ours[0], theirs[0], rtol=0.15) == agree
