import csv
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from ordrum import Corpus, Graph, UserError, Vectors
from ordrum.graphs.graph import named_graphs

PAIRS = [("Hund", "vovve", 1), ("båt", "skepp", 1.234), ("ö", "holme", 1e-5)]
WEIGHTS = {("hund", "vovve"): 1, ("båt", "skepp"): 1.234, ("holme", "ö"): 1e-5}


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def corpus(language="sv"):
    return Corpus.from_texts(["hund vovve båt skepp ö holme"], language, min_count=1, threads=1)


def weights(graph, words=None, tests=None):
    edges = graph.within(words or corpus(), tests)
    return dict(zip(edges.pairs, edges.weight, strict=True))


def workbook(*sheets):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"Blad{number}")
        for row in rows:
            sheet.append(row)
    book.save("edges.xlsx")
    return "edges.xlsx"


@pytest.mark.parametrize(
    "rows", [list, iter, pd.DataFrame, lambda pairs: np.array(pairs, object)], ids=range(4)
)
def test_pairs_from_any_rows(rows):
    assert weights(Graph.from_pairs(rows(PAIRS))) == WEIGHTS


def test_strength_and_ties():
    graph = Graph.from_pairs([["vovve", "hund"]], strength=3, ties=["word-context"])
    assert list(zip(*graph.within(corpus()).columns, strict=True)) == [
        ("hund", "word", "vovve", "context", 3),
        ("vovve", "word", "hund", "context", 3),
    ]


def test_within_the_words_of_vectors():
    vectors = Vectors(["båt", "skepp", "ö"], np.eye(3, dtype=np.float32))
    assert weights(Graph.from_pairs(PAIRS), vectors) == {("båt", "skepp"): 1.234}


@pytest.mark.parametrize(
    "rows",
    [
        PAIRS,
        [["Mina par"], [], [None, "Ord 1", "Ord 2", "Vikt"], *([None, *pair] for pair in PAIRS)],
        [["a", "b", "weight"], ["Hund ", "vovve"], PAIRS[1], [], ["ö", "holme", "0,00001"]],
    ],
)
def test_a_spreadsheet(rows):
    graph = Graph.read(workbook(rows))
    assert (graph.name, weights(graph)) == ("edges", WEIGHTS)


def test_a_sheet_of_notes_is_passed_over_and_an_error_cell_is_named(caplog):
    caplog.set_level("INFO")
    rows = [*PAIRS[1:], ("Hund", "vovve", "#DIV/0!")]
    assert weights(Graph.read(workbook([["Läs mig"], [None, "Mina par"]], rows))) == WEIGHTS
    assert "the sheet Blad1 is read" in caplog.text
    assert "line 3: the weight is missing, so it is taken as 1" in caplog.text


@pytest.mark.parametrize("name", ["new/mine.tsv", "mine.csv", "~/mine.txt"])
def test_saved_pairs_read_back_exactly(tmp_path, monkeypatch, name):
    monkeypatch.setenv("HOME", str(tmp_path))
    graph = Graph.from_pairs([*PAIRS, ("a", "b"), ("ha kvar", '5", x', 1 / 3), ("nan", "NA", 0)])
    graph.save(name)
    assert Graph.read(name).links == graph.links


def test_saved_edges_keep_their_vectors():
    edges = Graph.from_pairs(PAIRS, ties=["word-context", "context-context"]).within(corpus())
    edges.save("edges.tsv")
    Graph.read("edges.tsv").save("again.tsv")
    assert Graph.read("again.tsv").within(corpus()).columns == edges.columns


def test_a_notice_says_how_many_pairs_are_used_and_why_not(caplog):
    caplog.set_level("INFO")
    Graph.from_pairs(PAIRS, "mine").within(corpus())
    Path("rated.tsv").write_text("vovve\thund\t9\n")
    more = [("hund", "varg"), ("en ö", "holme"), ("ö", "Ö"), ("skepp", "båt"), ("ö", "båt", 0)]
    assert len(weights(Graph.from_pairs(PAIRS + more), tests="rated.tsv")) == 2
    assert [(record.levelname, record.message) for record in caplog.records] == [
        ("INFO", "mine: 3 of its 3 pairs are used."),
        (
            "WARNING",
            "pairs: 2 of its 8 pairs are used. Left out: pairs with a word that the vocabulary "
            "lacks: 1; pairs that are not two single words: 1; self-loops: 1; weights of 0: 1; "
            "repeated pairs: 1; test pairs: 1.",
        ),
    ]


