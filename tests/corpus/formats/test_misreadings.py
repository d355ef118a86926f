"""Files that have a likely but wrong reading."""

import json
import os
import zipfile
from pathlib import Path

import docx
import pandas as pd
import pytest

import ordrum
from ordrum import Corpus, Graph, UserError

DATES = "date,text\n{},tidig\n{},sen\nNA,okänd\n"
PAGE = '<meta charset="iso-8859-1"><p>på ön'


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(name, content=None, **keys):
    if content:
        Path(name).write_text(content, "utf-8")
    corpus = Corpus.read(name, "sv", min_count=1, threads=1, **keys)
    return " ".join(corpus.words[index] for index in corpus.ids)


@pytest.mark.parametrize(
    ("early", "late", "bound"),
    [
        ("2010-6-5", "2010-12-01", "2010-10"),
        ("2010-06-05", "2010-12-01", "2010-7-1"),
        ("19990101", "20100101", "2005-01-01"),
        ("19990101", "20100101", 20050101),
        ("2010-06-05T9:30", "2010-06-05T11:00", "2010-06-05 10:00"),
    ],
)
def test_dates_are_compared_as_dates(early, late, bound):
    assert read("a.csv", DATES.format(early, late), where={"date": {"min": bound}}) == "sen"


@pytest.mark.parametrize("date", ["19990101", "915148800000"])
def test_a_year_is_not_compared_with_a_date_as_a_number(date):
    with pytest.raises(UserError, match="may be a date, and 2005 a year"):
        read("a.csv", DATES.format(date, date), where={"date": {"min": 2005}})


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.txt", "year\tparty\tText\n1999\tS\thej du\n", "hej du"),
        ("a.txt", "Bild, text, ljud\nett, två, tre\n", "bild text ljud ett två tre"),
        ("a.html", "<h1>rubrik</h1><nav><ul><li>meny</ul><main><p>stycke</main>", "rubrik stycke"),
        ("a.html", "<p><embed hidden>ett <del>gammalt</del><ins>nytt</ins>", "ett nytt"),
        ("a.txt", "1\thej\t_\tIN\t_\t_\t0\troot\n2\tdu\t_\tPN\t_\t_\t1\tobj\n", "hej du"),
        pytest.param(
            "a.txt",
            "# x = y\n" * 2000 + "1\thej\thej\tIN\t_\t_\t0\troot\t_\t_\n",
            "hej",
            id="comments",
        ),
    ],
)
def test_the_text_and_nothing_else_is_read(name, content, words):
    assert read(name, content) == words


def test_utf8_is_never_read_in_an_8_bit_encoding():
    with pytest.raises(UserError, match="this is UTF-8, and would be read as windows-1252"):
        read("a.txt", "på ön", encoding="windows-1252")
    with pytest.raises(UserError, match="Set `encoding` to utf-8"):
        read("a.html", PAGE)
    assert read("a.html", encoding="utf-8") == "på ön"


def test_backups_in_an_archive_are_skipped():
    with zipfile.ZipFile("a.zip", "w") as archive:
        for name in ("a.txt~", "a.txt", "a.txt.bak"):
            archive.writestr(name, "en gång")
    assert read("a.zip") == "en gång"


def test_words_hidden_text_is_left_out():
    document = docx.Document()
    document.add_paragraph("synlig ").add_run("dold").font.hidden = True
    document.save("a.docx")
    assert read("a.docx") == "synlig"


@pytest.mark.parametrize(
    ("name", "content", "keys", "notice"),
    [
        ("a.tsv", 'n\ttext\n1\t"ett\n2\ttvå"\n', {}, "leaves a quote open"),
        ("a.json", '{"text": "om", "rows": [{"text": "ett"}]}', {}, "under 'rows' are read as"),
        ("a.jsonl", '{"text": "a", "p": 1}\n{"text": "b"}', {"where": {"p": 1}}, "have no 'p'"),
        ("a.txt", "Åsa\tB-PER\nbor\tO\n\nDu\tO\n", {}, "tabs divide its lines into columns"),
    ],
)
def test_a_choice_between_two_readings_is_told(caplog, name, content, keys, notice):
    read(name, content, **keys)
    assert notice in caplog.text


def test_ids_without_a_header_are_no_weights():
    Path("edges.tsv").write_text("hund\tvovve\t2084071\n")
    with pytest.raises(UserError, match="weights, or else ids"):
        Graph.read("edges.tsv")


@pytest.mark.parametrize("row", ["1,Text,hej", "2010-06-30,Text,hej", "S,Text,hej på er alla"])
def test_a_first_row_with_the_word_text_is_not_taken_for_a_header(row):
    with pytest.raises(UserError, match=r"a\.csv: .* may be the header or a document"):
        read("a.csv", f"{row}\nx,bild,y\n")
    assert read("a.csv", text_column="Text") == "bild"


