from dataclasses import replace

import fasttext
import numpy as np
import posterior
import pytest
from gensim.models.fasttext import ft_ngram_hashes, load_facebook_vectors
from scipy.optimize import minimize
from training_cases import edges_of, save_bin, text_of, topic_text

from ordrum.errors import UserError
from ordrum.graphs.edges import Edges
from ordrum.training.native.checkpoint import Checkpoint
from ordrum.training.native.loop import train
from ordrum.training.settings import Settings
from ordrum.vectors.subwords import all_ngrams, ngram_buckets

SMALL = Settings(dim=8, subsample=0, epochs=3, buckets=500)
NO_EDGES = Edges.none()


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def cosines(matrix):
    return unit(matrix) @ unit(matrix).T


@pytest.mark.parametrize("architecture", ["cbow", "skipgram"])
@pytest.mark.parametrize(("subwords", "threads"), [(None, 1), (None, 3), ((3, 5), 2)])
def test_finds_planted_topics(architecture, subwords, threads):
    settings = replace(SMALL, architecture=architecture, subwords=subwords, threads=threads)
    model = train(topic_text(), NO_EDGES, settings)
    nearest = np.argsort(-cosines(model.word), axis=1)[:, 1]
    assert np.mean(nearest % 4 == np.arange(40) % 4) > 0.9
    assert model.epochs[-1].loss < 6 * np.log(6) - 5 * np.log(5) - 0.2  # a guess by frequency
    assert [epoch.tokens_kept for epoch in model.epochs] == [20_000] * 3


@pytest.mark.parametrize("architecture", ["cbow", "skipgram"])
@pytest.mark.parametrize("subwords", [None, (3, 6)])
def test_an_edge_pulls_together_the_exported_vectors_that_it_names(architecture, subwords):
    settings = replace(SMALL, architecture=architecture, subwords=subwords)
    tied = train(topic_text(), edges_of((0, 1, 1e4), (42, 43, 1e4)), settings)
    free = train(topic_text(), NO_EDGES, settings)
    assert cosines(tied.word)[0, 1] > 0.95 > 0.8 > cosines(free.word)[0, 1]
    assert cosines(tied.context)[2, 3] > 0.95 > 0.8 > cosines(free.context)[2, 3]


def test_the_seed_alone_decides_the_bytes():
    runs = [train(topic_text(), NO_EDGES, replace(SMALL, seed=seed)).word for seed in (1, 1, 2)]
    assert runs[0].tobytes() == runs[1].tobytes() != runs[2].tobytes()


