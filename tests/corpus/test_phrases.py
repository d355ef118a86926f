import re
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from gensim.models.phrases import npmi_scorer
from hypothesis import given, settings
from hypothesis import strategies as st
from table_cases import workbook
from typer.testing import CliRunner

import ordrum
from ordrum import Corpus, Graph, UserError
from ordrum.cli.main import app
from ordrum.corpus import phrases
from ordrum.corpus.formats import text as plain_text

RIGHTS = ["Om mänskliga rättigheter i New York.", "Frihet och mänskliga fel och rättigheter."] * 30


def documents(corpus):
    return [
        " ".join(corpus.words[i] for i in corpus.ids[a:b]) for a, b in pairwise(corpus.documents)
    ]


def zipf_texts():
    random = np.random.default_rng(1)
    words = [f"{a}{b}" for a in "bcdfghjklm" for b in "aeiouyåäöé"]
    words[20:30] = [f"{word} {word}x" for word in words[20:30]]
    shares = 1 / np.arange(1, 101)
    return [" ".join(random.choice(words, 30, p=shares / shares.sum())) for _ in range(300)]


def test_nothing_is_joined_unless_asked_for():
    corpus = Corpus.from_texts(RIGHTS, "sv")
    assert not any("_" in word for word in corpus.words)
    assert corpus.policy.word("mänskliga rättigheter") is None


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.lists(st.text("abc", min_size=1, max_size=20).map(" ".join), min_size=1, max_size=4),
    st.lists(st.text("abc", min_size=2, max_size=4).map(" ".join), min_size=1, max_size=5),
    st.integers(1, 9),
)
def test_the_first_and_then_the_longest_phrase_wins_as_in_a_regular_expression(
    texts, listed, block
):
    pattern = "|".join(sorted(listed, key=len, reverse=True))
    expected = [re.sub(pattern, lambda found: found[0].replace(" ", "_"), text) for text in texts]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(phrases, "BLOCK", block)
        corpus = Corpus.from_texts(texts, phrases=listed, min_count=1, threads=1)
    assert documents(corpus) == expected
    assert corpus.vocabulary == Counter(" ".join(expected).split())


@pytest.mark.parametrize(("key", "least", "bits"), [(True, 0.5, 24), (True, 0.5, 3), (0.1, 0.1, 8)])
def test_found_phrases_are_those_that_gensim_scores_high(monkeypatch, key, least, bits):
    monkeypatch.setattr(phrases, "_HASH_BITS", bits)
    monkeypatch.setattr(phrases, "BLOCK", 1000)
    texts = zipf_texts()
    words = Counter(" ".join(texts).split())
    pairs = Counter(pair for text in texts for pair in pairwise(text.split()))
    expected = {
        f"{a}_{b}"
        for (a, b), times in pairs.items()
        if npmi_scorer(words[a], words[b], times, 0, 10, words.total()) >= least
    }
    corpus = Corpus.from_texts(texts, phrases=key, min_count=1, threads=1)
    assert len(expected) >= 10
    assert {word for word in corpus.words if "_" in word} == expected


@pytest.mark.parametrize("recipe", ["words", "thesis", "fasttext", "tokenised"])
@pytest.mark.parametrize(
    "between", [". ", ".\n", " . ", "! ", '?" ', ", ", "; ", ": ", " (", " … ", "। ", "؟ ", "。 "]
)
def test_no_phrase_reaches_across_punctuation(recipe, between):
    texts = [f"{n}a all new{between}york b{n}" for n in "cdefghijklmn"] + ["we like new york"] * 2
    keys = {"recipe": recipe, "min_count": 1, "threads": 1}
    assert Corpus.from_texts(texts, phrases=["new york"], **keys).vocabulary["new_york"] == 2
    found = Corpus.from_texts(texts, phrases=0.1, **keys).words
    assert not [word for word in found if re.search("new.*_|_york", word)]


@pytest.mark.parametrize(
    ("text", "phrase", "joined"),
    [
        ("St. Louis, St Louis", "St. Louis", "st_louis st_louis"),
        ("St. Louis, St Louis", "St Louis", "st louis st_louis"),
        ("Washington D.C. Washington, D.C.", "Washington, D.C.", "washington_d_c washington_d_c"),
        ("St. Louis. Blues, St. Louis Blues", "St. Louis Blues", "st louis blues st_louis_blues"),
        ('(New\nYork) "New York" new – York', "New York!", "new_york new_york new york"),
        ("Bose–Einstein, Bose—Einstein", "Bose Einstein", "bose_einstein bose einstein"),
        ("EU:s råd. EU: råd", "EU:s råd", "eu:s_råd eu råd"),
        ("Côte d’Azur", "côte d'azur", "côte_d_azur"),
        ("Νέα Υόρκη νέα\u0387 Υόρκη", "Νέα Υόρκη", "νέα_υόρκη νέα υόρκη"),
        ("Նյու Յորք նյու: Յորք", "Նյու Յորք", "նյու_յորք նյու յորք"),
        ("አዲስ፡አበባ አዲስ።አበባ", "አዲስ አበባ", "አዲስ_አበባ አዲስ አበባ"),
    ],
)
def test_a_listed_phrase_may_have_its_own_punctuation(text, phrase, joined):
    corpus = Corpus.from_texts([text], phrases=[phrase], min_count=1, threads=1)
    assert documents(corpus) == [joined]


