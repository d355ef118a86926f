"""Affixes, and the n-gram vectors that are pooled from a model's words."""

from collections import defaultdict
from dataclasses import replace

import fasttext
import numpy as np
import pytest
from gensim.models.fasttext import ft_ngram_hashes, load_facebook_vectors
from training_cases import STEMS, stem_sentences

import ordrum
from ordrum.vectors.ngrams import PooledNgrams
from ordrum.vectors.subwords import Subwords

UNSEEN = ["hundarnas", "stjärnlösheten", "väggfisk"]


@pytest.fixture(scope="module")
def default():
    return ordrum.train(stem_sentences(500), threads=1)


def sharing(words, uses):
    holders = Subwords.of_affixes(words, np.array(uses, float)).incidence().T.toarray()
    return sorted([words[row] for row in np.flatnonzero(each)] for each in holders)


def test_a_word_has_the_beginnings_and_endings_that_it_shares_with_another():
    words = ["och", "hund", "hundar", "jakthund", "sällskap", "sällskapshund", "rex", "prex", "ö"]
    assert sharing(words, [99, *[1] * 8]) == [
        ["hund", "hundar"],
        ["jakthund", "sällskapshund"],
        *[["sällskap", "sällskapshund"]] * 2,
    ]


def test_no_affix_is_met_more_often_than_the_commonest_word():
    words = ["och", "hundarna", "kattarna", "hundar"]
    assert sharing(words, [10, 5, 6, 4]) == [["hundarna", "hundar"]] * 2


def test_a_vocabulary_without_affixes_trains():
    assert np.isfinite(ordrum.train([list("abcdef")] * 50, threads=1).matrix).all()


def test_an_ngram_is_the_shrunken_mean_of_its_commonest_words(monkeypatch):
    monkeypatch.setattr("ordrum.vectors.ngrams.WORDS_IN_A_POOL", 2)
    words, buckets = ["bil", "bilen", "bilar", "mobil", "lastbil", "åsna"], 2_000_000
    matrix, pools = np.random.default_rng(0).normal(size=(6, 4)).astype("f"), defaultdict(list)
    for row, word in enumerate(words):
        marked = f"<{word}>"
        for start in set(range(len(marked))) - {2, 3}:
            for end in range(start + 3, min(start + 6, len(marked)) + 1):
                pools[marked[start:end]].append(row)
    vectors = ordrum.Vectors(words, matrix, ngrams=PooledNgrams((3, 6), buckets, matrix))

    for unseen in ("bilarna", "åsnebil"):
        known = [rows[:2] for ngram, rows in pools.items() if ngram in f"<{unseen}>"]
        total = sum(matrix[rows].sum(axis=0) / (len(rows) + 1) for rows in known)
        expected = total / len(ft_ngram_hashes(unseen, 3, 6, buckets))
        np.testing.assert_allclose(vectors[unseen], expected, atol=1e-6)


def test_an_unseen_form_lies_nearest_to_its_own_stem(default):
    for stem in STEMS:
        assert max(STEMS, key=lambda other: default.similarity(f"{stem}ernas", other)) == stem


def test_fasttext_and_gensim_read_the_default_models_bin_with_the_same_vectors(default, tmp_path):
    default.save(path := tmp_path / "default.bin")
    peer, keyed, loaded = (
        fasttext.load_model(str(path)),
        load_facebook_vectors(path),
        ordrum.load(path),
    )
    rows = peer.get_input_matrix()
    for word in [*default.words, *UNSEEN]:
        for vector in (rows[peer.get_subwords(word)[1]].mean(axis=0), keyed[word], loaded[word]):
            np.testing.assert_allclose(vector, default[word], atol=1e-5)


def test_an_npz_needs_no_table_and_gives_the_same_unseen_words(default, tmp_path):
    for vectors in (default, default.first(20), replace(default, matrix=-default.matrix)):
        vectors.save(path := tmp_path / "default.npz")
        with np.load(path) as saved:
            assert "ngrams" not in saved
        np.testing.assert_array_equal(ordrum.load(path).embed(UNSEEN), vectors.embed(UNSEEN))
    np.testing.assert_array_equal(vectors[UNSEEN[0]], -default[UNSEEN[0]])
