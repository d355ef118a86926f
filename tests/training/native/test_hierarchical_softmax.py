"""Hierarchical softmax and fastText's conventions, in both back ends, against their formulas."""

from collections import Counter
from dataclasses import replace

import device_cases
import numpy as np
import posterior
import pytest
from device_cases import ARCHITECTURES, KEY, by_rows, early_pass
from scipy.special import expit
from training_cases import (
    corpus_of,
    edges_of,
    positions,
    problem_of,
    random_theta,
    stem_sentences,
    text_of,
    topic_text,
)

import ordrum
from ordrum.errors import UserError
from ordrum.graphs.edges import Edges
from ordrum.training.huffman import END, huffman_paths, nodes_and_signs
from ordrum.training.native.cpu import outputs
from ordrum.training.native.cpu.backend import BatchDrawer, NumbaBackend
from ordrum.training.native.cpu.simd import as_table
from ordrum.training.native.gpu.adam import TorchBackend
from ordrum.training.native.loop import train
from ordrum.training.schedule import passes
from ordrum.training.settings import Settings

TREE = {"loss": "hierarchical-softmax"}
UNTIED = np.array([900, 31, 502, 77, 1300, 5, 211, 18, 2900, 143, 64, 350])
"""Counts in no order, whose sums never tie."""
SMALL = Settings(**TREE, dim=8, subsample=0, epochs=4, buckets=500)


def tree_problem(**keys):
    text = topic_text(tokens=100, words=12)
    text.counts[:] = UNTIED
    return problem_of(text, window=3, **TREE, **keys)


def by_formula(problem, theta, windows):
    """The log likelihood of (target, window) pairs, and the step of each row of theta."""
    layout, settings = problem.layout, problem.settings
    if settings.architecture == "skipgram":
        windows = [(target, [word]) for target, window in windows for word in window]
    sides = (layout.composed_inputs(theta.copy()), layout.output_vectors(theta))
    value, *steps = posterior.tree_log_likelihood(
        *(side.astype(np.float64) for side in sides), UNTIED, windows, settings.like_fasttext
    )
    return value, by_rows(layout, np.vstack(steps[::-1] if layout.inputs else steps))


def test_the_tree_is_huffmans():
    nodes, signs = nodes_and_signs(huffman_paths(UNTIED))
    for word, code in posterior.huffman_code(UNTIED).items():
        used = signs[word] != 0
        assert list(zip(nodes[word, used], signs[word, used] > 0, strict=True)) == code


@pytest.mark.parametrize("counts", [[7], [3, 3], [0, 0, 5], [1] * 37, 2 ** np.arange(50)])
def test_the_words_probabilities_sum_to_one(counts):
    paths = huffman_paths(np.array(counts))
    nodes, signs = nodes_and_signs(paths)
    scores = np.random.default_rng(0).normal(size=len(counts))[nodes]
    assert np.where(signs, expit(signs * scores), 1).prod(axis=1).sum() == pytest.approx(1)
    assert (paths[:, -1] == END).all()


def test_few_paths_reach_a_node_that_threads_share():
    counts = (1e9 / np.arange(1, 300_000)).astype(np.int64)
    text = replace(text_of([0, 1]), words=["w"] * len(counts), counts=counts)
    problem = problem_of(text, **TREE, architecture="skipgram")
    met = problem.uses[problem.layout.outputs :] / counts.sum()
    assert met[0] == pytest.approx(1) and met[outputs.TOP_NODES : -1].max() < 1 / 300


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize(
    "keys", [{}, {"subwords": (3, 4), "like_fasttext": True}, {"rate_exponent": 0.5}]
)
def test_numbas_loss_and_steps_are_the_formulas(architecture, keys, monkeypatch):
    monkeypatch.setattr(outputs, "TOP_NODES", 4)
    rate, problem = 1e-4, tree_problem(architecture=architecture, learning_rate=1e-4, **keys)
    theta = random_theta(problem.layout, scale=0.2)
    before, batch = theta.copy(), BatchDrawer(problem).draw(device_cases.FIRST_PIECE, KEY)
    value, steps = by_formula(problem, theta, [at[:2] for at in positions(batch)])
    if "rate_exponent" in keys:
        uses, code = np.tile(UNTIED, (2, 1)), posterior.huffman_code(UNTIED)
        uses[int(architecture == "skipgram")] = [
            max(1, sum(UNTIED[w] for w in code if node in dict(code[w]))) for node in range(12)
        ]
        steps *= np.minimum(np.sqrt(500 / uses.ravel()), 4)[:, None]

    backend = NumbaBackend(problem, {"theta": theta})
    unmoved = backend._learn(device_cases.FIRST_PIECE, KEY)
    backend.train(*early_pass())

    assert unmoved.loss == pytest.approx(-value, rel=1e-4)
    moved = (theta - before)[:, :8] / rate
    assert np.linalg.norm(moved - steps) < 0.02 * np.linalg.norm(steps)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize("keys", [{}, {"subwords": (3, 4), "like_fasttext": True}])
