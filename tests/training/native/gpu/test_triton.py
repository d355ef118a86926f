"""The Triton kernel, in Triton's interpreter, against the plain statement of the update."""

import shutil
import sys
import sysconfig
from collections import defaultdict

import numpy as np
import pytest
import torch
from device_cases import (
    ARCHITECTURES,
    FIRST_PIECE,
    KEY,
    NO_PIECES,
    all_examples,
    by_rows,
    drawn,
    early_pass,
    likelihood,
)
from training_cases import (
    affixed_text,
    edges_of,
    examples_at,
    problem_of,
    random_theta,
    text_of,
    topic_text,
    whole_words,
)

pytest.importorskip("triton", reason="Triton is for Linux only")

import posterior
from posterior import Example

from ordrum.errors import UserError
from ordrum.training.native.gpu import sgd
from ordrum.training.native.gpu.draws import ChunkDrawer
from ordrum.training.native.gpu.sgd import busiest_row, most_programs, ngram_gains
from ordrum.training.schedule import PASSES


def run_pass(problem, theta, *part):
    backend = sgd.TritonBackend(problem, {"theta": theta})
    totals = backend.train(*early_pass(*part))
    backend.close()
    return totals


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize(
    ("dim", "window", "negatives", "subwords"), [(8, 1, 1, None), (40, 2, 9, (2, 4))]
)
def test_small_steps_of_several_programs_follow_the_gradient(
    architecture, dim, window, negatives, subwords, monkeypatch
):
    monkeypatch.setattr(sgd, "most_programs", lambda _: 3)
    rate = 2e-5
    problem = problem_of(
        text_of(np.random.default_rng(0).integers(9, size=26), [0, 1, 11, 26]),
        architecture=architecture,
        dim=dim,
        window=window,
        negatives=negatives,
        subwords=subwords,
        learning_rate=rate,
    )
    layout = problem.layout
    theta = random_theta(layout, scale=0.15)
    before = theta.copy()
    value, gradient = likelihood(problem, whole_words(layout, theta), all_examples(problem))

    totals = run_pass(problem, theta)

    moved, expected = (theta - before)[:, :dim] / rate, by_rows(layout, gradient)
    assert np.linalg.norm(moved - expected) < 0.02 * np.linalg.norm(expected)
    windows = [window for _, window, _ in drawn(problem)]
    examples = 25 if architecture == "cbow" else sum(map(len, windows))
    assert totals == pytest.approx((-value, examples, 25), rel=0.005)
    assert not theta[:, dim:].any()


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_each_row_takes_its_own_rate_on_the_text_and_on_the_prior(architecture):
    text = affixed_text(26)
    text.counts[:] = np.geomspace(20_000, 3, len(text.words))
    keys = {"architecture": architecture, "window": 2, "subwords": "affixes", "learning_rate": 1e-4}

    def moved(edges, part, **more):
        problem = problem_of(text, edges, **keys | more)
        theta = random_theta(problem.layout, scale=0.15)
        run_pass(problem, theta, *part)
        return problem.rate_factors()[:, None], theta - random_theta(problem.layout, scale=0.15)

    for case in ((None, ()), (edges_of((0, 5, 9.0), (1, 20, 9.0)), (NO_PIECES, 3))):
        (_, plain), (factors, scaled) = moved(*case), moved(*case, rate_exponent=0.5)
        assert np.linalg.norm(scaled - factors * plain) < 0.02 * np.linalg.norm(scaled)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_large_steps_are_sequential_gradient_ascent(architecture):
    """Exactly so while no word occurs twice in a window."""
    rate = 0.1
    text = text_of(np.arange(24) % 10, [0, 2, 24], [str(word) for word in range(50)])
    problem = problem_of(text, architecture=architecture, window=3, negatives=2, learning_rate=rate)
    theta = random_theta(problem.layout)
    expected = whole_words(problem.layout, theta)
    for target, window, noise in drawn(problem):
        steps = [examples_at("cbow", target, window, noise)]
        if architecture == "skipgram":
            outputs = enumerate([target, *noise])
            steps = [[Example(word, [row], k == 0) for word in window] for k, row in outputs]
        for examples in steps:
            expected += rate * likelihood(problem, expected, examples)[1]

    run_pass(problem, theta)

    np.testing.assert_allclose(whole_words(problem.layout, theta), expected, atol=2e-6)


def test_rows_beyond_two_billion_numbers_are_reached(tmp_path):
    """Theta is a sparse file, of which only the first and last rows are touched."""
    problem = problem_of(text_of([0, 1, 2, 1]), dim=16, window=1, negatives=1)
    near = random_theta(problem.layout)
    far = np.memmap(tmp_path / "theta", np.float32, "w+", shape=(2**27 + 6, 16))
    far[-6:] = near
    chunk = ChunkDrawer(problem, False).draw(FIRST_PIECE, KEY)
    tensors = *chunk[:3], chunk.is_target.view(torch.int8), chunk.negatives, *chunk[:2]
    for theta in (near, far):
        first, sums = len(theta) - 6, torch.zeros(2, dtype=torch.float64)
        numbers = first + 3, first, 4, 4, 0.1, 0.1
        constants = sgd.kernel_constants(problem)
        factors = torch.empty(len(theta))
        factors[-6:] = 1
        sgd.learn[(1,)](torch.from_numpy(theta), factors, *tensors, sums, *numbers, **constants)
    (tmp_path / "theta").unlink()
    assert (near != random_theta(problem.layout)).all()
    np.testing.assert_array_equal(far[-6:], near)


