"""Which row a word gets where the vectors have several spellings, or none."""

from itertools import permutations, product
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import spearmanr
from typer.testing import CliRunner

import ordrum
from ordrum import Graph, UserError, Vectors
from ordrum.cli.main import app
from ordrum.evaluate.ner.words import token_vectors
from ordrum.study.neighbours import look_up
from ordrum.text.policy import TextPolicy

NAMES, A_LETTER = "نام\u200cهای", "نامه\u200cای"
TWINS = [("fa", NAMES, A_LETTER), ("sv", "Björn", "björn"), ("sv", "björn", "Björn")]
OTHERS = list(map("".join, product("qwxzv", repeat=2)))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def random_vectors(words, language="und", dim=8, **keys):
    matrix = np.random.default_rng(1).normal(size=(len(words), dim))
    return Vectors(words, matrix, TextPolicy(language, "words", **keys))


def unit(rows):
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


def pair_score(vectors, pairs):
    Path("rated.tsv").write_text(
        "".join(f"{a}\t{b}\t{n}\n" for n, (a, b) in enumerate(pairs)), "utf-8"
    )
    table = ordrum.score(vectors, tests={"mine": {"pairs": "rated.tsv"}})
    return table.query("task == 'mine' and split == 'all' and metric == 'spearman'").iloc[0]


def analogy_accuracy(vectors, questions):
    Path("asked.txt").write_text("\n".join([": all", *map(" ".join, questions)]), "utf-8")
    table = ordrum.score(vectors, tests={"mine": {"analogies": "asked.txt"}})
    return table.query("task == 'mine' and metric == 'accuracy'").value.item()


@pytest.mark.parametrize(("language", "first", "second"), TWINS)
def test_each_word_has_its_own_row_in_a_text_and_in_a_score(language, first, second):
    vectors = random_vectors([first, second, *OTHERS], language)
    units = unit(vectors.matrix)
    for row, word in enumerate([first, second]):
        np.testing.assert_allclose(
            vectors.embed([f"{word}!", [word]], "mean"), units[[row, row]], atol=1e-6
        )
        expected = spearmanr(units[2:] @ units[row], range(len(OTHERS))).statistic
        assert pair_score(vectors, product([word], OTHERS)).value == pytest.approx(expected)
    table = token_vectors([first, second], vectors)
    rows = table.frozen[[table.rows[first], table.rows[second]]]
    np.testing.assert_allclose(unit(rows), units[:2], atol=1e-6)


@pytest.mark.parametrize(
    ("language", "spell"), [("tr", "I{}".format), ("fa", "{}\u200cها".format), ("en", str.title)]
)
def test_an_analogy_is_asked_with_the_own_rows_and_any_spelling_is_right(language, spell):
    words = list(map(spell, OTHERS[:12]))
    planted = np.repeat(np.eye(7)[:6], 2, axis=0) + np.tile([[0] * 7, np.eye(7)[6]], (6, 1))
    # Twins that stand first, and point away from everything.
    twins = list(map(str.lower, words)) if language == "en" else []
    matrix = np.vstack([-np.ones((len(twins), 7)), planted])
    vectors = Vectors([*twins, *words], matrix, TextPolicy(language, "words"))
    pairs = zip(words[::2], words[1::2], strict=True)
    assert analogy_accuracy(vectors, [p + q for p, q in permutations(pairs, 2)]) == 1


def test_vectors_without_joiners_are_found_by_words_with_them():
    vectors = random_vectors([NAMES.replace("\u200c", ""), *OTHERS], "fa")
    np.testing.assert_array_equal(vectors[NAMES], vectors.matrix[0])
    np.testing.assert_allclose(vectors.embed([NAMES], "mean"), unit(vectors.matrix[:1]), atol=1e-6)
    assert pair_score(vectors, product([NAMES], OTHERS)).covered == len(OTHERS)
    more = ordrum.train([f"{NAMES} qq {A_LETTER} qw {NAMES}"] * 50, start=vectors, threads=1)
    assert more.words == [*vectors.words, A_LETTER]