@pytest.mark.parametrize("architecture", ["cbow", "skipgram"])
def test_reaches_the_optimum_of_the_expected_log_posterior(architecture):
    text = topic_text(tokens=400, words=12, topics=3, length=20)
    edges = edges_of((0, 1, 1.0), (2, 16, 2.0), (17, 18, 1.0), (4, 5, 3.0))
    settings = replace(
        SMALL, architecture=architecture, dim=4, window=2, negatives=2, lambda0=2.5, epochs=400
    )
    windows = np.zeros((400, 12))
    for at in range(400):
        for other in range(max(at - 2, at // 20 * 20), min(at + 3, at // 20 * 20 + 20)):
            windows[at, text.ids[other]] += other != at
    targets = np.eye(12)[text.ids]
    if architecture == "skipgram":
        windows, targets = np.eye(12), windows.T @ targets
    noise = targets.sum(axis=1, keepdims=True) * 2 * text.counts / 400
    inputs, outputs = np.s_[12:], np.s_[:12]
    if architecture == "skipgram":
        inputs, outputs = outputs, inputs

    def log_posterior(flat):
        theta = flat.reshape(24, 4)
        scores = windows @ theta[inputs] @ theta[outputs].T
        likelihood = -np.sum(targets * np.logaddexp(0, -scores) + noise * np.logaddexp(0, scores))
        return likelihood + posterior.log_prior(theta, edges, 2.5, 3.5)[0]

    start = np.random.default_rng(0).normal(0, 0.1, 96)
    best = -minimize(lambda flat: -log_posterior(flat), start, method="L-BFGS-B").fun
    model = train(text, edges, settings)
    reached = log_posterior(np.vstack([model.word, model.context]).astype(float))
    assert reached == pytest.approx(best, rel=0.01)
    assert reached - log_posterior(np.zeros(96)) > 0.97 * (best - log_posterior(np.zeros(96)))


class Killed(Exception):
    pass


class DyingCheckpoint(Checkpoint):
    def save(self, state, progress):
        super().save(state, progress)
        if progress.passes == 11:
            raise Killed


def killed_run(path, edges, settings):
    with pytest.raises(Killed):
        train(topic_text(), edges, settings, DyingCheckpoint(path, "key", interval=0))


@pytest.mark.parametrize("subwords", [None, (3, 4)])
def test_a_resumed_run_ends_with_the_bytes_of_an_unbroken_one(tmp_path, subwords):
    edges, settings = edges_of((0, 1, 1.0), (2, 43, 1.0)), replace(SMALL, subwords=subwords)
    killed_run(tmp_path / "saved", edges, settings)
    checkpoint = Checkpoint(tmp_path / "saved", "key")

    resumed = train(topic_text(), edges, settings, checkpoint)

    unbroken = train(topic_text(), edges, settings)
    assert checkpoint.earlier_seconds > 0
    assert resumed.word.tobytes() == unbroken.word.tobytes()
    assert [epoch.loss for epoch in resumed.epochs] == [epoch.loss for epoch in unbroken.epochs]


def test_a_checkpoint_of_another_run_or_a_damaged_one_is_not_used(tmp_path):
    path = tmp_path / "saved"
    killed_run(path, NO_EDGES, SMALL)
    assert Checkpoint(path, "key").load()[1].passes == 11
    assert Checkpoint(path, "other").load() is None
    whole = path.read_bytes()
    for damaged in (b"", whole[:-100], whole[:2000] + b"\xff\xff" + whole[2002:]):
        path.write_bytes(damaged)
        assert Checkpoint(path, "key").load() is None


@pytest.mark.parametrize("rate", [0.5, 50])
def test_divergence_names_the_setting_to_change(rate):
    with pytest.raises(UserError, match=r"diverged.*`learning_rate`"):
        train(topic_text(), NO_EDGES, replace(SMALL, learning_rate=rate))


def test_a_text_without_a_context_is_an_error_and_not_random_vectors():
    with pytest.raises(UserError, match="No two words"):
        train(text_of(np.arange(20), list(range(21))), NO_EDGES, SMALL)


@pytest.mark.parametrize("lengths", [(1, 2), (3, 6)])
def test_ngrams_hash_as_in_gensim(lengths):
    words = ["ö", "räksmörgås", "idé", "日本語", "a😀"]
    starts, buckets = ngram_buckets(words, all_ngrams(*lengths), 2_000_000)
    for word, ours in zip(words, np.split(buckets, starts[1:-1]), strict=True):
        assert list(ours) == ft_ngram_hashes(word, *lengths, 2_000_000)


@pytest.mark.parametrize("architecture", ["cbow", "skipgram"])
def test_fasttext_and_gensim_load_the_bin(tmp_path, architecture):
    text = topic_text()
    settings = replace(SMALL, architecture=architecture, subwords=(3, 6), buckets=40_000)
    model = train(text, edges_of((0, 1, 1.0), (40, 42, 1.0)), settings)
    save_bin(text, model, tmp_path / "model.bin", architecture=architecture)

    theirs = fasttext.load_model(str(tmp_path / "model.bin"))
    gensims = load_facebook_vectors(str(tmp_path / "model.bin"))
    # This build of fastText scales a word's vector to length 1.
    np.testing.assert_allclose([theirs[word] for word in text.words], unit(model.word), atol=1e-5)
    np.testing.assert_allclose(gensims[text.words], model.word, atol=1e-5)
    assert theirs["ordå0en"].any()
    np.testing.assert_allclose(theirs["ordå0en"], unit(gensims["ordå0en"]), atol=1e-5)
