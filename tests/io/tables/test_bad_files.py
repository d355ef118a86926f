"""Files that are damaged, huge or no text."""

import gzip
import zipfile

import openpyxl
import pytest
from table_cases import workbook

from ordrum.errors import UserError
from ordrum.io.tables import rows
from ordrum.io.tables.pairs import read_pair_table

SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def book(tmp_path):
    return workbook(tmp_path / "edges.xlsx", [["båt", "skepp"]] * 50)


def rewrite(book, name, change):
    with zipfile.ZipFile(book) as archive:
        parts = {each: archive.read(each) for each in archive.namelist()}
    parts[name] = change(parts[name])
    with zipfile.ZipFile(book, "w", zipfile.ZIP_DEFLATED) as archive:
        for each, content in parts.items():
            archive.writestr(each, content)


@pytest.mark.parametrize(
    "damage",
    [
        lambda book: book.write_bytes(book.read_bytes()[:-200]),
        lambda book: book.write_text("båt;skepp\n"),
        lambda book: rewrite(book, SHEET, lambda xml: xml[: len(xml) // 2]),
        lambda book: rewrite(book, "xl/workbook.xml", lambda xml: xml[:100]),
    ],
)
def test_a_damaged_spreadsheet(book, damage):
    damage(book)
    with pytest.raises(UserError, match=r"edges\.xlsx: the spreadsheet can't be read"):
        read_pair_table(book)


@pytest.mark.parametrize("cell", ["XFD1048576", "CA1048576"])
def test_a_cell_far_from_the_table(book, cell):
    edited = openpyxl.load_workbook(book)
    edited.active[cell] = "x"
    edited.save(book)
    with pytest.raises(UserError, match=r"edges\.xlsx: .* limit of 1 GiB"):
        read_pair_table(book)


def test_a_spreadsheet_that_unpacks_past_the_limit(book, monkeypatch):
    monkeypatch.setattr(rows, "MAX_SHEET_BYTES", 1 << 20)
    rewrite(book, SHEET, lambda xml: xml + b" " * (1 << 20))
    with pytest.raises(UserError, match="past the limit"):
        read_pair_table(book)


def test_text_past_the_limit_is_not_read_to_its_end(tmp_path, monkeypatch):
    monkeypatch.setattr(rows, "MAX_BYTES", 1 << 20)
    path = tmp_path / "edges.tsv.gz"
    path.write_bytes((gzip.compress(b"a\tb\n" * (1 << 18)) * 40)[:-9])
    with pytest.raises(UserError, match="past the limit of 1 MiB"):
        read_pair_table(path)


def test_the_limit_on_a_cell(tmp_path):
    path = tmp_path / "edges.tsv"
    path.write_text(f"hund\t{'a' * 131_072}\n")
    assert len(read_pair_table(path)[0].b) == 131_072
    path.write_text(f"hund\t{'a' * 131_073}\n")
    with pytest.raises(UserError, match=r"edges\.tsv, line 1: a cell is .*too long.*131072"):
        read_pair_table(path)


@pytest.mark.parametrize("content", ["båt\tskepp\n".encode("utf-16-le"), b"\xd0\xcf\x11\xe0\0\0"])
def test_what_is_no_text_is_refused(tmp_path, content):
    (tmp_path / "edges.xls").write_bytes(content)
    with pytest.raises(UserError, match="no text in UTF-8"):
        read_pair_table(tmp_path / "edges.xls")


def test_windows_1252_is_read_with_a_word_to_check_it_by(tmp_path, caplog):
    (tmp_path / "edges.txt").write_bytes("båt skepp\n".encode("cp1252"))
    assert read_pair_table(tmp_path / "edges.txt")[0].a == "båt"
    assert "read as Windows-1252: 'båt'" in caplog.text
