"""The numba kernels against the plain statement of the posterior."""

import os
import pickle
import subprocess
import sys

import numpy as np
import posterior
import pytest
from scipy.special import expit, log_expit
from training_cases import (
    affixed_text,
    edges_of,
    examples_at,
    problem_of,
    random_theta,
    text_of,
    topic_text,
    turns,
    whole_words,
)

from ordrum.jit import Kernel
from ordrum.training.native.cpu.backend import BatchDrawer, NumbaBackend, Storage
from ordrum.training.native.cpu.prior import shrink
from ordrum.training.native.cpu.simd import TILE_LINES, as_table, load, store
from ordrum.training.native.cpu.update import error_and_loss
from ordrum.training.native.parameters import aligned_zeros
from ordrum.training.schedule import PASSES, SHRINKING_PASS, Pass

ARCHITECTURES = ["cbow", "skipgram"]
FIRST_PIECE, NO_PIECES = np.array([0]), np.array([], np.int64)
KEY = 7


def likelihood(problem, theta, examples):
    return getattr(posterior, f"{problem.settings.architecture}_log_likelihood")(theta, examples)


def run_pass(problem, theta, pieces, number=0):
    """A pass so early in a long run that the rate has not fallen."""
    backend = NumbaBackend(problem, {"theta": theta})
    return backend.train(Pass(number, pieces, KEY, passes=10**9), lambda _: None)


def drawn(problem):
    return turns(BatchDrawer(problem).draw(FIRST_PIECE, KEY))


def examples_of(problem, turn):
    return [e for at in turn for e in examples_at(problem.settings.architecture, *at)]


def all_examples(problem):
    return [e for turn in drawn(problem) for e in examples_of(problem, turn)]


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize(
    ("dim", "window", "negatives"), [(8, 1, 1), (16, 8, 20), (20, 5, 5), (100, 5, 5)]
)
def test_small_steps_follow_the_gradient(architecture, dim, window, negatives):
    rate = 1e-5
    problem = problem_of(
        topic_text(tokens=100, words=12),
        architecture=architecture,
        dim=dim,
        window=window,
        negatives=negatives,
        learning_rate=rate,
    )
    theta = random_theta(problem.layout, scale=0.15)
    before = whole_words(problem.layout, theta)
    value, gradient = likelihood(problem, before, all_examples(problem))

    totals = run_pass(problem, theta, FIRST_PIECE)

    moved = (whole_words(problem.layout, theta) - before) / rate
    assert np.linalg.norm(moved - gradient) < 0.02 * np.linalg.norm(gradient)
    assert totals.loss == pytest.approx(-value, rel=0.01)
    assert not theta[:, dim:].any()


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_large_steps_are_gradient_ascent_on_one_group_after_another(architecture):
    """Exactly so while no word is in two open windows, or both a target and a negative."""
    rate = 0.1
    documents = [0, 2, 50, 53, 60, 61, 80, 82, 85, 89, 95, 100, 103, 120]
    text = text_of(np.arange(120), documents, [str(word) for word in range(50_000)])
    problem = problem_of(text, architecture=architecture, window=3, learning_rate=rate)
    theta = random_theta(problem.layout)
    expected = whole_words(problem.layout, theta)
    for turn in drawn(problem):
        expected += rate * likelihood(problem, expected, examples_of(problem, turn))[1]

    run_pass(problem, theta, FIRST_PIECE)

    np.testing.assert_allclose(whole_words(problem.layout, theta), expected, atol=2e-5)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_every_ngram_takes_its_words_whole_step(architecture):
    rate = 1e-4
    text = topic_text(tokens=100, words=12)
    problem = problem_of(text, architecture=architecture, subwords=(3, 5), learning_rate=rate)
    layout = problem.layout
    theta = random_theta(layout, scale=0.2)
    before = theta.copy()
    gradient = likelihood(problem, whole_words(layout, theta), all_examples(problem))[1]

    run_pass(problem, theta, FIRST_PIECE)

    by_input = gradient[layout.inputs : layout.inputs + layout.words]
    expected = np.vstack([gradient, layout.subwords.incidence().T @ by_input])
    moved = (theta - before)[:, : layout.dim] / rate
    assert np.linalg.norm(moved - expected) < 0.05 * np.linalg.norm(expected)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_affixes_in_several_streams_follow_the_gradient_at_each_rows_own_rate(architecture):
    rate, text, pieces = 3e-6, affixed_text(2050), np.array([2, 0, 1])
    text.counts[:] = [*np.geomspace(5000, 3, 12), 20_000]
    keys = {"subwords": "affixes", "rate_exponent": 0.5, "window": 1, "negatives": 1}
    problem = problem_of(text, architecture=architecture, learning_rate=rate, **keys)
    layout = problem.layout
    theta = random_theta(layout, scale=0.2)
    before, met = theta.copy(), list(turns(BatchDrawer(problem).draw(pieces, KEY)))
    examples = [example for turn in met for example in examples_of(problem, turn)]
    gradient = likelihood(problem, whole_words(layout, theta), examples)[1]

    run_pass(problem, theta, pieces)

    affixes = layout.subwords.incidence().T
    uses = np.r_[text.counts, text.counts, affixes @ text.counts]
    expected = np.vstack([gradient, affixes @ gradient[layout.inputs :][: layout.words]])
    expected *= np.minimum(np.sqrt(500 / uses), 4)[:, None]
    moved = (theta - before)[:, : layout.dim] / rate
    assert affixes.shape[0] > 5 and max(map(len, met)) == (3 if architecture == "cbow" else 1)
    assert np.linalg.norm(moved - expected) < 0.02 * np.linalg.norm(expected)


