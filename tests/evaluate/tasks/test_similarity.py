import itertools
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from gensim.test.utils import datapath
from scipy.stats import bootstrap, pearsonr, spearmanr

from ordrum.evaluate.bootstrap import bca_interval
from ordrum.evaluate.result import Result
from ordrum.evaluate.scores import Label, read_scores, write_scores
from ordrum.evaluate.task import Context, LeakageIndex
from ordrum.evaluate.tasks.supersim import SuperSim
from ordrum.evaluate.tasks.word_pairs import pearson
from ordrum.evaluate.tasks.wordsim import WordSim
from ordrum.graphs.rated_pairs import split_of
from ordrum.io.files import read_json
from ordrum.text.policy import TextPolicy
from ordrum.vectors.vectors import Vectors

WORDS = ["".join(letters) for letters in itertools.product("abcå", repeat=2)]
PAIRS = list(itertools.combinations(WORDS, 2))
MATRIX = np.random.default_rng(0).normal(size=(len(WORDS), 5))
RATINGS = np.random.default_rng(1).integers(0, 11, len(PAIRS))
POLICY = TextPolicy("sv")
HEADER = "corpus\tmodel\tseed\ttask\tsplit\tmetric\tvalue\tlow\thigh\tcovered\ttotal\n"


def score(folder, matrix=MATRIX, ratings=RATINGS, ties=()):
    model = KeyedVectors(matrix.shape[1])
    model.add_vectors(WORDS[: len(matrix)], matrix)
    for name, sign in (("similarity", 1), ("relatedness", -1)):
        rows = [f"{a.title()}\t{b}\t{sign * r}\n" for (a, b), r in zip(PAIRS, ratings, strict=True)]
        (folder / name).write_text("".join(rows) + "ha kvar\taa\t1\nokänd\taa\t2\n", "utf-8")
    paths = folder / "similarity", folder / "relatedness"
    task = SuperSim(test="supersim", language="sv", paths=paths)
    result = task.score(Vectors(model.index_to_key, model.vectors, POLICY), Context(ties))
    result.save(folder / "result.json")
    return model, {(s.task, s.split): s for s in result.scores}


def write_table(folder, seed):
    result = Result.load(folder / "result.json")
    write_scores([(Label("sv", "m", seed, "sv"), result)], folder / "scores.tsv")


def test_scores_are_scipys_spearman_of_gensims_cosines(tmp_path):
    model, scores = score(tmp_path)
    cosines = np.array([model.similarity(a, b) for a, b in PAIRS])
    for split in ("dev", "test", "all"):
        chosen = np.array([split in (split_of(a, b), "all") for a, b in PAIRS])
        expected = spearmanr(cosines[chosen], RATINGS[chosen]).statistic
        found = scores["supersim-similarity", split]
        assert (found.value, found.covered) == (pytest.approx(expected), chosen.sum())
        assert found.low < found.value < found.high
        assert scores["supersim-relatedness", split].value == pytest.approx(-expected)
    assert found.total == len(PAIRS) + 2
    items = read_json(tmp_path / "result.json")["items"]["supersim-similarity"]
    assert items["id"] == list(range(len(PAIRS)))
    np.testing.assert_allclose(items["cosine"], cosines, atol=1e-6)


def test_a_second_run_gives_the_same_bytes(tmp_path):
    score(tmp_path)
    first = (tmp_path / "result.json").read_bytes()
    score(tmp_path)
    assert (tmp_path / "result.json").read_bytes() == first


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"matrix": MATRIX[:4]}, "cover 6 of 122 pairs"),
        ({"matrix": MATRIX * 0}, "cover 0 of 122 pairs"),
        ({"matrix": np.outer(np.arange(1, 17), [1, 2, 3])}, "same cosine"),
        ({"ratings": RATINGS * 0}, "same rating"),
    ],
)
def test_no_number_comes_with_its_reason(tmp_path, change, reason):
    score(tmp_path, **change)
    write_table(tmp_path, "1")
    found = read_scores(tmp_path / "scores.tsv")[-1]
    assert (found.value, found.low, found.high) == (None, None, None)
    assert reason in found.note


def test_pandas_reads_the_table(tmp_path):
    _, scores = score(tmp_path)
    write_table(tmp_path, "3")
    table = pd.read_csv(tmp_path / "scores.tsv", sep="\t")
    assert list(table.columns) == HEADER.split()
    assert list(table.iloc[0, :6]) == ["sv", "m", 3, "supersim-similarity", "dev", "spearman"]
    assert list(table.high) == pytest.approx([s.high for s in scores.values()], abs=1e-6)


def test_no_results_give_only_the_header(tmp_path):
    write_scores([], tmp_path / "scores.tsv")
    assert (tmp_path / "scores.tsv").read_text() == HEADER


def test_wordsim_equals_gensim_on_cased_vectors():
    rated = Path(datapath("wordsim353.tsv"))
    rows = [line.split("\t") for line in rated.read_text().splitlines()[2:]]
    words = sorted({word.lower() for row in rows for word in row[:2]})[40:]
    words = np.random.default_rng(1).permutation([*map(str.title, words[::3]), *words]).tolist()
    model = KeyedVectors(8)
    model.add_vectors(words, np.random.default_rng(2).normal(size=(len(words), 8)))
    task = WordSim(test="wordsim", language="en", paths=(rated,))
    result = task.score(Vectors(words, model.vectors, TextPolicy("en")), Context())
    found = [score for score in result.scores if score.split == "all"]
    linear, ranked, unknown = model.evaluate_word_pairs(str(rated))
    assert [score.value for score in found] == pytest.approx([ranked[0], linear[0]], abs=1e-4)
    assert (found[0].covered, found[0].total) == (round(353 * (1 - unknown / 100)), 353)


def test_pearsons_interval_agrees_with_scipy():
    x, noise = np.random.default_rng(3).exponential(size=(2, 80))
    y = 1e6 + x + noise
    expected = bootstrap(
        (x, y), lambda a, b, axis: pearsonr(a, b, axis=axis).statistic, paired=True, rng=1
    ).confidence_interval
    assert bca_interval(pearson(x, y), len(x)) == pytest.approx(tuple(expected), abs=0.01)


def test_pairs_two_edges_apart_are_touched_and_three_apart_are_not(tmp_path):
    chain = ["aa", "ab", "ac", "aå"]
    graphs = itertools.pairwise(chain), [("ca", "okänd"), ("okänd", "aa")]
    model, scores = score(tmp_path, ties=[LeakageIndex(edges, POLICY) for edges in graphs])
    result = Result.load(tmp_path / "result.json")
    gone = {*itertools.combinations(chain, 2), ("aa", "ca")} - {("aa", "aå")}
    kept = [place for place, pair in enumerate(PAIRS) if pair not in gone]
    assert result.items["supersim-similarity-untouched"]["id"] == kept
    expected = spearmanr([model.similarity(*PAIRS[i]) for i in kept], RATINGS[kept]).statistic
    found = scores["supersim-similarity-untouched", "all"]
    assert (found.value, found.total) == (pytest.approx(expected), len(kept) + 1)
