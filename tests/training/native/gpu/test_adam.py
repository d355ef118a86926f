"""The torch back end against the PELP authors' library and the plain statement."""

from dataclasses import replace

import numpy as np
import posterior
import pytest
import torch
from device_cases import ARCHITECTURES, FIRST_PIECE, all_examples, by_rows, early_pass, likelihood
from scipy import sparse
from training_cases import (
    affixed_text,
    authors_case,
    edges_of,
    problem_of,
    random_theta,
    text_of,
    topic_text,
    whole_words,
)

from ordrum.errors import UserError
from ordrum.graphs.edges import Edges
from ordrum.training.native.checkpoint import Checkpoint
from ordrum.training.native.gpu import adam, draws
from ordrum.training.native.gpu import adam as objective
from ordrum.training.native.gpu.sparse import SparseRows
from ordrum.training.native.loop import train
from ordrum.training.schedule import passes
from ordrum.training.settings import Settings

SMALL = Settings(backend="torch", dim=8, subsample=0, epochs=2, buckets=500, batch_size=500)
EDGES = edges_of((0, 1, 2.0), (1, 2, 1.0), (0, 15, 1.0), (13, 14, 0.5))


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_the_likelihood_matches_the_authors_library(data, architecture):
    case = authors_case(data)
    theta = torch.tensor(case["theta"], dtype=torch.float32)
    value, gradient, alphas = 0, torch.zeros_like(theta), len(theta) // 2
    for target, context, observed in case["examples"]:
        rows = [alphas + word for word in context]
        if architecture == "cbow":
            parts = [([*rows[:2], 0, *rows[2:]], [1.0, 1, 0, 1, 1], target)]
        else:
            parts = [([target, 0, 0], [1.0, 0, 0], row) for row in rows]
        for inputs, window, output in parts:
            batch = map(torch.tensor, (inputs, [window], [[output]], [1.0 if observed else -1.0]))
            value += getattr(objective, architecture)(theta, objective.Minibatch(*batch), gradient)[
                0
            ]
    expected = case["expected"][f"{architecture}_log_likelihood"]
    assert float(value) == pytest.approx(expected[0], abs=1e-5)
    np.testing.assert_allclose(gradient, expected[1], atol=1e-5)


def test_the_prior_matches_the_authors_library(data):
    case = authors_case(data)
    theta = torch.tensor(case["theta"], dtype=torch.float32)
    slope = objective.graph_slope(case["edges"], case["lambda1"], len(theta), "cpu")
    gradient = slope.add_product(theta, -case["lambda0"] * theta)
    value, expected = case["expected"]["log_prior"]
    np.testing.assert_allclose(gradient, expected, atol=1e-5)
    assert float((theta * gradient).sum() / 2) == pytest.approx(value, rel=1e-6)  # a quadratic


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize("subwords", [None, (3, 4), "affixes"])
def test_full_batches_are_adam_on_the_plain_posterior(architecture, subwords, monkeypatch):
    monkeypatch.setattr(adam, "_CACHED_FLOATS", 0)
    monkeypatch.setattr(adam, "_ROWS_IN_A_TENSOR", 10)
    problem = problem_of(
        affixed_text(100) if subwords == "affixes" else topic_text(100, 12),
        EDGES,
        architecture=architecture,
        subwords=subwords,
        window=3,
        lambda0=2.5,
        learning_rate=0.02,
        batch_size=1000,
    )
    layout, examples = problem.layout, all_examples(problem)
    expected = random_theta(layout)[:, :8].astype(np.float64)
    backend = adam.TorchBackend(problem, {"theta": random_theta(layout)})
    mean = square = 0
    for step in (1, 2, 3):
        whole = whole_words(layout, expected)
        value, gradient = likelihood(problem, whole, examples)
        gradient = by_rows(layout, gradient + posterior.log_prior(whole, EDGES, 0, 3.5)[1])
        gradient -= 2.5 * expected
        mean, square = 0.9 * mean + 0.1 * gradient, 0.999 * square + 0.001 * gradient**2
        expected += 0.02 * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.999**step)) + 1e-7)

        assert backend.train(*early_pass()).loss == pytest.approx(-value, rel=1e-4)

    np.testing.assert_allclose(backend.theta()[:, :8], expected, atol=1e-4)
    assert not backend.theta()[:, 8:].any()
    backend.close()


