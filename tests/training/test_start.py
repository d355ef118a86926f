"""Going on from other vectors."""

from dataclasses import replace

import numpy as np
import pytest
from gensim.models import Word2Vec
from training_cases import STEMS, stem_sentences

import ordrum


@pytest.fixture(scope="module")
def old():
    return ordrum.train(stem_sentences(), "sv", dim=16, threads=1)


def new_text():
    """Three of the old topics, with a new word for each."""
    renamed = {"hunden": "vovve", "fisken": "firre", "blommen": "ros"}
    return [[renamed.get(w, w) for w in words] for words in stem_sentences(300, STEMS[:3], seed=1)]


def assert_new_words_join_their_topics(vectors, cased=str):
    for word, stem in {"vovve": "hund", "firre": "fisk", "ros": "blomm"}.items():
        assert all(near.startswith(cased(stem)) for near, _ in vectors.neighbours(word, 3))


@pytest.mark.parametrize("preset", ["general", "thesis"])
def test_old_words_stay_and_new_ones_join_their_topics(old, preset):
    before = old.matrix.copy()
    vectors = ordrum.train(new_text(), start=old, preset=preset, threads=1)

    assert vectors.words[: len(old)] == old.words
    assert sorted(vectors.words[len(old) :]) == ["firre", "ros", "vovve"]
    assert vectors.policy == old.policy
    assert vectors.counts.sum() == old.counts.sum() + 3000
    assert_new_words_join_their_topics(vectors)
    for absent in ("kastrull", "väggar"):
        np.testing.assert_array_equal(vectors[absent], old[absent])
    # An unseen word follows the words that share its n-grams, or by chance their buckets.
    np.testing.assert_allclose(vectors["kastrullxq"], old["kastrullxq"], atol=0.005)
    assert not np.array_equal(vectors["hund"], old["hund"])
    np.testing.assert_array_equal(old.matrix, before)


def test_it_starts_from_a_cased_file_that_gensim_wrote(tmp_path):
    sentences = [[word.capitalize() for word in words] for words in stem_sentences()]
    theirs = Word2Vec(sentences, vector_size=24, workers=1, sample=0).wv
    theirs.save_word2vec_format(tmp_path / "theirs.bin", binary=True)
    vectors = ordrum.train(map(" ".join, new_text()), start=tmp_path / "theirs.bin", threads=1)
    assert vectors.words[:-3] == theirs.index_to_key
    assert_new_words_join_their_topics(vectors, str.capitalize)


def test_much_new_text_gives_a_word_its_new_meaning(old):
    moved = [
        [w.replace("fiskar", "hundar") for w in words]
        for words in stem_sentences(12_000, STEMS[1:], seed=2)
    ]
    vectors = ordrum.train(moved, start=old, threads=1, preset="thesis", subsample=0, epochs=2)
    assert old.neighbours("hundar", 1)[0][0].startswith("hund")
    assert vectors.similarity("hundar", "fisken") > vectors.similarity("hundar", "hunden")


@pytest.mark.parametrize(
    ("text", "keys", "cause"),
    [
        (new_text(), {"dim": 8}, "`start` has 16 dimensions"),
        (new_text(), {"engine": "gensim"}, "gensim can't honour `start`"),
        ([["the", "dog"]] * 9, {}, "have 0 of the corpus"),
    ],
)
def test_a_start_that_cannot_work_is_refused(old, text, keys, cause):
    with pytest.raises(ordrum.UserError, match=cause):
        ordrum.train(text, start=old, **keys)


def test_a_small_new_text_costs_little_of_supersim(data, mirrored):
    texts = data / "corpus/sv"
    old = ordrum.train(texts / "svwiki_2011.txt.gz", "sv", preset="thesis", epochs=5, threads=1)
    new = ordrum.train(texts / "tatoeba.txt.gz", start=old, threads=1)
    assert new.words[: len(old)] == old.words and len(new) > len(old)

    # On the old words alone, so that both are scored on the same pairs.
    before, after = (
        ordrum.score(replace(vectors.first(len(old)), ngrams=None), "supersim")
        .query("task == 'supersim-relatedness' and split == 'all'")
        .value.item()
        for vectors in (old, new)
    )
    assert before > 0.35 and after > before - 0.03


@pytest.mark.parametrize("old_words", [["Den", "den", "hund"], ["den", "hund"]])
def test_token_lists_with_capitals_give_each_word_one_row(old_words):
    old = ordrum.Vectors(old_words, np.random.default_rng(1).normal(size=(len(old_words), 8)))
    new = ordrum.train([["Den", "den", "hund", "Katt"]] * 50, start=old, seed=np.int64(3))
    assert sorted(new.words) == ["Den", "Katt", "den", "hund"]


def test_vectors_of_another_language_are_refused():
    old = ordrum.train(["en hund och en katt"] * 50, "sv", dim=8)
    with pytest.raises(ordrum.UserError, match="'sv', and the text 'en'"):
        ordrum.train(["en hund och en katt"] * 50, "en", start=old)