@pytest.mark.parametrize("keys", [{}, {"columns": [1, 2]}, {"format": "neighbours"}])
def test_a_first_row_that_may_be_a_header_of_unknown_names_is_told(caplog, keys):
    Path("e.csv").write_text("svenska,engelska\nbil,car\n")
    assert len(Graph.read("e.csv", header=True, **keys).links) == 1
    assert len(Graph.read("e.csv", header=False, **keys).links) == 2
    Path("weights.csv").write_text("bil,car,1\n")
    Graph.read("weights.csv")
    assert not caplog.text
    assert len(Graph.read("e.csv", **keys).links) == 2
    assert "line 1: 'svenska | engelska' is taken for data. `header: true` skips" in caplog.text


@pytest.mark.parametrize("copy", ["a copy.txt", "a - Kopia (2).txt", "a.txt.old"])
def test_a_copy_in_an_archive_is_not_counted_again(copy):
    with zipfile.ZipFile("a.zip", "w") as archive:
        for name in (f"t/{copy}", "t/a.txt", "u/a.txt"):
            archive.writestr(name, "ord")
        archive.extractall("unpacked")
    assert read("a.zip") == read("unpacked") == "ord ord"


@pytest.mark.parametrize(
    ("cell", "words", "is_told"),
    [
        ("<p class='x'>F&aring;glar<br/>h&#228;r <a href='y'>nu</a></p>", "fåglar här nu", True),
        ("ost &amp; bröd <b", "ost bröd b", True),
        (r"ett\nto\r\ntre\tp\u00e5 \'ön\' \ud83d\ude00", "ett to tre på ön", True),
        (r"<p>ett\n</p>\nto", "ett to", True),
        (r"\nu och \beta", "nu och beta", False),
        ("<unk> a<b & c>d </s>", "unk a b c d s", False),
        ("ett<br>om x<y gäller, annars inte", "ett om x y gäller annars inte", True),
        ("<p>a<b och c>d, x<y z=w>v, <a@ö.se>", "a b och c d x y z w v a ö se", True),
        ("ett<br>med <script> eller <!-- eller <?", "ett med script eller eller", True),
        ('<p>ett<!-- x --><script>y</script><o:p>to</o:p><img alt="<z">', "ett to", True),
        (
            "<p>ett <td nowrap>to</td> List<Ord> <textarea> tre",
            "ett to list ord textarea tre",
            True,
        ),
    ],
)
def test_html_and_escapes_in_a_cell_are_no_words(caplog, cell, words, is_told):
    assert read("a.tsv", f"n\ttext\n1\t{cell}\n") == words
    assert ("line 2: the text has HTML or escapes" in caplog.text) == is_told
    assert read("a.tsv", recipe="tokenised") == cell


def test_raised_numbers_in_a_word_file_stick_to_no_word():
    document = docx.Document()
    document.styles.add_style(
        "Not", docx.enum.style.WD_STYLE_TYPE.CHARACTER
    ).font.superscript = True
    paragraph = document.add_paragraph("ordet")
    paragraph.add_run("1,2").font.superscript = True
    paragraph.add_run(" andra")
    paragraph.add_run("3", "Not")
    paragraph.add_run(" mp")
    paragraph.add_run("3", "Strong")
    paragraph.add_run(" M")
    paragraph.add_run("me").font.superscript = True
    document.save("a.docx")
    assert read("a.docx") == "ordet andra mp3 mme"


def test_records_without_the_texts_field_are_left_out_and_counted(caplog):
    replies = {"replies": [{"text": "svar"}]}
    records = [{"id": 1}, {"text": "ett", **replies}, replies, {"text": "två"}]
    assert read("a.jsonl", "\n".join(map(json.dumps, records))) == "ett två"
    assert "line 1: the record has no 'text', and is left out. Such records: 2." in caplog.text
    with pytest.raises(UserError, match=r"line 1: no single column .* 'body'"):
        read("a.jsonl", '{"body": "a"}\n' * 1000 + "never read")


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.parquet"])
def test_nested_fields_have_dotted_names(name):
    records = [{"doc": {"sv": t, "meta": {"year": y}}} for t, y in [("då", 1990), ("nu", 2020)]]
    Path("a.jsonl").write_text("\n".join(map(json.dumps, records)))
    Path("a.json").write_text(json.dumps({"data": records}))
    pd.DataFrame(records).to_parquet("a.parquet")
    assert read(name, text_column="doc.sv", where={"doc.meta.year": {"min": 2000}}) == "nu"


def test_a_name_that_is_not_utf8_can_be_given_outright():
    name = os.fsdecode(b"b\xe5t")
    assert read(f"{name}.txt", "en båt") == "en båt"
    Path(f"{name}.vec").write_text("1 2\nbil 1 2\n")
    assert ordrum.load(f"{name}.vec").words == ["bil"]
    Path(f"{name}.csv").write_text("bil,vagn,1\n")
    assert len(Graph.read(f"{name}.csv").links) == 1