@pytest.mark.parametrize(
    ("compiler", "cause"),
    [(None, "found no compiler"), ("no-such-cc", "no-such-cc is missing"), ("cc", "cc failed")],
)
def test_a_node_without_a_compiler_or_headers_is_told_so(compiler, cause, monkeypatch, tmp_path):
    """The interpreter compiles nothing, so a stand-in calls Triton's builder as a launch does."""
    from triton.runtime.build import compile_module_from_src

    def launch(*_, **__):
        compile_module_from_src("#include <Python.h>", "launcher")

    if compiler == "cc" and not shutil.which("cc"):
        pytest.skip("There is no C compiler")
    monkeypatch.setattr(sgd, "learn", defaultdict(lambda: launch))
    monkeypatch.setattr(sysconfig, "get_paths", lambda **_: {"include": str(tmp_path)})
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path))
    monkeypatch.delenv("CC", raising=False)
    # Triton remembers the first compiler that it found.
    if find := getattr(sys.modules["triton.runtime.build"], "_find_compiler", None):
        monkeypatch.setattr("triton.runtime.build._find_compiler", find.__wrapped__)
    monkeypatch.setenv(*(("CC", compiler) if compiler else ("PATH", str(tmp_path))))
    problem = problem_of(text_of(np.arange(6)))
    with pytest.raises(UserError, match=rf"Python\.h.*{cause}.*`backend: torch`"):
        run_pass(problem, random_theta(problem.layout))


def test_measuring_learns_nothing():
    problem = problem_of(text_of(np.arange(6)), window=1)
    theta = random_theta(problem.layout)
    backend = sgd.TritonBackend(problem, {"theta": theta})
    value = likelihood(problem, whole_words(problem.layout, theta), all_examples(problem, key=0))[0]
    assert backend.measure(FIRST_PIECE) == pytest.approx((-value, 6, 6), rel=1e-5)
    backend.close()
    np.testing.assert_array_equal(theta, random_theta(problem.layout))


@pytest.mark.parametrize("subwords", [None, (3, 4)])
def test_the_passes_of_an_epoch_follow_the_priors_gradient(subwords):
    edges = edges_of((0, 1, 2.0), (1, 2, 1.0), (0, 2, 1.0), (0, 15, 1.0), (13, 14, 0.5))
    problem = problem_of(topic_text(100, 12), edges, learning_rate=1e-3, subwords=subwords)
    theta = random_theta(problem.layout)
    before = whole_words(problem.layout, theta)
    for number in range(PASSES):
        run_pass(problem, theta, NO_PIECES, number)
    moved = whole_words(problem.layout, theta) - before
    expected = 1e-3 * posterior.log_prior(before, edges, 1, 3.5)[1]
    assert np.linalg.norm(moved - expected) < 0.02 * np.linalg.norm(expected)


def test_the_ends_of_a_strong_edge_meet_and_do_not_swap():
    problem = problem_of(topic_text(100, 12), edges_of((0, 1, 1.0)), lambda1=1e300)
    theta = random_theta(problem.layout)
    run_pass(problem, theta, NO_PIECES)
    np.testing.assert_allclose(theta[0], theta[1], atol=1e-6)


def test_frequent_words_and_high_rates_allow_fewer_programs():
    text = text_of(np.r_[np.zeros(1000), np.arange(1, 9001)])
    assert busiest_row(problem_of(text)) == pytest.approx(0.1 * 10)
    assert busiest_row(problem_of(text, negatives=19)) == pytest.approx(0.1 * 20)
    thinned = most_programs(problem_of(text, subsample=1e-5))
    assert thinned > 20 * most_programs(problem_of(text))
    assert most_programs(problem_of(text, subsample=1e-5, learning_rate=0.05)) == thinned // 2


def test_subwords_cost_no_programs_since_a_common_ngram_takes_shorter_steps():
    text = text_of(np.arange(1000), words=[f"{chr(0x4E00 + i)}en" for i in range(1000)])
    problem = problem_of(text, architecture="skipgram", subwords=(3, 3))
    programs = most_programs(problem)
    assert programs == most_programs(problem_of(text, architecture="skipgram")) > 790
    gains = np.sort(ngram_gains(problem, programs))
    # Every word has "en>", so each other program holds it ten times, where eight are allowed.
    assert gains[0] == pytest.approx(8 / (10 * (programs - 1)))
    assert np.median(gains) == 1 == ngram_gains(problem, 1).min()


def test_each_ngram_takes_its_own_share_of_the_step(monkeypatch):
    problem = problem_of(text_of([0, 1, 2]), window=1, subwords=(2, 4), learning_rate=1e-3)
    layout = problem.layout
    gains = np.linspace(0, 1, layout.rows - layout.ngrams, dtype=np.float32)
    monkeypatch.setattr(sgd, "ngram_gains", lambda *_: gains)
    theta = random_theta(layout)
    run_pass(problem, theta)
    moved = theta - random_theta(layout)
    whole = layout.subwords.incidence().T @ moved[layout.inputs : layout.ngrams]
    np.testing.assert_allclose(moved[layout.ngrams :], gains[:, None] * whole, atol=5e-7)
