"""Release 0.1.0 wrote the files in `released/`. The tables are a few rows of its demo's."""

from pathlib import Path

import pandas as pd
import pytest

import ordrum
from ordrum.evaluate.comparisons import read_comparisons, write_comparisons
from ordrum.evaluate.result import Result, Score
from ordrum.evaluate.scores import read_scores
from ordrum.evaluate.summary import read_summary, write_summary

RELEASED = Path(__file__).with_name("released")


@pytest.mark.parametrize("read", [read_scores, read_summary, read_comparisons])
def test_a_table_reads_as_in_pandas(read):
    path = RELEASED / f"{read.__name__.removeprefix('read_')}.tsv"
    expected = pd.read_csv(path, sep="\t", dtype={"seed": str}).fillna({"note": ""})
    found = pd.DataFrame(map(vars, read(path)))[expected.columns]
    pd.testing.assert_frame_equal(found, expected, check_dtype=False)


@pytest.mark.parametrize(
    ("name", "read", "write"),
    [
        ("summary.tsv", read_summary, write_summary),
        ("comparisons.tsv", read_comparisons, write_comparisons),
    ],
)
def test_a_table_is_written_with_the_same_bytes(tmp_path, name, read, write):
    write(read(RELEASED / name), tmp_path / name)
    assert (tmp_path / name).read_bytes() == (RELEASED / name).read_bytes()


def test_a_result():
    result = Result.load(RELEASED / "result.json")
    assert result.scores == [Score("qvec", "all", "cca", 0.5, None, None, 1, 2, "too few")]
    assert result.items["qvec"]["id"] == ["båt"]


def test_a_store():
    vectors = ordrum.load(RELEASED / "vectors.store")
    assert (vectors.words, vectors.matrix.tolist()) == (["hund", "båt"], [[1, 2], [3, 4]])
    assert (vectors["älg"].tolist(), vectors.edges.shape) == ([5, 6], (0, 2))