@pytest.mark.parametrize("keep_case", [False, True])
def test_a_word_is_not_its_own_neighbour_in_its_languages_other_case(keep_case):
    words, rows = ["ışık", "Işık", "işık", "su"], [[1, 0], [1, 0.1], [1, 1], [0, 1]]
    vectors = Vectors(words, rows, TextPolicy("tr", "words", keep_case))
    for word in words[:2]:
        assert [near for near, _ in vectors.neighbours(word)] == ["işık", "su"]
        assert [near for near, _ in look_up(vectors, [word])["neighbours"][word]] == ["işık", "su"]


def test_a_word_that_the_policy_would_cut_up_is_scored_if_the_vectors_have_it():
    vectors = random_vectors(["l'eau", *OTHERS], "fr")
    assert pair_score(vectors, product(["L’eau"], OTHERS)).covered == len(OTHERS)


def test_the_commands_take_the_language():
    Path("v.vec").write_text("ışık 1 0\nIşık 1 0.1\nsu 0 1\n", "utf-8")
    result = CliRunner().invoke(app, ["neighbours", "v.vec", "ışık", "--language", "tr"])
    assert result.stdout == "su\t0.000\n"


def test_a_phrase_is_joined_among_vectors_with_capitals():
    vectors = random_vectors(["New_York", "new", "York"], phrases=True)
    rows = vectors.embed(["New York", "new york", "York"], "mean")
    np.testing.assert_allclose(rows, unit(vectors.matrix[[0, 0, 2]]), atol=1e-6)


def test_a_phrase_does_not_reach_across_a_full_stop(caplog):
    vectors = random_vectors(["new_york", "new", "york"], phrases=True)
    rows = vectors.embed(["(New York).", "(New). (York)."], "mean")
    units = unit(vectors.matrix)
    np.testing.assert_allclose(rows, [units[0], units[1:].mean(axis=0)], atol=1e-6)
    assert not caplog.records
    assert vectors.embed([]).shape == (0, 8) and not vectors.embed(["", "."]).any()


def test_new_text_moves_the_row_of_its_own_spelling():
    old = random_vectors(["Vilka", "Stockholm", "är", "vilka", "i"], "sv")
    new = ordrum.train(["vilka är i Stockholm"] * 50, start=old, threads=1)
    assert new.words == old.words
    assert (new.matrix != old.matrix).any(axis=1).tolist() == [False, True, True, True, True]


def test_a_pair_is_not_scored_if_a_graph_joined_it_in_another_spelling():
    vectors = random_vectors(["Björn", "björn", *OTHERS], "sv")
    fitted = vectors.retrofit([Graph.from_pairs([("björn", OTHERS[0])])])
    for word in ("Björn", "björn"):
        assert pair_score(fitted, product([word], OTHERS)).covered == len(OTHERS) - 1


@pytest.mark.parametrize("key", ["/c/sv/{}", "{}_NOUN", "{}|NOUN", "ENTITY/{}", "▁{}"])
def test_words_with_a_tag_give_a_hint(key, caplog):
    vectors = random_vectors([key.format(word) for word in ("hundra", "katt", "hund")], "sv")
    hint = f"Near spellings: {key.format('hund')!r}"
    with pytest.raises(UserError) as error:
        vectors["hund"]
    assert hint in str(error.value)
    assert not vectors.embed(["en hund", "hund"], "mean").any()
    assert "3 of the texts' 3 tokens are not among the words, such as 'hund'" in caplog.text
    assert hint in caplog.text
    assert pair_score(vectors, [("hund", "katt")]).covered == 0
    assert f"no item of mine is covered. The first words are {vectors.words[0]!r}" in caplog.text


def test_a_few_unknown_tokens_give_no_warning(caplog):
    random_vectors(["en", "hund"]).embed(["en hund", "en älg", ""])
    assert not caplog.records
