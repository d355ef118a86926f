import io
from itertools import combinations, permutations, product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from ner_cases import planted_splits, planted_vectors
from scipy.stats import spearmanr
from typer.testing import CliRunner

import ordrum
from ordrum import Graph, UserError, Vectors
from ordrum.cli.main import app
from ordrum.text.policy import TextPolicy

WORDS = ["".join(letters) for letters in product("abcdef", repeat=2)]
VECTORS = Vectors(WORDS, np.random.default_rng(1).normal(size=(36, 4)), TextPolicy("sv", "words"))
PAIRS = list(combinations(WORDS[:14], 2))
MINE = {"mine": {"pairs": Path("rated.tsv")}}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rated.tsv").write_text("".join(f"{a}\t{b}\t{n}\n" for n, (a, b) in enumerate(PAIRS)))
    couples = permutations(zip(WORDS[:12], WORDS[12:], strict=False), 2)
    Path("asked.txt").write_text("".join(" ".join(p + q) + "\n" for p, q in couples))


def row_of(table, task, metric, split="all"):
    return table.set_index(["task", "split", "metric"]).loc[task, split, metric]


def rho(vectors, places):
    return spearmanr([vectors.similarity(*PAIRS[place]) for place in places], places).statistic


def test_own_tests_of_each_kind_and_no_others():
    Path("oracle.tsv").write_text("".join(f"{word}\t{word[0]}\n" for word in WORDS))
    tests = MINE | {"asked": {"analogies": "asked.txt"}, "kinds": {"oracle": "oracle.tsv"}}
    table = ordrum.score(VECTORS, tests=tests)
    assert " ".join(table.columns) == "task split metric value low high covered total"
    assert set(table.task) == set(tests)
    assert row_of(table, "mine", "spearman").value == pytest.approx(rho(VECTORS, range(91)))
    assert row_of(table, "asked", "accuracy").covered == 12 * 11
    assert 0 < row_of(table, "kinds", "cca").value < 1


def test_the_default_tasks_of_a_language(mirrored, caplog):
    caplog.set_level("INFO", "ordrum")
    table = ordrum.score(VECTORS)
    assert {"supersim-similarity", "supersim-relatedness", "analogy", "qvec"} <= set(table.task)
    assert not {"wordsim", "ner"} & set(table.task)
    assert row_of(table, "supersim-similarity", "spearman").total == 1360
    assert table.value.isna().all()
    assert "cover 0 of 1360 pairs" in caplog.text


def test_pairs_that_the_vectors_own_edges_joined_are_not_scored(caplog):
    VECTORS.retrofit([Graph.from_pairs([PAIRS[0], PAIRS[90][::-1]])]).save("fitted.npz")
    table = ordrum.score("fitted.npz", tests=MINE)
    found, fitted = row_of(table, "mine", "spearman"), ordrum.load("fitted.npz")
    assert (found.value, found.covered) == (pytest.approx(rho(fitted, range(1, 90))), 89)
    assert row_of(table, "mine-untouched", "spearman").total == 89
    assert "mine: a graph joined 2 of its pairs" in caplog.text


def test_ner_on_own_data():
    splits = planted_splits()
    for split, sentences in splits.by_name.items():
        rows = ("".join(map("{}\t{}\n".format, *sentence)) for sentence in sentences)
        Path(split).write_text("\n".join(rows))
    data = {"language": "sv", **{split: Path(split) for split in splits.by_name}}
    ner = {"data": {"own": data}, "width": 12, "learning_rate": 0.02, "epochs": 6, "repeats": 1}
    planted = planted_vectors(splits)
    table = ordrum.score(Vectors(planted, list(planted.values())), [], "sv", ner=ner)
    assert set(table.task) == {"ner-own"}
    assert row_of(table, "ner-own", "f1", "test").value > 0.9


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"vectors": Vectors(WORDS, VECTORS.matrix)}, "Give the `language`"),
        ({"vectors": {"a": [1]}}, "not a dict"),
        (
            {"language": "hu"},
            "No built-in test set is in 'hu', only in ar, cy, en, es, et, fi, fr, he, pl, ru, sv, "
            r"yue, zh\.",
        ),
        ({"tasks": "analogies"}, "^tasks: unknown value 'analogies'. Did you mean 'analogy'"),
        ({"tasks": ["wordsim"]}, "^tasks: 'wordsim' is in 'en'"),
        ({"tasks": 5}, "^tasks: .* list"),
        ({"tasks": []}, "nothing to score"),
        ({"tests": "rated.tsv"}, "tests: give keys and values"),
        ({"tests": {"mine": "rated.tsv"}}, "tests.mine: give keys and values"),
        ({"tests": {"mine": {"pair": "rated.tsv"}}}, "Did you mean 'pairs'"),
        ({"tests": {"mine": {"pairs": "rate.tsv"}}}, "no such file. Did you mean 'rated.tsv'"),
        ({"tests": {"analogy": MINE["mine"]}}, "own tasks use this name"),
        ({"tasks": [], "ner": {"data": {"a": {"language": "sv", "train": "a.zip"}}}}, "no such"),
        ({"ner": {"epoch": 1}}, "ner.epoch: .*epochs"),
    ],
)
def test_a_mistake_names_its_cause(keys, message):
    with pytest.raises(UserError, match=message):
        ordrum.score(**{"vectors": VECTORS, **keys})


def test_the_command_prints_the_table_of_the_call():
    VECTORS.save("v.bin")
    Path("v.bin.policy.json").unlink()
    arguments = ["score", "v.bin", "--pairs", "rated.tsv", "--analogies", "asked.txt"]
    refused = CliRunner().invoke(app, arguments)
    assert (refused.exit_code, refused.stdout) == (1, "")
    assert "Error: Give the `language`" in refused.stderr
    printed = CliRunner().invoke(app, [*arguments, "--language", "sv"]).stdout
    tests = {"pairs-1": MINE["mine"], "analogies-1": {"analogies": "asked.txt"}}
    pd.testing.assert_frame_equal(
        pd.read_csv(io.StringIO(printed), sep="\t"), ordrum.score(VECTORS, tests=tests), atol=1e-6
    )


def test_collapsed_vectors_get_a_warning(caplog):
    ordrum.score(VECTORS, tests=MINE)
    assert "collapsed" not in caplog.text
    ordrum.score(Vectors(WORDS, VECTORS.matrix + 10, VECTORS.policy), tests=MINE)
    assert "collapsed: the mean cosine between the most frequent words is 0.99" in caplog.text
