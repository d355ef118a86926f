"""The metadata keep the index of their rows, whichever rows are left out."""

import json
import pickle
from datetime import date
from uuid import UUID

import pandas as pd
import pytest

from ordrum import Corpus, UserError
from ordrum.corpus.formats import format

KEYS = {"min_count": 2, "threads": 1}
TEXTS = ["en bil", "", "en ö", None, "sällsynt", "en bil till", "?", "en ö till"]
KEPT = [0, 2, 5, 7]
DAYS = pd.date_range("2020-01-01", periods=8)
INDEXES = {
    "default": pd.RangeIndex(8),
    "falling": pd.RangeIndex(70, -10, -10),
    "shuffled": pd.Index([3, 1, 7, 0, 2, 6, 5, 4], name="id"),
    "strings": pd.Index(list("hgfedcba"), name=0),
    "floats": pd.Index([0.5, 1, float("nan"), 3, 4, 5, 6, 7]),
    "times": DAYS.tz_localize("Europe/Stockholm"),
    "dates": pd.Index([date(2020, 1, day) for day in range(1, 9)]),
    "periods": DAYS.to_period("D"),
    "intervals": pd.interval_range(0, 8),
    "categories": pd.CategoricalIndex(list("abcdefgh")),
    "mixed": pd.Index([1, "1", "a", 2, 3, 4.5, "b", "c"]),
    "levels": pd.MultiIndex.from_arrays([list("aabbccdd"), DAYS], names=["who", None]),
}


@pytest.fixture(autouse=True)
def small_batches_in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(format, "BLOCK_CHARACTERS", 50)


def table(index=None):
    return pd.DataFrame({"n": range(8), "text": TEXTS}, index=index)


def assert_aligned(corpus, frame, kept=KEPT):
    """Also after a save: a column of the frame lands on the documents that it came with."""
    corpus.save("saved")
    for each in (corpus, Corpus.load("saved")):
        each.metadata["own"] = frame.text
        assert each.metadata.index.equals(frame.index[kept])
        assert each.metadata.own.tolist() == list(map(each.text, range(len(kept))))
        each.check_metadata()


@pytest.mark.parametrize("kind", INDEXES)
@pytest.mark.parametrize("given", ["texts", "metadata", "both"])
def test_texts_keep_any_index(kind, given):
    frame = table(INDEXES[kind])
    texts = iter(TEXTS) if given == "metadata" else frame.text
    corpus = Corpus.from_texts(texts, metadata=None if given == "texts" else frame[["n"]], **KEYS)
    assert_aligned(corpus, frame)
    assert Corpus.load("saved").metadata.index.names == frame.index.names


def test_a_list_is_indexed_by_position_and_a_series_keeps_its_index_beside_lists():
    assert_aligned(Corpus.from_texts(TEXTS, **KEYS), table())
    frame = table(INDEXES["shuffled"])
    assert_aligned(Corpus.from_texts(frame.text, metadata={"n": range(8)}, **KEYS), frame)


def test_texts_and_metadata_with_other_indexes_are_not_paired():
    frame = table()
    texts = frame.text[::-1]
    for metadata in (frame[["n"]], frame.n, {"n": frame.n}):
        with pytest.raises(UserError, match=r"different indexes.*metadata.loc\[texts.index\]"):
            Corpus.from_texts(texts, metadata=metadata, **KEYS)
    corpus = Corpus.from_texts(texts, metadata=frame.loc[texts.index], **KEYS)
    assert corpus.metadata.n.tolist() == KEPT[::-1]


def test_an_index_that_no_file_can_hold_is_refused_only_by_save(tmp_path):
    frame = table([UUID(int=1), *(object() for _ in range(7))])
    corpus = Corpus.from_texts(frame.text, **KEYS)
    assert corpus.metadata.index.equals(frame.index[KEPT])
    with pytest.raises(UserError, match="can't be saved"):
        corpus.save("saved")
    assert not (tmp_path / "saved").exists()


@pytest.mark.filterwarnings("ignore:The inplace keyword")
@pytest.mark.parametrize("index", [[0] * 8, list("abababab"), list("abcdefgh")])
def test_moved_rows_are_noticed_also_among_equal_labels(index):
    frame = table(index)
    Corpus.from_texts(frame.text, metadata=frame[["n"]], **KEYS).save("saved")
    for change in (
        lambda rows: rows.sort_values("n", ascending=False, inplace=True),
        lambda rows: rows.query("n > 0", inplace=True),
    ):
        corpus = Corpus.load("saved")
        corpus.metadata["late"] = corpus.metadata.n > 3
        corpus = pickle.loads(pickle.dumps(corpus))
        assert corpus.metadata.index.tolist() == frame.index[KEPT].tolist()
        corpus.check_metadata()
        change(corpus.metadata)
        with pytest.raises(UserError, match="sorted, dropped"):
            corpus.check_metadata()


