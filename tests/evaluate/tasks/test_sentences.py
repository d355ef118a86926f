import csv
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import bootstrap, spearmanr
from sklearn.feature_extraction.text import TfidfVectorizer
from typer.testing import CliRunner

import ordrum
from ordrum import UserError, Vectors
from ordrum.cli.main import app
from ordrum.evaluate.choice import Evaluation
from ordrum.io.tables.pairs import read_pair_table

RANDOM = np.random.default_rng(1)
WORDS = [a + b for a in RANDOM.permutation(list("bdfgklmnpr")) for b in "aeiouå"]
TOPICS = np.arange(60) // 6
VECTORS = Vectors(WORDS, np.eye(12)[TOPICS] + RANDOM.normal(0, 0.2, (60, 12)))
DRAWN = RANDOM.integers(60, size=(200, 2, 5))
ROWS = [
    (*(" ".join(WORDS[n] for n in text) for text in pair), len(np.intersect1d(*TOPICS[pair])))
    for pair in DRAWN
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(rows, name="rated.csv"):
    with Path(name).open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows(rows)
    return name


def scores(rows):
    table = ordrum.score(VECTORS, language="sv", tests={"mine": {"sentences": write(rows)}})
    return table.query("split == 'all'").set_index("metric")


def test_scores_are_scipys_and_the_reference_is_scikit_learns():
    a, b, ratings = map(list, zip(*ROWS, strict=True))
    ours = (VECTORS.embed(a) * VECTORS.embed(b)).sum(axis=1)
    peer = TfidfVectorizer(sublinear_tf=True).fit(a + b)
    theirs = (peer.transform(a).toarray() * peer.transform(b).toarray()).sum(axis=1)
    table = scores(ROWS)
    for metric, cosines in (("spearman", ours), ("spearman-tfidf", theirs)):
        row = table.loc[metric]
        assert row.value == pytest.approx(spearmanr(cosines, ratings).statistic, abs=1e-4)
        assert row.low < row.value < row.high

    def gain(ours, theirs, ratings):
        return spearmanr(ours, ratings).statistic - spearmanr(theirs, ratings).statistic

    row, columns = table.loc["gain-over-tfidf"], (ours, theirs, ratings)
    drawn = bootstrap(columns, gain, paired=True, n_resamples=300, method="basic", rng=1)
    assert row.value == pytest.approx(gain(*columns), abs=1e-4) and row.low > 0
    assert (row.high - row.low) / 2 == pytest.approx(1.96 * drawn.standard_error, rel=0.15)


def test_a_text_without_a_row_is_not_covered_and_too_few_give_no_score():
    table = scores([*ROWS[:19], ("?", WORDS[0], 1)])
    assert set(zip(table.covered, table.total, strict=True)) == {(19, 20)}
    assert table.value.isna().all()
    assert scores([("?", "!", 1)]).covered.max() == 0


@pytest.mark.parametrize(
    "content",
    [
        '"Hej," sa hon.\tHan sa "hej; då\t4.5\n',
        'Title\n\nid\tText 1\tText 2\tScore\n1\t"""Hej,"" sa hon."\tHan sa "hej; då\t4,5\n',
        'score;text_a;text_b\r\n4,5;"""Hej,"" sa\nhon.";"Han sa ""hej; då"\r\n;;\r\n',
    ],
)
def test_a_table_of_texts_as_people_save_it(content):
    Path("rated.txt").write_text(content, "utf-8-sig")
    [row] = read_pair_table(Path("rated.txt"), needs_number=True, of_texts=True)
    assert (row.a, row.b, row.number) == ('"Hej," sa hon.', 'Han sa "hej; då', 4.5)


def test_a_text_may_start_as_a_comment_does():
    Path("rated.txt").write_text("# A comment\n# 1 hit song\tA hit\t4\n", "utf-8")
    [row] = read_pair_table(Path("rated.txt"), needs_number=True, of_texts=True)
    assert row.a == "# 1 hit song"


def test_a_semicolon_in_the_texts_is_no_separator():
    rows = [("sol; regn", "snö", 1), ("ja", "nej; kanske", 2)]
    found = read_pair_table(Path(write(rows)), needs_number=True, of_texts=True)
    assert [(row.a, row.b, row.number) for row in found] == rows


def test_an_unquoted_comma_is_named():
    Path("rated.csv").write_text("en hund,en katt,1\nja, visst,nej,2\n")
    with pytest.raises(UserError, match=r"rated\.csv, line 2: .* Quote a cell"):
        ordrum.score(VECTORS, language="sv", tests={"mine": {"sentences": "rated.csv"}})


def test_the_command_takes_own_pairs_and_nobody_gets_the_download_unasked():
    VECTORS.save("v.npz")
    pd.DataFrame(ROWS, columns=["mening 1", "mening 2", "betyg"]).to_excel("r.xlsx", index=False)
    done = CliRunner().invoke(app, "score v.npz --language sv --sentences r.xlsx")
    assert f"sentences-1\tall\tspearman\t{scores(ROWS).value['spearman']:.6f}" in done.stdout
    assert "sentences" not in Evaluation().evaluate


@pytest.mark.parametrize(("language", "sizes"), [("sv", [1499, 1378]), ("en", [1500, 1379])])
def test_the_real_sets_keep_their_own_splits(mirrored, language, sizes):
    table = ordrum.score(VECTORS, "sentences", language).query("metric == 'spearman'")
    assert table.total.tolist() == [*sizes, sum(sizes)]
