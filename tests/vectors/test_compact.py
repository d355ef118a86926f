"""Smaller vectors and files: `compact` and `first`."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from gensim.test.utils import datapath
from typer.testing import CliRunner

import ordrum
from ordrum import UserError, Vectors
from ordrum.cli.main import app
from ordrum.evaluate.task import LeakageIndex
from ordrum.study.stored import store_vectors
from ordrum.text.policy import TextPolicy
from ordrum.vectors.ngrams import PooledNgrams

RANDOM = np.random.default_rng(1)
WORDS = RANDOM.permutation(list(map("".join, product("abdefgiklå", repeat=3)))).tolist()
MATRIX = RANDOM.normal(size=(1000, 64)) * np.geomspace(1e-3, 1e3, 1000)[:, None]
FULL = Vectors(
    WORDS,
    MATRIX,
    TextPolicy("sv", "thesis", phrases=True, stop_words=("och",)),
    np.arange(1000, 0, -1),
    ngrams=PooledNgrams.of(WORDS, MATRIX),
    sides={"word": np.float32(MATRIX), "context": np.float32(MATRIX)},
    edges=np.array([[0, 1], [2, 900], [900, 3], [4, 901], [902, 903]]),
    lexicons=frozenset({"wordnet.synonyms"}),
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def size(vectors, name="v.npz"):
    vectors.save(name)
    return Path(name).stat().st_size


def content(vectors):
    shaped = vectors.edges.tolist(), vectors.cut_edges, vectors.lexicons
    numbers = vectors.matrix.tolist(), vectors.counts.tolist(), vectors.ngrams.buckets
    return vectors.words, vectors.policy, *shaped, *numbers


def test_a_number_takes_a_byte_and_errs_by_half_a_step_at_most():
    small = FULL.compact(words=500)
    assert 500 * 64 < size(small) < 1.45 * 500 * 64
    loaded = ordrum.load("v.npz")
    assert content(loaded) == content(small) == content(small.compact())
    assert (loaded.words, loaded.policy, loaded.sides) == (WORDS[:500], FULL.policy, {})
    steps = np.abs(MATRIX[:500]).max(axis=1, keepdims=True) / 127
    assert (np.abs(loaded.matrix - MATRIX[:500]) / steps).max() < 0.502
    np.testing.assert_array_equal(loaded[WORDS[0] + "en"], small[WORDS[0] + "en"])


def test_rounding_hardly_moves_a_texts_row():
    texts = [" ".join(RANDOM.choice(WORDS, 8)) + " abden" for _ in range(20)]
    assert (FULL.compact(None).embed(texts) * FULL.embed(texts)).sum(axis=1).min() > 0.999


def test_a_file_never_rounds_what_was_changed_after_compact():
    changed = FULL.compact()
    changed.matrix[-1, 0] *= 1.001
    changed.save("v.npz")
    np.testing.assert_array_equal(ordrum.load("v.npz").matrix, changed.matrix)


def test_scoring_still_knows_what_the_graphs_gave_away():
    FULL.first(950).compact(words=500).save("v.npz")
    store_vectors(Path("v.npz"), Path("v.store"), Path("v.json"))
    ordrum.load("v.npz").save("v.vec")
    FULL.save("full.vec")
    loaded = map(ordrum.load, ["v.npz", "v.store", "v.vec"])
    for vectors in (FULL, *loaded, ordrum.load("full.vec", first=500)):
        [index] = LeakageIndex.of(vectors)
        assert [index.touch(WORDS[n : n + 2]) for n in range(5)] == [1, 0, 1, 0, 0]
        assert vectors.lexicons == FULL.lexicons


def test_a_damaged_file_is_refused_unless_the_damage_changes_nothing():
    small = replace(FULL, matrix=MATRIX[:, :2]).compact(words=5)
    small.save("v.npz")
    whole, refused = Path("v.npz").read_bytes(), 0
    flipped = (whole[:n] + bytes([whole[n] ^ 0x41]) + whole[n + 1 :] for n in range(len(whole)))
    for damaged in (*flipped, *(whole[:n] for n in range(0, len(whole), 97))):
        Path("v.npz").write_bytes(damaged)
        try:
            assert content(ordrum.load("v.npz")) == content(small)
        except UserError as error:
            assert "v.npz" in str(error)
            refused += 1
    assert refused > len(whole) / 2


@pytest.mark.parametrize("name", ["v.npz", "v.bin"])
def test_first_shrinks_a_file_with_a_table_of_ngrams(name):
    trained = ordrum.load(datapath("lee_fasttext_new.bin"))
    table = replace(trained.ngrams, buckets=100_000, rows=np.tile(trained.ngrams.rows, (100, 1)))
    large = replace(trained, ngrams=table)
    assert size(large.first(200), name) < size(large, name) / 9
    assert ordrum.load(name)["governments"].any()


@pytest.mark.parametrize(
    ("vectors", "words", "cause"),
    [
        (FULL, 0, "`words` is a number of words"),
        (FULL, 1.5, "`words` is a number of words"),
        (Vectors(sorted(WORDS), MATRIX), 500, "alphabetical order"),
        (Vectors(["a"], [[np.inf]]), 1, "not finite"),
    ],
)
def test_a_mistake_names_its_cause(vectors, words, cause):
    with pytest.raises(UserError, match=cause):
        vectors.compact(words)


def test_the_command():
    FULL.save("v.npz")
    assert "500 words" in CliRunner().invoke(app, "compact v.npz -o s.npz --words 500").output
    assert content(ordrum.load("s.npz")) == content(FULL.compact(500))
    assert "would be lost" in CliRunner().invoke(app, "compact v.npz -o v.npz").output