def test_the_prior_takes_each_rows_own_rate_too_so_the_optimum_stays():
    rate, text = 1e-4, topic_text(100, 12)
    text.counts[:] = np.geomspace(5000, 3, 12)
    edges = edges_of((0, 1, 2.0), (1, 11, 1.0), (0, 15, 1.0), (13, 22, 0.5))
    problem = problem_of(text, edges, lambda0=2.5, learning_rate=rate, rate_exponent=0.5)
    theta = random_theta(problem.layout)
    before = whole_words(problem.layout, theta)

    for number in range(PASSES):
        run_pass(problem, theta, NO_PIECES, number)

    factors = np.tile(np.minimum(np.sqrt(500 / text.counts), 4), 2)[:, None]
    expected = factors * posterior.log_prior(before, edges, 2.5, 3.5)[1]
    moved = (whole_words(problem.layout, theta) - before) / rate
    assert np.linalg.norm(moved - expected) < 0.02 * np.linalg.norm(expected)


@pytest.mark.parametrize("subwords", [None, (3, 4)])
def test_an_epochs_prior_steps_follow_its_gradient(subwords):
    rate = 1e-3
    edges = edges_of((0, 1, 2.0), (1, 2, 1.0), (0, 15, 1.0), (13, 14, 0.5), (3, 15, 1.0))
    problem = problem_of(
        topic_text(100, 12), edges, lambda0=2.5, lambda1=3.5, learning_rate=rate, subwords=subwords
    )
    theta = random_theta(problem.layout)
    before = whole_words(problem.layout, theta)

    for number in range(PASSES):
        run_pass(problem, theta, NO_PIECES, number)

    gradient = posterior.log_prior(before, edges, 2.5, 3.5)[1]
    moved = (whole_words(problem.layout, theta) - before) / rate
    assert np.linalg.norm(moved - gradient) < 0.02 * np.linalg.norm(gradient)


@pytest.mark.parametrize("lambda1", [3.5, 1e12, 1e300])
def test_a_hub_and_a_huge_lambda_stay_within_the_rows_that_they_average(lambda1):
    star = edges_of(*((0, leaf, 1.0) for leaf in range(1, 5000)))
    problem = problem_of(text_of(np.arange(5000)), star, lambda0=0, lambda1=lambda1)
    theta = random_theta(problem.layout)
    before = theta[:5000].copy()

    run_pass(problem, theta, NO_PIECES, SHRINKING_PASS)

    assert np.abs(theta[:5000]).max() <= np.abs(before).max()
    assert theta[:5000].std() < before.std()


def test_streams_take_turns_and_long_ones_keep_their_precision():
    """Each piece is a stream, and no word is in two of them or among the negatives."""
    rate, tokens = 0.1, 2600
    text = text_of(
        np.arange(tokens), [0, 300, 302, 1000, 2000, tokens], list(map(str, range(2650)))
    )
    text.counts[tokens:] = 10**9
    problem = problem_of(text, window=3, negatives=2, learning_rate=rate)
    theta, pieces = random_theta(problem.layout), np.array([2, 0, 1])
    expected = whole_words(problem.layout, theta)
    met = list(turns(BatchDrawer(problem).draw(pieces, KEY)))
    for turn in met:
        expected += rate * likelihood(problem, expected, examples_of(problem, turn))[1]

    run_pass(problem, theta, pieces)

    assert max(map(len, met)) == 3
    np.testing.assert_allclose(whole_words(problem.layout, theta), expected, atol=1e-4)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize("subwords", [None, (3, 4)])
def test_rows_in_16_bits_learn_what_rows_in_32_do(architecture, subwords, monkeypatch):
    edges = edges_of((0, 1, 2.0), (1, 45, 1.0))
    problem = problem_of(topic_text(2000), edges, architecture=architecture, subwords=subwords)
    before = random_theta(problem.layout, scale=0.1)

    def moved():
        backend = NumbaBackend(problem, {"theta": random_theta(problem.layout, scale=0.1)})
        for number in (SHRINKING_PASS, 0):
            backend.train(Pass(number, np.arange(2), KEY, passes=100), lambda _: None)
            theta = backend.state()["theta"]  # as a checkpoint does
        return theta - before

    exact = moved()
    monkeypatch.setattr("ordrum.training.native.cpu.backend.MIN_HALVED_BYTES", 0)
    assert 0 < np.linalg.norm(moved() - exact) < 0.02 * np.linalg.norm(exact)


