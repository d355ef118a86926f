"""Which columns are read, in each of the ways that a table is saved."""

import csv
import io

import numpy as np
import pytest
from table_cases import workbook

import ordrum
from ordrum import Graph, UserError

SAVED = {
    "csv": (",", "\n", "utf-8"),
    "windows": (";", "\r\n", "cp1252"),
    "unicode text": ("\t", "\r\n", "utf-16"),
    "macos": (",", "\r", "utf-8-sig"),
    "xlsx": None,
}


@pytest.fixture(params=SAVED)
def save(request, tmp_path):
    def saved(text):
        rows = [line.split(",") for line in text.split()]
        if request.param == "xlsx":
            typed = [[float(c) if c[:1].isdigit() else c for c in row] for row in rows]
            return workbook(tmp_path / "table.xlsx", typed)
        separator, end, encoding = SAVED[request.param]
        csv.writer(stream := io.StringIO(), delimiter=separator, lineterminator=end).writerows(rows)
        (tmp_path / "table.csv").write_bytes(stream.getvalue().encode(encoding))
        return tmp_path / "table.csv"

    return saved


def edges(path, **keys):
    return [link[:3] for link in Graph.read(path, **keys).links]


SIMLEX = "word1,word2,POS,SimLex999,conc(w1),SD(SimLex) båt,färja,N,7.1,4.6,0.9"


@pytest.mark.parametrize(
    ("text", "keys", "weight"),
    [
        ("word1,word2,score,source båt,färja,9,enkät", {}, 9),
        ("word1,word2,synset_id båt,färja,2084071", {}, 1),
        ("word1,word2,mean,sd båt,färja,7.5,0.4", {}, 7.5),
        ("word1,word2,weight,mean båt,färja,2,7.5", {}, 2),
        ("word,related,source båt,färja,lexikon", {}, 1),
        ("Source,Target,Type,Id,Label,Weight båt,färja,Undirected,0,,2.0", {}, 2),
        ("Source,Target,Label,Weight båt,färja,synonym,2", {}, 2),
        ("ord,synonym båt,färja", {}, 1),
        ("feature,word,weight färja,båt,2", {}, 2),
        (SIMLEX, {"columns": ["word1", "word2", "SimLex999"]}, 7.1),
        (SIMLEX, {"columns": [1, "2", "sd (simlex)"]}, 0.9),
        (SIMLEX, {"columns": [1, 2]}, 1),
        ("x,,färja,3,båt", {"columns": [5, 3, 4]}, 3),
        ("sana,toinen,paino båt,färja,3", {"header": True}, 3),
    ],
)
def test_the_right_columns(save, text, keys, weight):
    assert edges(save(text), **keys) == [("båt", "färja", weight)]


@pytest.mark.parametrize(
    ("text", "keys", "message"),
    [
        ("word1,word2,label,mean båt,färja,1,7.5", {}, r"`columns`.* 3 \('label'\), 4 \('mean'\)"),
        ("word1,word2,label,simlex båt,färja,1,7.5", {}, "`columns`"),
        ("word1,word2,year båt,färja,2019", {}, "'year' may hold weights.*`columns`"),
        ("word2,score,source båt,9,lexikon", {}, "`columns`"),
        ("word,gloss,source båt,färja,lexikon", {}, "`columns`"),
        (SIMLEX, {}, "`columns`.*'SimLex999'"),
        (SIMLEX, {"columns": ["word1", "word2", "mean"]}, "no column is called 'mean'.*'POS'"),
        (SIMLEX, {"columns": [1, 2, 7]}, "it has no column 7"),
        (SIMLEX, {"columns": [1, "word1"]}, "given twice"),
        ("sana,toinen,paino båt,färja,3", {}, "line 1: 'paino' is no finite .*`header: true`"),
    ],
)
def test_two_readings_need_a_key(save, text, keys, message):
    with pytest.raises(UserError, match=f"table.*{message}"):
        edges(save(text), **keys)


def test_a_header_that_could_be_a_pair_is_named(save, caplog):
    path = save("word,ord boat,båt")
    assert edges(path, header=False) == [("word", "ord", 1), ("boat", "båt", 1)]
    assert edges(path, header=True) == [("boat", "båt", 1)]
    assert "header" not in caplog.text.replace(str(path), "")
    assert edges(path) == [("boat", "båt", 1)]
    assert "line 1: 'word | ord' is taken for a header. `header: false` keeps it" in caplog.text


@pytest.mark.parametrize("rows", ["sjö,hav,å,älv", "sjö,hav,å sjö,älv"])
def test_a_word_and_its_neighbours(save, rows):
    path = save(f"räv,björn,varg {rows} äter,tuggar ensam")
    with pytest.raises(UserError, match="`format: neighbours`"):
        edges(path)
    pairs = " ".join(f"{a}-{b}" for a, b, _ in edges(path, format="neighbours"))
    assert pairs == "räv-björn räv-varg sjö-hav sjö-å sjö-älv äter-tuggar"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"columns": [1]}, "two words and perhaps a weight, not 1"),
        ({"columns": [0, 1]}, "counted from 1, not 0"),
        ({"columns": [1, 1]}, "must differ"),
        ({"columns": ["a", "b"], "header": False}, "Give their numbers"),
        ({"columns": [1, 2], "format": "neighbours"}, "remove `columns`"),
    ],
)
def test_keys_that_cannot_be_right(keys, message):
    with pytest.raises(UserError, match=message):
        Graph.read("edges.csv", **keys)


def test_a_test_set_is_scored_on_the_column_that_is_named(tmp_path):
    words = [a + b for a in "abcde" for b in "fghij"]
    vectors = ordrum.Vectors(words, np.float32([[1, n] for n in range(25)]))
    path = tmp_path / "rated.csv"
    rows = "".join(f"af,{word},{place},{-place}\n" for place, word in enumerate(words))
    path.write_text(f"word1,word2,label,mean\n{rows}")
    for column, expected in (("mean", 1), (3, -1)):
        tests = {"mine": {"pairs": path, "columns": [1, 2, column]}}
        table = ordrum.score(vectors, language="sv", tests=tests)
        [value] = table.query("split == 'all' and metric == 'spearman'")["value"]
        assert value == pytest.approx(expected)