@pytest.mark.parametrize(
    ("name", "write", "read"),
    [
        ("a.csv", lambda t, p: t.to_csv(p, index=False), pd.read_csv),
        ("a.csv", lambda t, p: t.text.to_csv(p, index=False), pd.read_csv),
        ("a.tsv", lambda t, p: t.to_csv(p, sep="\t"), pd.read_table),
        ("a.tsv", lambda t, p: t.text.to_csv(p, sep="\t", index=False), pd.read_table),
        ("a.json", lambda t, p: t.to_json(p, orient="records"), pd.read_json),
        ("a.parquet", lambda t, p: t.to_parquet(p, index=False), pd.read_parquet),
    ],
)
def test_a_table_is_numbered_as_pandas_reads_it(name, write, read):
    write(table(), name)
    assert_aligned(Corpus.read(name, **KEYS), read(name))


@pytest.mark.parametrize("kind", ["falling", "shuffled", "times", "levels"])
def test_parquet_keeps_the_index_that_it_stores(kind):
    table(INDEXES[kind].set_names(["id", "day"][: INDEXES[kind].nlevels])).to_parquet("a.parquet")
    assert_aligned(Corpus.read("a.parquet", **KEYS), pd.read_parquet("a.parquet"))


@pytest.mark.parametrize("separator", [",", "\t"])
def test_blank_lines_empty_rows_and_repeated_headers_count_as_in_pandas(tmp_path, separator):
    content = 'n,text\n\n1,en bil\n,\n  \nn,text\n2,"en\n\nbil"\n\r\n3,""\n4,en bil en\n'
    (tmp_path / "a.csv").write_text(content.replace(",", separator))
    assert_aligned(Corpus.read("a.csv", **KEYS), pd.read_csv("a.csv", sep=separator), [0, 3, 5])


def test_a_spreadsheets_empty_rows_count_as_in_pandas():
    table().text.to_excel("a.xlsx", index=False)
    assert_aligned(Corpus.read("a.xlsx", **KEYS), pd.read_excel("a.xlsx", engine="openpyxl"))


def test_json_records_without_the_text_are_numbered(tmp_path):
    records = [{"n": 0}, {"text": "en bil"}, {}, {"text": None}, {"text": "en ö"}]
    (tmp_path / "a.jsonl").write_text("\n\n".join(map(json.dumps, records)))
    assert_aligned(Corpus.read("a.jsonl", **KEYS), pd.read_json("a.jsonl", lines=True), [1, 4])


def test_rows_are_counted_on_through_tables_and_other_documents_take_no_rows_number(tmp_path):
    table()[:7].to_csv("a.csv")
    (tmp_path / "b.txt").write_text("en bil\n\nen ö")
    table()[:3].to_parquet("c.parquet")
    frames = [pd.read_csv("a.csv"), pd.read_parquet("c.parquet")]
    corpus = Corpus.read(["a.csv", "c.parquet"], **KEYS)
    assert_aligned(corpus, pd.concat(frames, ignore_index=True), [0, 2, 5, 7, 9])
    assert Corpus.read("b.txt", **KEYS).metadata.index.tolist() == [0, 1]
    assert Corpus.read("?.*", **KEYS).metadata.index.tolist() == [0, 2, 5, -5, -6, 7, 9]
    table(list("abcdefgh"))[:3].to_parquet("c.parquet")
    assert Corpus.read("?.*", **KEYS).metadata.index.tolist() == [0, 2, 5, -5, -6, "a", "c"]


@pytest.mark.parametrize("threads", [1, 2])
def test_each_dropped_row_is_counted_with_its_cause(caplog, threads):
    # The seed's first draws are 0.51, 0.95, 0.14 and 0.95.
    # Of the seed's first five draws, only the second is above the share.
    keys = {"where": {"n": {"min": 1}}, "sample": 0.949, "min_count": 2, "threads": threads}
    table().assign(text=["en", "", "ett", "en", "en ö", "en bil", "?", "en"]).to_csv("a.csv")
    assert_aligned(Corpus.read("a.csv", **keys), pd.read_csv("a.csv"), [4, 5, 7])
    assert [(r.levelname, r.message) for r in caplog.records] == [
        (
            "WARNING",
            "a.csv: left out 5 of 8 rows: 2 without a word, 1 outside `where`, 1 outside the "
            "`sample`, 1 with only words under min_count = 2.",
        )
    ]


def test_no_warning_if_no_row_is_dropped(caplog):
    Corpus.from_texts(["en bil", "en ö", ""], max_tokens=3, **KEYS)
    assert not caplog.records
