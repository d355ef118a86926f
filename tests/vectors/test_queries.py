import logging
import pickle
import re
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from gensim.models.fasttext import load_facebook_vectors
from gensim.test.utils import datapath
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from typer.testing import CliRunner

import ordrum
from ordrum import UserError, Vectors
from ordrum.cli.main import app
from ordrum.text.policy import TextPolicy
from ordrum.vectors import queries

WORD2VEC, FASTTEXT = datapath("euclidean_vectors.bin"), datapath("lee_fasttext_new.bin")
SMALL = Vectors(["hund", "Katt", "noll"], [[2, 0], [0, 5], [0, 0]])


def same(answer, peer):
    words, cosines = zip(*peer, strict=True)
    assert [word for word, _ in answer] == list(words)
    assert [cosine for _, cosine in answer] == pytest.approx(cosines, abs=1e-5)


def test_answers_are_gensims():
    peer, vectors = KeyedVectors.load_word2vec_format(WORD2VEC, binary=True), ordrum.load(WORD2VEC)
    same(vectors.neighbours("war"), peer.most_similar("war"))
    same(vectors.analogy("man", "men", "day"), peer.most_similar(["men", "day"], ["man"]))
    assert vectors.similarity("war", "day") == pytest.approx(peer.similarity("war", "day"))


def test_many_words_in_one_call_get_gensims_answers():
    peer, vectors = KeyedVectors.load_word2vec_format(WORD2VEC, binary=True), ordrum.load(WORD2VEC)
    words = vectors.words[::90]
    for word, answer in zip(words, vectors.neighbours(np.array(words), 5), strict=True):
        same(answer, peer.most_similar(word, topn=5))
    assert vectors.neighbours([]) == []


def test_a_vector_or_a_matrix_gets_gensims_answers():
    peer, vectors = KeyedVectors.load_word2vec_format(WORD2VEC, binary=True), ordrum.load(WORD2VEC)
    rows = vectors.matrix[:3] + vectors["war"]
    for row, answer in zip(rows, vectors.neighbours(rows, 5), strict=True):
        same(answer, peer.similar_by_vector(row, 5))
        for spelling in (row, row.tolist(), pd.Series(row), 1e30 * row.astype(float)):
            same(vectors.neighbours(spelling, 5), answer)
    assert vectors.neighbours(vectors["war"], 1)[0][0] == "war"
    assert [len(vectors.neighbours(rows, n)[2]) for n in (0, 10**30)] == [0, len(vectors)]
    assert [len(vectors.neighbours(rows[:n])) for n in (0, 1)] == [0, 1]


@pytest.mark.parametrize("count", [0, 1, 7, 40, 10**30])
@pytest.mark.parametrize("block", [20, 1 << 21])
def test_the_search_is_a_stable_sort_whatever_its_blocks(monkeypatch, block, count):
    monkeypatch.setattr(queries, "BLOCK_COSINES", block)
    monkeypatch.setattr(queries, "BLOCK_TARGETS", 4)
    monkeypatch.setattr(queries, "SAMPLED_ROWS", 12)
    # Rows of length 0, 1 and 2 give exact cosines, and many ties.
    kinds = np.vstack([np.zeros((2, 4)), np.eye(4), list(product([1, -1], repeat=4))])
    matrix = np.random.default_rng(0).permutation(np.tile(kinds, (4, 1)))
    spellings = list(map("".join, product("aA", "bB", "cC", "dD")))
    words = [*spellings, *map(str, range(len(matrix) - 16))]
    matrix[:16] = 1
    vectors, rows = Vectors(words, matrix), np.flatnonzero(matrix.any(axis=1))
    units = matrix[rows] / np.linalg.norm(matrix[rows], axis=1, keepdims=True)
    named = [words[row] for row in rows]
    answers = vectors.neighbours(named[::7], count)
    for word, unit, answer in zip(named[::7], units[::7], answers, strict=True):
        ranking = sorted(zip(named, units @ unit, strict=True), key=lambda pair: -pair[1])
        assert answer == [pair for pair in ranking if pair[0].lower() != word.lower()][:count]
        assert list(queries.ranked(vectors, unit.astype(np.float32))) == ranking


