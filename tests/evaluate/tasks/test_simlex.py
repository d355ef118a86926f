"""The manual's examples for SimLex-999, on made-up words and ratings in its layout."""

import re
import subprocess
import sys
from itertools import combinations, product
from pathlib import Path
from random import Random

import pandas as pd
import pytest
from scipy.stats import spearmanr

import ordrum
from ordrum.cli.home import HOME

HEADER = "word1 word2 POS SimLex999 conc(w1) conc(w2) concQ Assoc(USF) SimAssoc333 SD(SimLex)"
WORDS = ["".join(letters) for letters in product("bdfg", "aeiou", "t")]
PAIRS = list(combinations(WORDS[:12], 2))
RATINGS = [place * 37 % 1000 / 100 for place in range(len(PAIRS))]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random = Random(1)
    Path("texts").mkdir()
    Path("texts/a.txt").write_text(" ".join(random.choices(WORDS, k=2000)))
    rated = zip(PAIRS, RATINGS, strict=True)
    rows = [
        HEADER,
        *(f"{a} {b} N {r} 4.5 {random.random():.2f} 3 0.7 1 1.2" for (a, b), r in rated),
    ]
    Path("SimLex-999.txt").write_text("\n".join(rows).replace(" ", "\t"))
    edges = [PAIRS[0], PAIRS[-1][::-1], WORDS[-2:]]
    Path("synonyms.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in edges))


def example(language):
    section = (HOME / "docs/evaluation.md").read_text("utf-8").partition("### SimLex-999")[2]
    return re.search(rf"```{language}\n(.*?)```", section, re.S)[1]


def check(vectors, table):
    assert [{vectors.words[row] for row in edge} for edge in vectors.edges] == [set(WORDS[-2:])]
    [row] = table.itertuples()
    expected = spearmanr([vectors.similarity(*pair) for pair in PAIRS], RATINGS).statistic
    assert row.value == pytest.approx(expected, abs=1e-3)
    assert row.covered == row.total == len(PAIRS)


def test_in_python():
    exec(example("python"), names := {})
    check(names["vectors"], names["published"])


def test_in_a_study():
    Path("study.yaml").write_text(example("yaml"))
    command = [Path(sys.executable).with_name("ordrum"), "run", "results/simlex/scores.tsv"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    table = pd.read_csv("results/simlex/scores.tsv", sep="\t")
    chosen = table.query("task == 'simlex' and split == 'all' and metric == 'spearman'")
    check(ordrum.load("results/simlex/vectors/mine/tied/seed1.npz"), chosen)
