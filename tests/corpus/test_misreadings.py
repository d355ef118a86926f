"""Files that have a likely but wrong reading."""

import zipfile
from pathlib import Path

import docx
import pytest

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
    ],
)
def test_a_choice_between_two_readings_is_told(caplog, name, content, keys, notice):
    read(name, content, **keys)
    assert notice in caplog.text


def test_ids_without_a_header_are_no_weights():
    Path("edges.tsv").write_text("hund\tvovve\t2084071\n")
    with pytest.raises(UserError, match="weights, or else ids"):
        Graph.read("edges.tsv")