def test_no_phrase_is_found_with_a_token_of_punctuation():
    corpus = Corpus.from_texts([["new", ".", "york", "city"]] * 20, phrases=True, threads=1)
    assert documents(corpus)[0] == "new . york_city"


@pytest.mark.parametrize(("block", "threads"), [*((n, 1) for n in range(8, 20)), (9, 2), (14, 3)])
def test_punctuation_and_hyphens_count_wherever_the_file_is_cut(
    tmp_path, monkeypatch, block, threads
):
    monkeypatch.setattr(plain_text, "BLOCK_CHARACTERS", block)
    monkeypatch.setattr(phrases, "BLOCK", 5)
    text = 'All new.\nYork is new . " " " " " " " " " York. E-\nmail New\nYork, up-\ndo up-do.\n\n'
    (tmp_path / "a.txt").write_text(text * 3, "utf-8")
    keys = {"phrases": ["new york"], "min_count": 1, "threads": threads, "max_tokens": 26}
    assert documents(Corpus.read(tmp_path / "a.txt", recipe="words", **keys)) == [
        *["all new york is new york e-mail new_york up-do up-do"] * 2,
        "all new york is",
    ]


def test_a_phrase_under_min_count_keeps_its_words(caplog):
    caplog.set_level("INFO")
    listed = ["Mänskliga rättigheter", "rättigheter frihet", "i_new", "okänd fras"]
    corpus = Corpus.from_texts([*RIGHTS, "rättigheter frihet"], "sv", phrases=listed)
    assert documents(corpus)[0] == "om mänskliga_rättigheter i_new york"
    assert documents(corpus)[-1] == "rättigheter frihet"
    assert "2 of the 4 phrases" in caplog.text


@pytest.mark.parametrize("saved", ["new york\n", "\ufeffNew  York\r\n\r\nord\r\n", "New\tYork"])
def test_the_list_can_be_a_file(tmp_path, saved):
    (tmp_path / "list.txt").write_text(saved, "utf-8", newline="")
    corpus = Corpus.from_texts(RIGHTS, "sv", phrases=str(tmp_path / "list.txt"))
    assert [word for word in corpus.words if "_" in word] == ["new_york"]


@pytest.mark.parametrize("name", ["cp1252", "utf-16", "list.xlsx"])
def test_the_list_as_windows_saves_it(tmp_path, name):
    if name == "list.xlsx":
        workbook(tmp_path / name, [["mänskliga rättigheter"]])
    else:
        (tmp_path / name).write_text("mänskliga rättigheter\r\n", name)
    assert "mänskliga_rättigheter" in Corpus.from_texts(RIGHTS, "sv", phrases=tmp_path / name).words


def test_a_list_that_joins_nothing_gets_a_warning(caplog):
    Corpus.from_texts(RIGHTS, "sv", phrases=["new york,12"])
    assert "0 of the 1 phrases" in caplog.text


@pytest.mark.parametrize(
    ("key", "cause"),
    [(["new", "york"], "no phrase has two words"), ("lost.txt", "lost.txt"), (7, "phrases")],
)
def test_mistakes_are_named(key, cause):
    with pytest.raises(UserError, match=cause):
        Corpus.from_texts(RIGHTS, "sv", phrases=key)


def test_graphs_tests_and_queries_find_a_phrase(tmp_path):
    listed = ["mänskliga rättigheter", "new york"]
    graph = Graph.from_pairs([("Mänskliga rättigheter", "frihet")])
    vectors = ordrum.train(RIGHTS, "sv", phrases=listed, graphs=[graph], dim=8, threads=1)
    row = vectors.matrix[vectors.words.index("mänskliga_rättigheter")]
    assert {vectors.words[i] for i in vectors.edges[0]} == {"mänskliga_rättigheter", "frihet"}

    (tmp_path / "pairs.tsv").write_text("new york\tfel\t1\nny stad\tfel\t2\n", "utf-8")
    table = ordrum.score(vectors, tests={"mine": {"pairs": tmp_path / "pairs.tsv"}})
    assert table.query("task == 'mine' and split == 'all'")["covered"].tolist() == [1, 1]

    for name in ("v.vec", "v.npz"):
        vectors.save(tmp_path / name)
        loaded = ordrum.load(tmp_path / name)
        assert loaded["Mänskliga rättigheter"] == pytest.approx(row, abs=1e-4)
    texts = ["Mänskliga rättigheter!", "", "mänskliga", "rättigheter"]
    expected = [row, 0 * row, vectors["mänskliga"], vectors["rättigheter"]]
    for found, vector in zip(loaded.embed(texts, "mean"), expected, strict=True):
        assert found == pytest.approx(vector / (np.linalg.norm(vector) or 1), abs=1e-6)


def test_training_goes_on_with_the_same_phrases():
    old = ordrum.train(RIGHTS, "sv", phrases=["new york"], dim=8, threads=1)
    new = ordrum.train([*RIGHTS, *["Till New York!"] * 20], start=old, threads=1)
    assert set(new.words) == {*old.words, "till"}


def test_the_command_takes_phrases(tmp_path):
    (tmp_path / "a.txt").write_text("\n\n".join(zipf_texts()), "utf-8")
    words = ["train", str(tmp_path / "a.txt"), "--phrases", "true", "--dim", "8", "--threads", "1"]
    assert CliRunner().invoke(app, [*words, "-o", str(tmp_path / "v.vec")]).exit_code == 0
    assert "da_dax" in ordrum.load(tmp_path / "v.vec").words
