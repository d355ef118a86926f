"""The rows that `embed` gives whole texts."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from gensim.test.utils import datapath
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import fractional_matrix_power
from typer.testing import CliRunner

import ordrum
from ordrum import UserError, Vectors
from ordrum.cli.main import app
from ordrum.corpus import tokens
from ordrum.text.policy import RECIPES, TextPolicy
from ordrum.vectors import embedding, ngrams

NEWS = Path(datapath("lee_background.cor")).read_text("utf-8").splitlines()[:60]


@pytest.fixture(scope="module")
def vectors():
    return ordrum.train(NEWS, "en", dim=16, epochs=3, min_count=3, threads=1)


def unit(rows):
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


def test_a_row_follows_the_manuals_formula(vectors):
    units, dim = unit(vectors.matrix.astype(float)), 16
    mean = units.sum(axis=0) / (len(units) + dim)
    covariance = (units.T @ units + np.eye(dim)) / (len(units) + dim) - np.outer(mean, mean)
    whitening = fractional_matrix_power(covariance, -0.5)
    pooled = ngrams.PooledNgrams.for_texts(vectors.words, vectors.matrix)
    assert pooled.lengths == (4, 4)
    expected = np.zeros(dim)
    for word, count in Counter(vectors.policy.tokens(NEWS[0])).items():
        rank = vectors.words.index(word) + 1 if word in vectors.words else None
        weight = np.log(1 + (rank or 100_000) / 10)
        if (vector := vectors[word] if rank else pooled.means([word])[0]).any():
            expected += (1 + np.log(count)) * weight * (unit(vector) - mean) @ whitening
    [row] = vectors.embed(NEWS[:1])
    assert row.dtype == np.float32
    np.testing.assert_allclose(row, unit(expected), atol=1e-5)


def test_a_row_depends_on_no_other_text_nor_on_the_batches(vectors, monkeypatch):
    texts = [*NEWS[:9], "", "govern-", "ment", ["The", "Firefighters"], [], "10", "000", "?"]
    alone = np.vstack([vectors.embed([text]) for text in texts])
    np.testing.assert_allclose(vectors.embed(texts[::-1])[::-1], alone, atol=1e-6)
    monkeypatch.setattr(embedding, "BATCH_CHARACTERS", 5000)
    monkeypatch.setattr(tokens, "_BATCH_CHARACTERS", 1000)
    monkeypatch.setattr(embedding, "_TOKENS_PER_BLOCK", 100)
    monkeypatch.setattr(embedding, "_ROWS_PER_BLOCK", 3)
    monkeypatch.setattr(ngrams, "_WORDS_PER_THREAD", 50)
    np.testing.assert_allclose(vectors.embed(iter(texts)), alone, atol=1e-6)
    assert set(np.linalg.norm(alone, axis=1).round(5)) == {0, 1}


PIECES = ["Ön", "e-post", "EU:s", "10", "000", "l'eau", "-\n", "\n\n", *"İ.,(’\xad\0   "]


@given(
    st.lists(st.lists(st.sampled_from(PIECES)).map("".join), max_size=4),
    st.builds(TextPolicy, st.sampled_from(["sv", "fr"]), st.sampled_from(RECIPES), st.booleans()),
)
def test_the_fast_tokens_are_the_policys(texts, policy):
    cut = tokens.tokenise(texts, policy)
    found = [[cut.words[n] for n in ids[1:]] for ids in np.split(cut.ids, cut.bounds())[1:-1]]
    assert found == list(map(policy.tokens, texts))
    # `embed` relies on this, to look an unseen token up only once.
    assert all(policy.spelling(token) == token for text in found for token in text)


@pytest.mark.parametrize("name", ["v.vec", "v.bin", "v.npz"])
def test_every_file_gives_the_same_rows_also_for_unseen_words(vectors, tmp_path, name):
    vectors.save(tmp_path / name)
    texts = [*NEWS[:5], "governmentish"]
    rows = ordrum.load(tmp_path / name).embed(texts)
    np.testing.assert_allclose(rows, vectors.embed(texts), atol=1e-3)
    assert rows[-1].any()


def test_rows_follow_a_change_in_place(vectors):
    changed = replace(vectors, matrix=vectors.matrix.copy())
    changed.embed(NEWS[:2])
    changed.matrix[5:, :8] = 0
    expected = replace(vectors, matrix=changed.matrix.copy()).embed(NEWS[:2])
    np.testing.assert_array_equal(changed.embed(NEWS[:2]), expected)


@pytest.mark.parametrize("pooling", embedding.POOLINGS)
def test_stop_words_are_skipped_and_not_taken_for_unseen_words(pooling, caplog):
    keys = {"dim": 8, "epochs": 1, "threads": 1}
    vectors = ordrum.train(NEWS, "en", stop_words=["the", "there"], **keys)
    caplog.clear()
    rows = vectors.embed(["There the fire, the, the", "fire", ["The", "fire"]], pooling)
    np.testing.assert_allclose(rows, rows[[1, 1, 1]], atol=1e-6)
    assert not caplog.records


def test_in_alphabetical_order_the_first_words_weigh_as_much_as_the_last():
    words, rows = [f"w{n:03}" for n in range(200)], np.tile(np.eye(8), (25, 1))

    def cosines(vectors):
        both, first, last = vectors.embed([["w000", "w199"], ["w000"], ["w199"]])
        return both @ first, both @ last

    np.testing.assert_allclose(*cosines(Vectors(words, rows)), atol=1e-6)
    first, last = cosines(Vectors(words, rows, counts=np.arange(200, 0, -1)))
    assert first < 0.1 < 0.9 < last


def test_the_command(vectors, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    vectors.save("v.npz")
    texts = [NEWS[0], "", "Fire!"]
    Path("texts.txt").write_bytes("\r\n".join(texts).encode("utf-8-sig"))
    assert "3 rows" in CliRunner().invoke(app, "embed v.npz texts.txt -o rows.npy").output
    np.testing.assert_allclose(np.load("rows.npy"), vectors.embed(texts), atol=1e-6)
    assert "end the name in .npy" in CliRunner().invoke(app, "embed v.npz a -o texts.txt").output
    assert "give plain text" in CliRunner().invoke(app, "embed v.npz a.csv -o rows.npy").output
    with pytest.raises(UserError, match="Did you mean 'mean'"):
        vectors.embed(texts, "means")


def test_words_in_another_script_share_no_ngram_and_get_zeros():
    random = np.random.default_rng(0)
    latin, cyrillic = (
        sorted({"".join(word) for word in random.choice(list(letters), (1000, 9))})
        for letters in ("abcdefghijklmnop", "абвгдежзиклмнопр")
    )
    vectors = Vectors(latin, random.normal(size=(len(latin), 8)))
    assert not vectors.embed(cyrillic).any()
    assert vectors.embed([word + "s" for word in latin]).any(axis=1).all()