@pytest.mark.parametrize("batch_size", [130, 1700, 10**6])
def test_batches_have_their_size_and_the_prior_counts_once_an_epoch(batch_size, monkeypatch):
    monkeypatch.setitem(draws._DRAWS_IN_A_CHUNK, "cpu", 1)
    decays = []
    monkeypatch.setattr(adam, "adam", lambda *_, weight_decay, **__: decays.append(weight_decay))
    problem = problem_of(topic_text(16_000), lambda0=2.5, epochs=1, batch_size=batch_size)
    backend = adam.TorchBackend(problem, {"theta": random_theta(problem.layout)})
    for part in passes(problem.text, problem.settings):
        backend.train(part, lambda _: None)
    backend.close()
    assert len(decays) == 8 * -(-2020 // batch_size)
    assert sum(decays) == pytest.approx(2.5)


def test_measuring_learns_nothing():
    problem = problem_of(topic_text(100, 12))
    theta = random_theta(problem.layout)
    backend = adam.TorchBackend(problem, {"theta": theta.copy()})
    value = likelihood(problem, whole_words(problem.layout, theta), all_examples(problem, key=0))[0]
    assert backend.measure(FIRST_PIECE) == pytest.approx((-value, 100, 100), rel=1e-5)
    np.testing.assert_array_equal(backend.theta(), theta)
    backend.close()


def test_a_sparse_product_with_empty_rows_and_a_hub():
    random = np.random.default_rng(0)
    matrix = random.random((5, 900)) * (random.random((5, 900)) < [[0], [1], [0.1], [0.6], [0]])
    vectors = random.normal(size=(900, 4)).astype(np.float32)
    rows = SparseRows(sparse.csr_array(matrix), "cpu")
    product = rows.add_product(torch.from_numpy(vectors), torch.ones(5, 4), 0.5)
    np.testing.assert_allclose(product, 1 + 0.5 * matrix @ vectors, atol=1e-4)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize("subwords", [None, (3, 5)])
def test_the_defaults_find_topics_in_a_small_text(architecture, subwords):
    settings = replace(SMALL, architecture=architecture, subwords=subwords, batch_size=None)
    words = train(topic_text(), Edges.none(), settings).word
    words = words / np.linalg.norm(words, axis=1, keepdims=True)
    nearest = np.argsort(-words @ words.T, axis=1)[:, 1]
    assert np.mean(nearest % 4 == np.arange(40) % 4) > 0.9


def test_a_huge_lambda_leaves_the_vectors_finite():
    model = train(topic_text(2000), EDGES, replace(SMALL, lambda0=1e300, lambda1=1e300))
    assert np.isfinite(model.word).all()


def test_a_text_without_a_context_is_an_error():
    with pytest.raises(UserError, match="No two words"):
        train(text_of(np.arange(20), list(range(21))), Edges.none(), replace(SMALL, subsample=1e-9))


def test_threads_are_honoured_and_given_back(monkeypatch):
    seen, before = set(), torch.get_num_threads()
    monkeypatch.setattr(adam, "adam", lambda *_, **__: seen.add(torch.get_num_threads()))
    train(topic_text(100, 12), EDGES, replace(SMALL, threads=before + 1))
    assert (seen, torch.get_num_threads()) == ({before + 1}, before)


class SavedAtPassEleven(Checkpoint):
    def is_due(self):
        self.passes = getattr(self, "passes", 0) + 1
        return self.passes == 11


@pytest.mark.parametrize("subwords", [None, (3, 4)])
def test_a_resumed_run_ends_with_the_bytes_of_an_unbroken_one(tmp_path, subwords):
    text, settings = topic_text(10_000), replace(SMALL, subwords=subwords)
    unbroken = train(text, EDGES, settings, SavedAtPassEleven(tmp_path / "saved", "key"))
    checkpoint = Checkpoint(tmp_path / "saved", "key")

    resumed = train(text, EDGES, settings, checkpoint)

    assert checkpoint.earlier_seconds > 0
    assert resumed.word.tobytes() == unbroken.word.tobytes()
    assert [epoch.loss for epoch in resumed.epochs] == [epoch.loss for epoch in unbroken.epochs]


def test_another_back_ends_checkpoint_is_not_used(tmp_path):
    text, on_numba = topic_text(10_000), replace(SMALL, backend="numba")
    train(text, EDGES, on_numba, SavedAtPassEleven(tmp_path / "saved", "key"))
    checkpoint = Checkpoint(tmp_path / "saved", "key")
    model = train(text, EDGES, SMALL, checkpoint)
    assert checkpoint.earlier_seconds == 0
    assert model.word.tobytes() == train(text, EDGES, SMALL).word.tobytes()