def test_an_unknown_word_gets_its_ngram_vector(caplog):
    answer = ordrum.load(FASTTEXT).neighbours("governmentish", 3)
    same(answer, load_facebook_vectors(FASTTEXT).most_similar("governmentish", topn=3))
    assert "mean of its n-grams" in caplog.text


def test_a_word_is_looked_up_as_written_and_then_through_the_policy(caplog):
    caplog.set_level(logging.INFO, "ordrum")
    words = ["Rom", "rom", "båt", "tre", "c++", "c"]
    vectors = Vectors(words, np.eye(6), TextPolicy("sv", "words"))
    found = {
        "rom": "rom",
        "ROM": "Rom",
        "ba\u030at": "båt",
        " Båt!": "båt",
        "3": "tre",
        "c++": "c++",
    }
    assert {word: words[vectors[word].argmax()] for word in found} == found
    assert "'ROM' is not among the words, so 'Rom' is used instead." in caplog.messages
    assert [word in vectors for word in ("BÅT", "två båtar", "", 3)] == [True, False, False, False]
    assert "ROM" not in Vectors(words, np.eye(6), TextPolicy("sv", "words", keep_case=True))


def test_changing_a_looked_up_vector_leaves_the_vectors_alone():
    SMALL["hund"][:] = 9
    assert SMALL["hund"].tolist() == [2, 0]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: SMALL["hunnd"], "'hunnd' is not among the words. Near spellings: 'hund'"),
        (lambda: SMALL[0], "A word is a string, not 0"),
        (lambda: SMALL.similarity("hund", "noll"), "the vector of 'noll' is zero"),
        (lambda: SMALL.neighbours([["hund"]]), "Give a word, a vector of 2 numbers"),
        (lambda: SMALL.neighbours([1, 2, 3]), r"not one of the shape \(3,\)"),
        (lambda: SMALL.neighbours([[1, 2], [0, 0]]), "Vector 1 is zero"),
        (lambda: SMALL.neighbours([1, np.nan]), "The vector is zero or not finite"),
        (lambda: SMALL.neighbours(None), "A word is a string"),
        (lambda: SMALL.neighbours(["hund", "älg"]), "'älg' is not among the words"),
        (lambda: SMALL.neighbours("hund", -1), "`count` is a number of words"),
        (lambda: SMALL.embed("en hund"), "Give a list of texts"),
        (lambda: SMALL.embed(None), "Give a list of texts"),
        (lambda: SMALL.embed(["hund", float("nan")]), "Text 1 is nan"),
        (lambda: Vectors(["a", "b"], np.eye(3)), "a row for each of the 2 words"),
    ],
)
def test_a_mistake_names_its_cause(mistake, message):
    with pytest.raises(UserError, match=message):
        mistake()


FRAME = pd.DataFrame({"year": [1, 2], "text": ["hund", "En hund och en katt."]})


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (FRAME[["text"]].values, "'En hund och en katt.' is no token. Give each text as a string"),
        ([["en katt"], []], "'en katt' is no token"),
        ([["Rubrik", "En hund och en katt."]] * 2, "is no token"),
        (FRAME.values, "Text 0 is .* Give a string or a list of tokens"),
        (FRAME.to_dict("records"), "Text 0 is"),
        ([[["en", "hund"]]], "Text 0 is"),
        ([b"en hund"], "Text 0 is"),
        (FRAME, "one column of a table"),
        ({"a": "en hund"}, r"the `values\(\)` of a dict"),
    ],
)
def test_texts_of_the_wrong_shape_are_refused(texts, message):
    for ngrams in (None, ordrum.load(FASTTEXT).ngrams):
        with pytest.raises(UserError, match=message):
            Vectors(["hund"], np.ones((1, 10)), ngrams=ngrams).embed(texts)