def test_torchs_loss_and_gradient_are_the_formulas(architecture, keys, monkeypatch):
    problem = tree_problem(architecture=architecture, batch_size=1000, **keys)
    theta = random_theta(problem.layout)
    value, steps = by_formula(problem, theta, [at[:2] for at in device_cases.drawn(problem)])
    backend = TorchBackend(problem, {"theta": theta})
    monkeypatch.setattr(backend, "_step", lambda _: backend._words.spread(backend._gradient))

    totals = backend.train(*early_pass())

    assert totals.loss == pytest.approx(-value, rel=1e-5)
    np.testing.assert_allclose(backend._gradient[:, :8], steps, atol=1e-4)


def test_threads_changes_to_the_top_of_the_tree_are_averaged():
    theta = random_theta(tree_problem().layout)
    before, table = theta.copy(), as_table(theta, 8)
    with outputs.own_top(table, 0.5) as one, outputs.own_top(table, 0.5) as other:
        one["row"] += 1
        other["row"] += 3
        np.testing.assert_array_equal(theta, before)
    np.testing.assert_allclose(theta[:, :8], before[:, :8] + 2, atol=1e-6)


@pytest.mark.parametrize("backend", ["numba", "torch"])
def test_like_fasttext_a_words_chance_to_be_in_the_window_falls_evenly(backend):
    text = text_of(np.arange(8000), words=list(map(str, range(8000))))
    problem, distances = problem_of(text, window=4, like_fasttext=True), Counter()
    pieces = np.arange(8)
    if backend == "numba":
        cpu = NumbaBackend(problem, {"theta": random_theta(problem.layout)})
        batches = [cpu._drawer.draw(some, KEY) for some in cpu._batches(pieces, KEY)]
        met = [at for batch in batches for at in positions(batch)]
    else:
        met = list(device_cases.drawn(problem, pieces))
    for target, window, _ in met:
        distances.update(abs(word - target) for word in window)
    shares = {distance: count / 2 / len(met) for distance, count in distances.items()}
    assert shares == pytest.approx({1: 1, 2: 0.75, 3: 0.5, 4: 0.25}, abs=0.005)
    keys = {part.key % 4 for part in passes(text, replace(problem.settings, epochs=30))}
    assert keys == {0, 1, 2, 3}


def cosines(matrix):
    units = matrix / np.linalg.norm(matrix, axis=1, keepdims=True)
    return units @ units.T


@pytest.mark.parametrize("architecture", ARCHITECTURES)
@pytest.mark.parametrize("keys", [{"threads": 3}, {"backend": "torch", "batch_size": 500}])
def test_it_learns_topics_and_every_edge_ties_the_word_vectors(architecture, keys):
    # The prior steps only between passes, so a pass's text must not pull a word far.
    text, settings = (
        topic_text(4000),
        replace(SMALL, architecture=architecture, lambda1=1e4, **keys),
    )
    # Word 0 to word 1, and word 2 to the context of word 3. All four have different topics.
    free, tied = (train(text, e, settings) for e in (Edges.none(), edges_of((0, 1, 1), (2, 43, 1))))
    nearest = (cosines(free.word) - 2 * np.eye(40)).argmax(axis=1)
    assert (nearest % 4 == np.arange(40) % 4).all() and free.context is None
    for pair in (0, 1), (2, 3):
        assert cosines(tied.word)[pair] > 0.9 > 0.6 > cosines(free.word)[pair]


def test_two_words_keep_their_strongest_edge_when_contexts_go():
    moved = edges_of((0, 11, 1.0), (1, 10, 3.0), (2, 12, 1.0), (14, 13, 2.0)).without_contexts(10)
    assert list(zip(moved.a, moved.b, moved.weight, strict=True)) == [(0, 1, 3), (3, 4, 2)]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({**TREE, "tie_contexts": True}, "no context vectors to tie"),
        ({**TREE, "backend": "triton", "device": "cuda"}, "triton can't honour `loss`"),
        ({"like_fasttext": True, "engine": "gensim"}, "gensim can't honour `like_fasttext`"),
    ],
)
def test_what_would_be_ignored_is_refused(keys, cause):
    with pytest.raises(UserError, match=cause):
        ordrum.train(corpus_of(topic_text(1000)), preset="thesis", **keys)


def test_a_word_that_repeats_one_ngram_does_not_make_training_diverge():
    rule = ["_" * 70, "_" * 72] * 4
    texts = [words + rule * (n % 20 == 0) for n, words in enumerate(stem_sentences())]
    keys = {"architecture": "skipgram", "loss": "hierarchical-softmax", "subwords": (3, 6)}
    keys |= {"window": 8, "dim": 16, "epochs": 2, "subsample": 0, "learning_rate": 0.05}
    vectors = ordrum.train(texts, recipe="tokenised", preset="thesis", threads=1, **keys)
    assert vectors.lengths[vectors.rows[rule[0]]] < 5 * np.median(vectors.lengths)
