"""The torch and Triton back ends on a text in slices."""

from contextlib import closing

import numpy as np
import posterior
import pytest
from device_cases import ARCHITECTURES, KEY, all_examples, drawn, early_pass, likelihood
from scipy.stats import chisquare
from slice_cases import plain_gradient, sliced, three_groups
from training_cases import positions, problem_of, random_theta, text_of

from ordrum.training.native.cpu.backend import BatchDrawer
from ordrum.training.native.gpu.adam import TorchBackend

PIECES = np.array([2, 0, 1])


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_a_chunk_of_several_slices_has_the_examples_of_the_cpu(architecture):
    problem = problem_of(three_groups(600)[1], architecture=architecture, subsample=0.02)
    drawer = BatchDrawer(problem)
    on_cpu = [at[:2] for piece in PIECES for at in positions(drawer.draw(piece[None], KEY))]
    assert sorted(at[:2] for at in drawn(problem, PIECES)) == sorted(on_cpu)


def test_negatives_follow_their_own_slice():
    counts = np.array([[600, 300, 100], [0, 200, 1300]])
    ids = np.concatenate([np.repeat([0, 1, 2], each) for each in counts])
    rows, text = sliced(text_of(ids, [0, 1000, 2500]), [1, 0])
    noise = [[], []]
    for target, _, negatives in drawn(problem_of(text), PIECES):
        noise[rows.slices[target]] += negatives
    assert (set(noise[0]), set(noise[1])) == ({0, 1}, {2, 3, 4})
    assert chisquare(np.bincount(noise[0]), 5 * counts[1, 1:]).pvalue > 1e-3
    assert chisquare(np.bincount(noise[1])[2:], 5 * counts[0]).pvalue > 1e-3


def case(architecture, **settings):
    rows, text = three_groups(24)
    problem = problem_of(
        text, rows.ties(), architecture=architecture, window=1, negatives=2, **settings
    )
    theta = random_theta(problem.layout, scale=0.15)
    examples = all_examples(problem, pieces=PIECES)
    by_prior = posterior.log_prior(theta[:, :8], problem.edges, 0, problem.settings.lambda1)[1]
    return problem, theta, plain_gradient(likelihood, problem, theta, examples)[1], by_prior


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_adams_gradient_is_the_posteriors(architecture):
    problem, theta, by_text, by_prior = case(architecture, lambda0=0, batch_size=1000)
    with closing(TorchBackend(problem, {"theta": theta})) as backend:
        backend.train(*early_pass(PIECES))
        # After one step, Adam's first moment is a tenth of the loss's gradient.
        gradient = -10 * backend.state()["mean"][:, :8]
    np.testing.assert_allclose(gradient, by_text + by_prior, atol=1e-5)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_tritons_small_steps_follow_the_gradient(architecture):
    pytest.importorskip("triton", reason="Triton is for Linux only")
    from ordrum.training.native.gpu.sgd import TritonBackend

    rate = 1e-4
    problem, theta, by_text, by_prior = case(architecture, learning_rate=rate)
    before, expected = theta.copy(), by_text + by_prior / 8
    with closing(TritonBackend(problem, {"theta": theta})) as backend:
        backend.train(*early_pass(PIECES))
    moved = (theta - before)[:, :8] / rate
    assert np.linalg.norm(moved - expected) < 0.02 * np.linalg.norm(expected)