def test_a_table_is_no_list_of_words():
    with pytest.raises(UserError, match="Give a list of words"):
        SMALL.neighbours(pd.DataFrame({"hund": ["Katt"]}))


def test_a_token_can_be_a_name():
    assert SMALL.embed([["hund", "New York"], ["Katt"]], "mean").tolist() == [[1, 0], [0, 1]]
    assert Vectors(["New York"], [[2, 0]]).embed([["New York"]], "mean").tolist() == [[1, 0]]


@pytest.mark.parametrize(
    ("place", "factor"), [(np.s_[:], 5), (np.s_[700], 0.01), (np.s_[:, 1:], 0), (np.s_[3], 0)]
)
def test_answers_and_files_follow_a_change_in_place(tmp_path, place, factor):
    matrix = np.random.default_rng(1).normal(size=(1000, 8)).astype(np.float32)
    vectors = Vectors(list(map(str, range(1000))), matrix, sides={"word": matrix.copy()})
    vectors.neighbours("0")
    matrix[place] *= factor
    fresh = Vectors(vectors.words, matrix.copy())
    vectors.save(tmp_path / "v.npz")
    for each in (vectors, ordrum.load(tmp_path / "v.npz")):
        assert each.neighbours(["0", "1"], 999) == fresh.neighbours(["0", "1"], 999)
    np.testing.assert_allclose(vectors.lengths, np.linalg.norm(matrix, axis=1), rtol=1e-5)


@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("row", [1, 700, 999])
def test_one_words_answer_follows_a_change_that_leaves_its_products_alone(order, row):
    matrix = np.random.default_rng(1).normal(size=(1000, 100)).astype(np.float32, order=order)
    matrix[0], matrix[row, 0] = np.eye(100)[0], 0.01
    vectors = Vectors(list(map(str, range(1000))), matrix)
    assert vectors.neighbours("0", 1)[0][0] != str(row)
    matrix[row, 1:] = 0
    cosines = matrix[1:, 0] / np.linalg.norm(matrix[1:], axis=1)
    same(vectors.neighbours("0", 999), [(str(i + 1), cosines[i]) for i in np.argsort(-cosines)])


def test_an_unknown_word_is_also_a_key_error():
    with pytest.raises(KeyError):
        SMALL["älg"]


def test_gensim_works_with_the_copy(tmp_path):
    peer, vectors = KeyedVectors.load_word2vec_format(WORD2VEC, binary=True), ordrum.load(WORD2VEC)
    keyed, rated = vectors.to_gensim(), datapath("wordsim353.tsv")
    same(keyed.most_similar("war"), peer.most_similar("war"))
    assert keyed.evaluate_word_pairs(rated) == peer.evaluate_word_pairs(rated)
    keyed.save_word2vec_format(tmp_path / "copy.vec")
    assert ordrum.load(tmp_path / "copy.vec").words == vectors.words
    keyed.unit_normalize_all()
    keyed.add_vectors(["nytt"], np.ones((1, keyed.vector_size)))
    keyed.save(str(tmp_path / "copy.kv"))
    assert KeyedVectors.load(str(tmp_path / "copy.kv")).index_to_key == [*vectors, "nytt"]
    np.testing.assert_array_equal(vectors.matrix, peer.vectors)


def test_a_text_is_gensims_mean_of_unit_vectors():
    tokens = ["the", "war", "and", "the", "governmentish"]
    for path, peer in (
        (WORD2VEC, KeyedVectors.load_word2vec_format(WORD2VEC, binary=True)),
        (FASTTEXT, load_facebook_vectors(FASTTEXT)),
    ):
        rows = ordrum.load(path).embed([tokens, "the war, and the governmentish!"], pooling="mean")
        np.testing.assert_allclose(rows, [peer.get_mean_vector(tokens)] * 2, atol=1e-6)


