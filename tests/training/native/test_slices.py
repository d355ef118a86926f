"""A text in slices: its rows, ties and examples, and the CPU kernel's steps on it."""

from collections import Counter

import numpy as np
import posterior
import pytest
from scipy.special import log_expit
from scipy.stats import chisquare
from slice_cases import plain_gradient, sliced, three_groups
from training_cases import edges_of, examples_at, positions, problem_of, random_theta, text_of

from ordrum.corpus.text import PIECE
from ordrum.training.model import Model
from ordrum.training.native import loop
from ordrum.training.native.cpu.backend import BatchDrawer, NumbaBackend
from ordrum.training.native.slices import Passages, SliceRows
from ordrum.training.schedule import Pass

ARCHITECTURES = ["cbow", "skipgram"]


def met_in(problem, number, key=7):
    pieces = np.arange(problem.text.pieces)
    return positions(
        BatchDrawer(problem).draw(pieces[problem.text.slice_of(pieces) == number], key)
    )


def test_each_token_meets_its_own_window_with_its_slices_row():
    documents, of_document = [0, 3, 2500, 2510, 2511, 2600, 2640], [1, 0, -1, 1, 1, 0]
    ids = np.random.default_rng(0).integers(30, size=2640)
    rows, text = sliced(text_of(ids, documents), of_document)
    for number in (0, 1):
        expected = Counter(
            (ids[at], *(ids[i] for i in range(max(a, at - 2), min(b, at + 3)) if i != at))
            for a, b, own in zip(documents, documents[1:], of_document, strict=False)
            for at in range(a, b)
            if own == number and b - a > 1
        )
        met = met_in(problem_of(text, window=2), number)
        assert Counter((rows.words[row], *window) for row, window, _ in met) == expected
        assert {rows.slices[r] for row, _, noise in met for r in (row, *noise)} == {number}


@pytest.mark.parametrize("exponent", [None, 0.0])
def test_tokens_are_kept_and_negatives_drawn_within_each_slice(exponent):
    counts = np.array([[30_000, 9000, 1000], [500, 2500, 7000]])
    ids = [np.random.default_rng(0).permutation(np.repeat([0, 1, 2], each)) for each in counts]
    rows, text = sliced(text_of(np.concatenate(ids), [0, 40_000, 50_000]), [0, 1])
    problem = problem_of(text, subsample=0.1, noise_exponent=exponent, window=1)
    for number, own in enumerate(counts):
        met = met_in(problem, number)
        kept = own * np.minimum(1, np.sqrt(0.1 * own.sum() / own))
        assert np.bincount(rows.words[[at[0] for at in met]]) == pytest.approx(kept, rel=0.05)
        noise = kept if exponent is None else np.ones(3)
        drawn = np.bincount(rows.words[[at[2][0] for at in met[::8]]])
        assert chisquare(drawn, noise / noise.sum() * drawn.sum()).pvalue > 1e-3


def test_held_out_passages_reach_neither_windows_nor_negatives():
    passages = Passages.of(text_of(np.arange(12 * PIECE) // PIECE), np.zeros(1, np.int32))
    rows, (rest, spared) = SliceRows.of(passages, 1, True), passages.split(10)
    met = met_in(problem_of(rows.text_of(rest), window=1, noise_exponent=-0.5), 0)
    assert spared.starts.tolist() == [5 * PIECE]
    assert len(met) == 11 * PIECE
    assert not any(5 in (word, *window, *noise) for word, window, noise in met)
    assert not any({word, *window} == {4, 6} for word, window, _ in met)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize("pooled", [False, True])
def test_small_steps_follow_the_gradient(architecture, pooled):
    rate, text = 1e-5, three_groups()[1]
    problem = problem_of(
        text.pooled() if pooled else text, architecture=architecture, learning_rate=rate
    )
    theta = random_theta(problem.layout, scale=0.15)
    before = theta.copy()
    examples = [
        e for n in range(3) for at in met_in(problem, n) for e in examples_at(architecture, *at)
    ]
    plain = getattr(posterior, f"{architecture}_log_likelihood")
    value, gradient = plain_gradient(lambda _, *rest: plain(*rest), problem, theta, examples)

    part = Pass(0, np.array([2, 0, 1]), 7, passes=10**9)
    totals = NumbaBackend(problem, {"theta": theta}).train(part, lambda _: None)

    assert np.linalg.norm((theta - before)[:, :8] / rate - gradient) < 0.02 * np.linalg.norm(
        gradient
    )
    assert totals.loss == pytest.approx(-value, rel=0.01)


def test_a_model_is_measured_on_all_of_a_text():
    text = sliced(text_of([0, 0, 0, 1, 1], [0, 3, 5]), [0, 1])[1]
    word, context = np.random.default_rng(0).normal(size=(2, 2, 8)).astype(np.float32)
    settings = problem_of(text, window=1, negatives=2).settings
    scores = np.sum(word * context, axis=1)[[0, 0, 0, 1, 1]] * [1, 2, 1, 1, 1]
    expected = -np.mean(log_expit(scores) + 2 * log_expit(-scores))
    assert loop.measure(text, Model(word, context), settings).mean_loss == pytest.approx(
        expected, 1e-4
    )


def variance_between(edges, one, other):
    """Of the difference between two vertices under the prior: their effective resistance."""
    size = max(edges.a.max(), edges.b.max()) + 1
    laplacian = -posterior.log_prior(np.eye(size), edges, 0, 1)[1]
    difference = np.eye(size)[one] - np.eye(size)[other]
    return difference @ np.linalg.pinv(laplacian) @ difference


def test_a_gap_leaves_a_chain_as_if_its_links_were_there():
    ids = [0, 1, 0, 0, 0, 0, 0, 1, 0, 1]
    rows = sliced(text_of(ids, [0, 2, 4, 6, 8, 10]), range(5))[0]
    for word in (0, 1):
        assert variance_between(
            rows.ties(), rows.rows_in(0)[word], rows.rows_in(4)[word]
        ) == pytest.approx(4)


@pytest.mark.parametrize("groups", [2, 7])
def test_any_two_groups_are_tied_alike_however_many_there_are(groups):
    rows = sliced(text_of([0] * groups, list(range(groups + 1))), range(groups), ordered=False)[0]
    for other in range(1, groups):
        assert variance_between(rows.ties(), 0, other) == pytest.approx(1)


def test_a_graph_acts_in_each_slice_that_has_its_words_and_keeps_its_weight():
    rows = sliced(text_of([0, 1, 2, 0, 1, 0, 2], [0, 3, 5, 7]), range(3))[0]
    edges = rows.in_each_slice(edges_of((0, 1, 1.0), (1, 2, 3.0), (2, 3, 4.0), (4, 5, 6.0)))
    weights = Counter()
    for a, b, weight in zip(edges.a, edges.b, edges.weight, strict=True):
        weights[a, b] += weight
    assert weights == {(0, 1): 0.5, (3, 4): 0.5, (1, 2): 3, (2, 7): 2, (6, 7): 2, (8, 9): 6}
