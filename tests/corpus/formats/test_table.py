import csv
import gzip
import io
import json
import unicodedata
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ordrum import Corpus, UserError
from ordrum.corpus.formats.csv import Csv
from ordrum.corpus.formats.json import Json
from ordrum.corpus.settings import CorpusSettings

ROWS = [("Herr talman, på ön", {"år": "1994"}), ("Två bilar", {"år": "1995"})]
RECORDS = [{"text": text, **row} for text, row in ROWS]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")

    def read(name, content, **keys):
        (folder / name).write_bytes(content.encode())
        kind = Json if ".json" in name else Csv
        settings = CorpusSettings(language="sv", files=name, **keys)
        return list(kind(folder / name, settings).documents())

    return read


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'år,text\n1994,"Herr talman, på ön"\n1995,Två bilar'),
        ("a.CSV", "\ufeffText;år;\r\nHerr talman, på ön;1994;\r\n;;\r\n \r\nTvå bilar;1995;\r\n"),
        ("a.csv", 'år, text\r1994, "Herr talman, på ön"\r1995, Två bilar\r'),
        ("a.csv", "sep=;\nTal i riksdagen;\n\når;text\n1994;Herr talman, på ön\n1995;Två bilar\n"),
        ("a.csv", ',år,text\n0,1994,"Herr talman, på ön"\n,år,text\n1,1995,Två bilar\n'),
        ("a.tsv", 'a\u030ar\ttext\n1994\t"Herr talman, på ön"\n\n1995\tTvå bilar\t\n'),
        ("a.csv", "år|text\n1994|Herr talman, på ön\n1995|Två bilar\n"),
        ("a.json", json.dumps(RECORDS)),
        ("a.json", "\ufeff" + json.dumps(RECORDS, indent=2).replace("\n", "\r\n")),
        ("a.json", json.dumps({"ids": [1, 2], "data": RECORDS})),
        ("a.json", "".join(json.dumps(r, indent=1) for r in [*RECORDS, {"text": float("nan")}])),
        (
            "a.jsonl",
            '{"år": "1994", "text": "Herr talman, p\\u00e5 ön"}\n\n'
            '{"text": "Två bilar", "år": "1995"}',
        ),
    ],
)
def test_tables_as_people_save_them(read, name, content):
    assert read(name, content) == ROWS


def test_text_column_of_a_compressed_table(tmp_path):
    table = unicodedata.normalize("NFD", "text,Anförande\nx,en bil\ny,\nz,en ö\n")
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(table.encode()))
    corpus = Corpus.read(tmp_path, text_column="anförande", min_count=1, threads=1)
    assert corpus.vocabulary == {"en": 2, "bil": 1, "ö": 1}
    assert corpus.metadata["text"].tolist() == ["x", "z"]


def test_one_column_and_a_long_cell(read):
    texts = ["a, b; c", "d\ne", "f " * 200_000]
    content = f'text\na, b; c\n"d\ne"\n{texts[2]}\n'
    assert [text for text, _ in read("a.csv", content)] == texts


def table_of(rows, place):
    """With the text first, in the middle or last."""
    cells = [["x", "n"], *(["-", str(number)] for number in range(len(rows)))]
    for row, text in zip(cells, ["text", *rows], strict=True):
        row.insert(place, text)
    return cells


@given(
    st.lists(st.text('a ,;"\n', max_size=6), max_size=6),
    st.integers(0, 2),
    st.sampled_from("\t,;"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_a_csv_writer_wrote_reads_back(read, texts, place, separator, quoting):
    content = io.StringIO()
    csv.writer(content, delimiter=separator, quoting=quoting).writerows(table_of(texts, place))
    found = [(text.strip(), row["n"]) for text, row in read("a.csv", content.getvalue())]
    assert found == [(text.strip(), str(number)) for number, text in enumerate(texts)]


@given(st.lists(st.text('a "', max_size=5), max_size=8), st.integers(0, 2), st.integers(1, 2))
def test_bare_quotation_marks_in_a_tsv_lose_and_merge_no_row(read, texts, place, line_ends):
    content = "".join("\t".join(row) + "\n" * line_ends for row in table_of(texts, place))
    found = [(text.replace('"', ""), row["n"]) for text, row in read("a.tsv", content)]
    assert found == [(text.replace('"', ""), str(number)) for number, text in enumerate(texts)]


values = st.none() | st.booleans() | st.floats(allow_nan=False) | st.text(max_size=4)
records = st.fixed_dictionaries({"text": st.text(max_size=9), "x": values | st.lists(values)})


@given(st.lists(records, max_size=5), st.booleans(), st.sampled_from([None, 1]), st.integers(1, 9))
def test_json_reads_back_wherever_its_blocks_end(read, records, is_array, indent, block):
    parts = [records] if is_array else records
    content = "\n".join(json.dumps(part, indent=indent) for part in parts)
    with patch("ordrum.corpus.formats.json.BLOCK_CHARACTERS", block):
        assert [{"text": text, **row} for text, row in read("a.json", content)] == records


def test_a_tsv_keeps_its_quotation_marks_and_quoted_tabs(read):
    content = 'n\ttext\n1\t"Nej, sa hon\n2\toch gick"\n3\t"Ja" sa han\n4\t"a\t""b""\nc"\n'
    texts = ['"Nej, sa hon', 'och gick"', '"Ja" sa han', 'a\t"b"\nc']
    assert [text for text, _ in read("a.tsv", content)] == texts
    assert [text for text, _ in read("a.tsv", 'text\n"a\nb"\n')] == ['"a', 'b"']


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "the table is empty"),
        ("a.csv", "år,speech\n1,a\n", "line 1: no single column.*one of 'år', 'speech'"),
        ("a.csv", "speech,kind\na,text\nb,film\n", "line 1: no single column.*'speech', 'kind'"),
        ("a.csv", "text,Text\na,b\n", "no single column"),
        ("a.csv", "n,text,n\n1,a,2\n", "two columns are called 'n'"),
        ("a.csv", 'n,text\n1,"a\nb"\n2,c, d\n', "line 4: .*3 cells under 2 headings"),
        ("a.csv", 'n,text\n1,"a\n2,b\n', "line 2: the row doesn't fit"),
        ("a.tsv", 'n\ttext\n1\t"a\nb\n2\tc"\n', "line 3: .*1 cells under 2"),
        ("a.tsv", "n\ttext\n1\ta\tb\n", "line 2: .*3 cells under 2"),
        ("a.jsonl", '{"text": "a"}\n["b"]\n', "line 2: this is no JSON object"),
        ("a.jsonl", '{"text": "a"}\n{"text": "b', "line 2: this is no JSON object"),
        ("a.jsonl", '{"body": "a"}\n', "line 1: no single column.*'body'"),
        ("a.jsonl", "{}\n", "line 1: no single column is called .text.. Set `format`"),
        ("a.json", '[{"text": "a"},\n{"text": "b"}', "line 2: this is no JSON object"),
        ("a.json", '[{"text": "a"}\n{"text": "b"}]', "line 2: this is no JSON object"),
        ("a.jsonl", '["a", "b"]\n["c"]', "line 2: this is no JSON object"),
        ("a.json", '{"text": {"0": "a", "1": "b"}}', "holds no text.*for each document"),
        ("a.json", "[" * 100_000, "line 1: this is no JSON object"),
        ("a.jsonl", '{"text": 5}\n', "line 1: 'text' holds no text"),
    ],
)
def test_a_doubtful_table_is_refused(read, name, content, cause):
    with pytest.raises(UserError, match=f"{name}.*{cause}"):
        read(name, content)