def test_an_unseen_token_is_spelled_alike_in_a_lookup_and_in_a_text():
    model = ordrum.load(FASTTEXT)
    lower = Vectors(["the"], [model["the"]], ngrams=model.ngrams)
    vector = lower["Governmentish"]
    np.testing.assert_array_equal(vector, model["governmentish"])
    [row] = lower.embed([["Governmentish"]], "mean")
    np.testing.assert_allclose(row, vector / np.linalg.norm(vector), atol=1e-6)


def test_a_text_without_a_known_word_is_zero():
    texts = ["", "älg noll", "älg katt"]
    assert SMALL.embed(texts, "mean").tolist() == [[0, 0], [0, 0], [0, 1]]
    assert SMALL.embed(texts).any(axis=1).tolist() == [False, False, True]
    assert SMALL.embed([""]).tolist() == [[0, 0]]
    assert SMALL.embed([]).shape == (0, 2)


def test_embed_feeds_a_scikit_learn_pipeline_that_can_be_pickled():
    rows = np.repeat([[1, 0], [0, 1]], 3, axis=0)
    words = ["hund", "katt", "häst", "bil", "buss", "tåg"]
    vectors = Vectors(words, rows, TextPolicy("sv", "words"))
    texts, labels = ["En hund.", "2 katt", "En bil.", "Min buss"] * 3, [0, 0, 1, 1] * 3
    pipeline = make_pipeline(FunctionTransformer(vectors.embed), LogisticRegression())
    assert cross_val_score(pipeline, texts, labels, cv=2).tolist() == [1, 1]
    copy = pickle.loads(pickle.dumps(pipeline.fit(np.array(texts), labels)))
    assert copy.predict(["Ett TÅG!", "3 häst"]).tolist() == [1, 0]


def test_vectors_with_mapped_ngrams_can_be_pickled():
    vectors = ordrum.load(FASTTEXT)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(vectors))["öar"], vectors["öar"])


@pytest.fixture
def small(tmp_path):
    path = tmp_path / "små vektorer.txt"
    path.write_text("Rom 1 0\nitalien 1 1\nkairo 0 -1\nrom 1 0.1\nnoll 0 0\nbåt\x1b -1 0\n")
    return str(path)


@pytest.mark.parametrize(
    ("arguments", "status", "output", "remark"),
    [
        (["neighbours", "Rom"], 0, "italien\t0.707\nkairo\t0.000\nb\\xe5t\\x1b\t-1.000\n", ""),
        (["neighbours", "KAIRO", "-n1"], 0, "Rom\t0.000\n", "'kairo' is used instead"),
        (["analogy", "Rom", "italien", "kairo"], 0, "b\\xe5t\\x1b\t0.707\n", ""),
        (["neighbours", "itallien"], 1, "", "Near spellings: 'italien'."),
        (["neighbours", "kairo", "--first", "2"], 1, "", "The first 2 words of"),
        (["similarity", "Rom", "italien"], 0, "0.707\n", ""),
        (["similarity", "Rom", "oslo"], 1, "", "'oslo' is not among the words"),
        (["neighbours", "noll"], 1, "", "is zero"),
    ],
)
def test_the_commands(small, arguments, status, output, remark):
    result = CliRunner().invoke(app, [arguments[0], small, *arguments[1:]])
    assert (result.exit_code, result.stdout) == (status, output)
    assert remark in result.stderr


def test_the_manuals_example_runs(tmp_path, monkeypatch, capsys):
    manual = (Path(__file__).parents[2] / "docs/vectors.md").read_text()
    [example] = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    folder = tmp_path / "results/mine/vectors/wiki/pelp"
    rows = np.float32([[1, 0], [0.8, 0.6], [0, 1]])
    vectors = Vectors(["syster", "bror", "båt"], rows, sides={"word": rows, "context": -rows})
    vectors.save(folder / "seed1.vec")
    vectors.save(folder / "seed1.npz")
    monkeypatch.chdir(tmp_path)
    exec(example, {})
    assert re.fullmatch(r"\[\('bror', 0\.8.*\n\[-1\. +-0\.\]\n", capsys.readouterr().out)