def test_the_graphs_of_a_call_get_a_name_each():
    mine = Graph.from_pairs(PAIRS)
    mine.save("synonym.tsv")
    named = named_graphs(["synonym", mine, mine, Path("synonym.tsv")])
    assert list(named) == ["synonym", "pairs", "pairs-2", "synonym-2"]
    assert named["synonym-2"].links == mine.links


def test_real_synonyms_never_join_a_pair_of_supersim(data, mirrored):
    rated = set()
    for path in data.glob("mirror/supersim-*.tsv"):
        _, *rows = csv.reader(path.read_text(encoding="utf-8").splitlines(), delimiter="\t")
        rated |= {tuple(sorted(word.lower().rstrip("-") for word in row[:2])) for row in rows}
    words = Corpus.from_texts(map(" ".join, sorted(rated)), "sv_SE", min_count=1, threads=1)
    edges = Graph.from_lexicons("synonym", lexicons=["synlex"]).within(words)
    assert edges.statistics["left_out"]["test_pairs"] > 20
    assert len(edges.a) > 50
    assert not rated & set(edges.pairs)


MISTAKES = {
    "There are no pairs": lambda: Graph.from_pairs([]),
    "not a str. A file goes to `Graph.read`": lambda: Graph.from_pairs("edges.csv"),
    "not a dict": lambda: Graph.from_pairs({("hund", "vovve"): 0.5}),
    "Pair 0 is 'ko'": lambda: Graph.from_pairs(("ko", "kalv")),
    "Pair 0 is {'a'": lambda: Graph.from_pairs([{"a": "hund", "b": "vovve"}]),
    r"Pair 1 is \('ö', None": lambda: Graph.from_pairs([PAIRS[0], ("ö", None)]),
    "-1.*weight of 0 or more": lambda: Graph.from_pairs([("ö", "holme", -1)]),
    "nan.*weight of 0 or more": lambda: Graph.from_pairs([("ö", "holme", np.nan)]),
    "strenght: unknown key": lambda: Graph.from_pairs(PAIRS, strenght=2),
    "ties.0: unknown value 'word'": lambda: Graph.from_pairs(PAIRS, ties=["word"]),
    "gone.csv: No such file": lambda: Graph.read("gone.csv"),
    "gone.xlsx: .*No such file": lambda: Graph.read("gone.xlsx"),
    "the sheets Blad0, Blad1": lambda: Graph.read(workbook(PAIRS, PAIRS)),
    "no row with two words": lambda: Graph.read(workbook([])),
    "line 2: the weight -1 is negative": lambda: Graph.read(workbook([PAIRS[0], ["ö", "å", -1]])),
    "Did you mean 'synonym'": lambda: Graph.from_lexicons("synonyms"),
    "Did you mean 'synlex'": lambda: Graph.from_lexicons("synonym", lexicons=["synlx"]),
    "in a study only": lambda: Graph.from_lexicons("compound", saol_scrape=True),
    "needs the `language`": lambda: Graph.from_lexicons("synonym").within(corpus(None)),
    "no lexicon in the language 'se'": lambda: Graph.from_lexicons("synonym").within(corpus("se")),
    "depend on the words": lambda: Graph.from_lexicons("synonym").save("a.tsv"),
    "saved as plain text": lambda: Graph.from_pairs(PAIRS).save("a.xlsx"),
    "this is a folder": lambda: Graph.from_pairs(PAIRS).save("."),
    "name of its statistics": lambda: Graph.from_pairs(PAIRS).within(corpus()).save("a.json"),
    "Corpus or Vectors, not a list": lambda: Graph.from_pairs(PAIRS).within(["hund"]),
    "no edge lies inside": lambda: Graph.from_pairs([("dog", "cat")]).within(corpus()),
    r"give Graph.read\('a.csv'\)": lambda: named_graphs("a.csv"),
    "Give pairs to Graph.from_pairs": lambda: named_graphs(PAIRS),
}


@pytest.mark.parametrize("cause", MISTAKES)
def test_a_mistake_is_named(cause):
    with pytest.raises(UserError, match=cause):
        MISTAKES[cause]()
