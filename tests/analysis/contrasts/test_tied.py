"""PELP over slices, from a corpus to each slice's vectors."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize
from slice_cases import sliced
from training_cases import corpus_of, edges_of, topic_text

from ordrum.analysis.contrasts.settings import SliceModel
from ordrum.analysis.contrasts.slices import Slices
from ordrum.analysis.contrasts.tied import SliceTrainer, train_slices
from ordrum.errors import UserError
from ordrum.graphs.edge_list import EdgeList
from ordrum.settings import checked
from ordrum.training.export import mean_cosine
from ordrum.training.settings import Settings

SMALL = {"dim": 8, "subsample": 0, "epochs": 6}


def changing_corpus(changed=(0, 1), tokens=20_000):
    """Every other document is late, and there the two words of each pair have swapped topics."""
    text = topic_text(tokens)
    swap = np.arange(40, dtype=np.int32)
    swap[list(changed)] = np.reshape(changed, (-1, 2))[:, ::-1].ravel()
    late = np.arange(tokens) // 50 % 2 == 1
    return corpus_of(replace(text, ids=np.where(late, swap[text.ids], text.ids)))


def trained(corpus, strength, ordered=True, graphs=None, of_document=None, **keys):
    if of_document is None:
        of_document = np.arange(len(corpus.documents) - 1) % 2
    slices = Slices(
        ["early", "late"], np.array(of_document, np.int32), ordered, np.arange(len(of_document))
    )
    spec = checked(SliceModel, SMALL | keys | {"strength": strength}).for_language()
    return train_slices(
        corpus, slices, graphs=graphs or {}, spec=spec, strength=strength, seed=1, threads=1
    )


def distances(result, words):
    early, late = result.vectors.values()
    return np.array([np.linalg.norm(early[word] - late[word]) for word in words])


@pytest.mark.parametrize(("architecture", "ordered"), [("cbow", True), ("skipgram", False)])
def test_reaches_the_optimum_of_the_expected_log_posterior(architecture, ordered):
    """The posterior is written out with a vector for every word in every slice."""
    text, slice_of = topic_text(tokens=600, words=12, topics=3, length=20), np.arange(600) // 200
    text.ids[400:] = np.r_[1, 0, 2:12][text.ids[400:]]
    strength, lambda0, lambda1 = 4.0, 1.5, 3.5
    windows = np.zeros((600, 12))
    for at in range(600):
        for other in range(max(at - 2, at // 20 * 20), min(at + 3, at // 20 * 20 + 20)):
            windows[at, text.ids[other]] += other != at
    targets = np.eye(12)[text.ids]

    def log_posterior(flat):
        *rho, hub, alpha = flat.reshape(5, 12, 2)
        value = -lambda0 / 2 * np.sum(flat**2)
        for number, own in enumerate(rho):
            around, centres = windows[slice_of == number], targets[slice_of == number]
            shares, scores, met = centres.mean(axis=0), around @ alpha @ own.T, centres
            if architecture == "skipgram":
                scores, met = own @ alpha.T, around.T @ centres
            noise = met.sum(axis=1, keepdims=True) * 2 * shares
            value -= np.sum(met * np.logaddexp(0, -scores) + noise * np.logaddexp(0, scores))
            value -= lambda1 / 2 * 6 / 3 * np.sum((own[3] - own[4]) ** 2)
        gaps = np.diff(rho, axis=0) if ordered else np.sqrt(2) * (rho - hub)
        return value - strength / 2 * np.sum(gaps**2)

    start = np.random.default_rng(0).normal(0, 0.1, 120)
    best = -minimize(lambda x: -log_posterior(x), start, method="L-BFGS-B", tol=1e-5).fun
    rows, in_slices = sliced(text, slice_of[::20], ordered)
    settings = Settings(
        architecture=architecture,
        dim=2,
        window=2,
        negatives=2,
        subsample=0,
        lambda0=lambda0,
        epochs=120,
        learning_rate=0.05,
    )
    trainer = SliceTrainer(rows, settings, edges_of((3, 4, 6.0)))
    model = trainer.tied(in_slices, trainer.pooled(in_slices), strength)

    theta = np.vstack([model.word, np.zeros((12 * ordered, 2)), model.context])
    reached, untrained = log_posterior(theta.ravel()), log_posterior(np.zeros(120))
    assert reached - untrained > 0.97 * (best - untrained)


@pytest.mark.parametrize(
    "keys", [{}, {"ordered": False}, {"architecture": "skipgram"}, {"backend": "torch"}]
)
def test_the_changed_words_move_most_and_get_their_new_neighbours(keys):
    corpus = changing_corpus()
    result = trained(corpus, 10, **keys)
    assert set(np.argsort(distances(result, corpus.words))[-2:]) == {0, 1}
    for topic, vectors in enumerate(result.vectors.values()):
        assert corpus.words.index(vectors.neighbours(corpus.words[0])[0][0]) % 4 == topic
    assert (result.strength, result.held_out_losses) == (10, {})


def test_held_out_text_ties_unchanged_slices_harder_than_changed_ones():
    same, changed = (
        trained(changing_corpus(words, 6000), None, epochs=20) for words in ((0, 4), range(20))
    )
    assert same.strength >= 100 > changed.strength
    assert changed.held_out_losses[changed.strength] == min(changed.held_out_losses.values())


def test_the_default_prior_fits_a_small_text_better_than_a_models_and_does_not_collapse():
    corpus, keys = changing_corpus(tokens=3000), {"dim": 100, "epochs": 15}
    default, weak = trained(corpus, None, **keys), trained(corpus, None, **keys, lambda0=1)
    assert min(default.held_out_losses.values()) < min(weak.held_out_losses.values())
    assert mean_cosine(default.vectors["late"].matrix) < 0.6


def test_slices_that_hardly_part_are_warned_of(monkeypatch, caplog):
    monkeypatch.setattr(SliceTrainer, "held_out_losses", lambda *_: {1e3: 2.1, 1e4: 2.0})
    assert trained(changing_corpus(tokens=200), None).strength == 1e4
    assert "raise `lambda0`" in caplog.text


def test_the_chosen_strength_gives_the_bytes_of_a_given_one():
    corpus = changing_corpus(tokens=2000)
    chosen = trained(corpus, None, epochs=2)
    given = trained(corpus, chosen.strength, epochs=2)
    assert chosen.vectors["late"].matrix.tobytes() == given.vectors["late"].matrix.tobytes()


def test_the_export_is_one_map_for_all_slices():
    corpus = changing_corpus(tokens=4000)
    plain, summed = trained(corpus, 10), trained(corpus, 10, export="sum")
    np.testing.assert_allclose(
        distances(summed, corpus.words), distances(plain, corpus.words), 1e-4
    )
    cleaned = trained(corpus, 10, remove_top=2)
    before, after = (np.vstack([v.matrix for v in r.vectors.values()]) for r in (plain, cleaned))
    affine = np.c_[before, np.ones(len(before))]
    np.testing.assert_allclose(affine @ np.linalg.lstsq(affine, after)[0], after, atol=1e-5)
    assert np.linalg.matrix_rank(after, 1e-4) == 6


def test_a_slice_has_its_own_words_and_counts_and_a_graph_acts_in_each():
    corpus = changing_corpus(tokens=4000)
    corpus.ids[(np.arange(4000) // 50 % 2 == 1) & (corpus.ids == 2)] = 6
    one, other = corpus.words[8], corpus.words[11]
    graphs = {"own": EdgeList.of([(one, "word", other, "word", 1.0)])}
    result = trained(corpus, 0, graphs=graphs, lambda1=1000)
    for number, vectors in enumerate(result.vectors.values()):
        counts = np.bincount(corpus.ids.reshape(-1, 2, 50)[:, number].ravel())
        expected = {word: n for word, n in zip(corpus.words, counts, strict=True) if n}
        assert dict(zip(vectors.words, vectors.counts, strict=True)) == expected
        assert list(vectors.counts) == sorted(expected.values(), reverse=True)
        assert vectors.neighbours(one)[0][0] == other
        assert [vectors.words[row] for row in vectors.edges[0]] == [one, other]
    assert corpus.words[2] not in result.vectors["late"]


@pytest.mark.parametrize(
    ("strength", "keys", "message"),
    [
        (1, {"engine": "gensim"}, "gensim can't train over slices"),
        (1, {"subwords": (3, 5)}, "can't have `subwords`"),
        (1, {"preset": "general"}, "`subwords`, `join`, `mix_ngrams`.*`thesis`"),
        (float("nan"), {}, "strength: .*finite"),
        ("ten", {}, "strength: .*number"),
        (2e6, {}, "strength: .*1,?000,?000"),
        (None, {}, "too little text to hold any out: give `strength`"),
        (1, {"of_document": [0, 0, 0, -1]}, "'late' has no text"),
    ],
)
def test_what_slices_cannot_have_is_refused(strength, keys, message):
    with pytest.raises(UserError, match=message):
        trained(changing_corpus(tokens=200), strength, **keys)