def test_tiles_of_columns_learn_what_whole_rows_do(cache):
    """Run each way in a process of its own. No processor cuts 40 columns into tiles unasked."""
    program = """
import pickle, sys
from ordrum.training.native.cpu import backend as storage, simd as tiles
from ordrum.training.native.cpu.backend import NumbaBackend
tiles.TILE_LINES, learnt = int(sys.argv[1]), []
for problem, theta, part, storage.MIN_HALVED_BYTES in pickle.load(sys.stdin.buffer):
    backend = NumbaBackend(problem, {"theta": theta})
    backend.train(part, lambda _: None)
    learnt.append(backend.theta())
pickle.dump(learnt, sys.stdout.buffer)"""
    cases = []
    for architecture, halved_from in (("cbow", 10**9), ("skipgram", 0)):
        problem = problem_of(topic_text(2000), architecture=architecture, dim=40, subwords=(3, 4))
        before = random_theta(problem.layout, scale=0.1)
        cases.append((problem, before, Pass(0, np.arange(2), KEY, passes=100), halved_from))

    def learnt(lines, **variables):
        command, given = [sys.executable, "-c", program, str(lines)], pickle.dumps(cases)
        return pickle.loads(
            subprocess.check_output(command, input=given, env=os.environ | variables)
        )

    assert TILE_LINES >= 3
    whole, whole_halved = learnt(TILE_LINES)
    # The usual cache would take these kernels for the others.
    tiled, tiled_halved = learnt(2, NUMBA_CACHE_DIR=str(cache.mkdir("tiles-of-2-lines")))

    np.testing.assert_array_equal(tiled, whole)
    # In 16 bits, each tile draws its own bits for rounding.
    moved = np.linalg.norm(whole_halved - before)
    assert 0 < np.linalg.norm(tiled_halved - whole_halved) < 0.02 * moved


def test_steps_below_the_last_of_16_bits_add_up(monkeypatch):
    monkeypatch.setattr("ordrum.training.native.cpu.backend.MIN_HALVED_BYTES", 0)
    matrix = aligned_zeros(500, 32)
    matrix[:] = before = np.random.default_rng(0).normal(size=matrix.shape).astype(np.float16)
    storage = Storage(matrix, 32)
    storage.pack()
    np.testing.assert_array_equal(storage.unpacked(), before)
    storage.pack()

    # Rounding to the nearest would lose every one of these.
    factors = 1 - np.random.default_rng(1).uniform(0, 2e-4, 100)
    for factor in factors.tolist():
        shrink(storage.table, np.ones(1, np.float32), 1 / factor - 1, 0, len(matrix))

    ratio = np.abs(storage.unpacked()).sum() / np.abs(before).sum(dtype=float)
    assert 1 - ratio == pytest.approx(1 - factors.prod(), rel=0.05)


def test_padding_that_kernels_skip_is_zero_again_after_16_bits(monkeypatch):
    monkeypatch.setattr("ordrum.training.native.cpu.backend.MIN_HALVED_BYTES", 0)
    matrix = aligned_zeros(50, 32)
    matrix[:, :20] = 3
    storage = Storage(matrix, 20)
    storage.pack()

    shrink(storage.table, np.ones(1, np.float32), 1.0, 0, len(matrix))

    assert storage.table["row"].shape == (50, 24)
    np.testing.assert_array_equal(storage.unpacked(), [[1.5] * 20 + [0] * 12] * 50)


def test_rows_stay_in_32_bits_where_numba_may_not_convert_them(monkeypatch):
    """As under NUMBA_CPU_NAME=generic, where the conversion would call a missing function."""
    monkeypatch.setattr("ordrum.training.native.cpu.backend.MIN_HALVED_BYTES", 0)
    monkeypatch.setattr("numba.config.CPU_FEATURES", "")
    assert Storage(aligned_zeros(2, 16), 16).table["row"].dtype == np.float32


def test_measuring_learns_nothing():
    problem = problem_of(topic_text(2000))
    theta = random_theta(problem.layout)
    before = theta.copy()
    backend = NumbaBackend(problem, {"theta": theta})
    assert backend.measure(FIRST_PIECE) == backend.measure(FIRST_PIECE)
    np.testing.assert_array_equal(theta, before)


def test_the_vector_sigmoid_and_loss_match_scipy():
    @Kernel
    def apply(errors, losses):
        for row in range(len(errors)):
            error, loss = error_and_loss(load(errors, row))
            store(errors, row, error)
            store(losses, row, loss)

    margins = np.r_[np.linspace(-40, 40, 1597), -1e30, 1e30, np.nan].reshape(-1, 16)
    errors, losses = aligned_zeros(100, 16), aligned_zeros(100, 16)
    errors[:] = margins
    apply(as_table(errors), as_table(losses))
    np.testing.assert_allclose(errors.ravel()[:-1], expit(-margins).ravel()[:-1], atol=1e-5)
    np.testing.assert_allclose(losses, -log_expit(margins), atol=1e-5, rtol=1e-6)
