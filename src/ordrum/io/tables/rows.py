"""From a small text file or a spreadsheet to its lines and cells."""

import csv
import json
import logging
import re
import shutil
import subprocess
import sys
import unicodedata
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from ordrum.errors import UserError
from ordrum.io.archives import open_archive
from ordrum.io.files import LONGEST_LINE, open_bytes
from ordrum.io.tables.sheet_process import MAX_SHEET_BYTES, SCRIPT

_FORMULA = re.compile(r"(?![+-]?[\d.]*$)[=+@\t\r-]")

logger = logging.getLogger(__name__)

SHEETS = (".xlsx", ".ods")

MAX_BYTES = 256 << 20
_CHUNK_BYTES = 4 * (LONGEST_LINE + 1)
_NOT_DATA = re.compile(r"\.|readme|licen[cs]e|copying", re.IGNORECASE)

SEPARATORS = "\t;, "
MAX_TITLES = 10
SAMPLE_ROWS = 5_000
_COMMENT = re.compile(r'"?(#\s|sep=.\s*$)')
_QUOTED = re.compile(r'"((?:[^"]|"")+)"')


def as_text(text: str) -> str:
    """Escape a cell such as `=a+b`, which a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def sheet_rows(path: Path) -> Iterator[list[str]]:
    """Read a spreadsheet's rows as text. An empty row has no cells, and an error cell is empty."""
    try:
        with path.open("rb") as book, zipfile.ZipFile(book) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_SHEET_BYTES:
                raise _too_large(path)
    except (zipfile.BadZipFile, NotImplementedError, OSError, ValueError) as error:
        raise _damaged(path, error) from error
    command, pipe = [sys.executable, "-P", SCRIPT], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as process:
        assert process.stdin and process.stdout and process.stderr
        # A process that has died says why below.
        with path.open("rb") as book, suppress(OSError), process.stdin:
            shutil.copyfileobj(book, process.stdin)
        rows = (json.loads(line) for line in process.stdout if line.endswith(b"\n"))
        sheets, tables, hidden = next(rows, ([], [], []))
        if len(tables) > 1:
            raise UserError(f"{path}: it has the sheets {', '.join(tables)}. Save one alone.")
        if len(sheets) > 1:
            logger.info(f"{path}: the sheet {tables[0]} is read, since no other has a table.")
        if hidden:
            logger.info(f"{path}: hidden sheets are not read: {', '.join(hidden)}.")
        yield from rows
        cause = process.stderr.read().decode(errors="replace").strip()
    if process.returncode:
        if re.search("memory alloc|MemoryError|limit exceeded|pointer is null", cause):
            raise _too_large(path)
        raise _damaged(path, cause.rpartition("\n")[2].split(": ", 1)[-1])


def _too_large(path: Path) -> UserError:
    return UserError(
        f"{path}: unpacked, the spreadsheet is past the limit of {MAX_SHEET_BYTES >> 30} "
        "GiB. Delete any stray cell far from the table, or save it as CSV."
    )


def _damaged(path: Path, cause: object) -> UserError:
    return UserError(
        f"{path}: the spreadsheet can't be read ({cause}). If it is damaged, has a password or is "
        "of another format, save it again."
    )


def read_lines(path: Path, encoding: str = "utf-8") -> list[str]:
    """Read a small file's lines in NFC. A spreadsheet gets tabs between its cells.

    `encoding` is the expected one.
    """
    from bs4 import UnicodeDammit

    content = bytearray()
    for chunk in _chunks(path):
        content += chunk
        if len(content) > MAX_BYTES:
            raise UserError(f"{path}: it is past the limit of {MAX_BYTES >> 20} MiB of text.")
        if len(chunk) >= _CHUNK_BYTES and b"\n" not in chunk and b"\r" not in chunk:
            break
    decoded = UnicodeDammit(bytes(content), user_encodings=[encoding, "windows-1252"])
    text, found = decoded.unicode_markup or "", decoded.original_encoding or encoding
    if "\0" in text or not found.startswith(("utf-", "windows-1252")):
        raise UserError(
            f"{path}: it is no text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8 or .xlsx."
        )
    text = unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")
    lines = text.split("\n")
    if len(longest := max(lines, key=len)) > LONGEST_LINE:
        raise UserError(
            f"{path}, line {lines.index(longest) + 1}: it is longer than the limit of "
            f"{LONGEST_LINE:,} characters. Put each row on a line of its own."
        )
    if found == "windows-1252" != encoding:
        line = next(filterfalse(str.isascii, lines), "")
        example = " ".join(re.findall(r"\w{0,20}[^\0-\x7f]\w{0,20}", line)[:3])
        logger.warning(
            f"{path}: it is not UTF-8, so it is read as Windows-1252: {example!r}. If that looks "
            "wrong, save it as UTF-8."
        )
    return lines


def _chunks(path: Path) -> Iterator[bytes]:
    if path.suffix.lower() in SHEETS:
        for cells in sheet_rows(path):
            line = "\t".join(map(_as_tsv, cells))
            yield f"{line}\n".encode()
    elif path.suffix.lower() == ".zip":
        with open_archive(path) as entries:
            data = [entry for entry in entries if not _NOT_DATA.match(entry.file_name)]
            if len(data) != 1:
                raise UserError(f"{path}: it holds {len(data)} files. Unpack it, and name one.")
            with data[0].open() as stream:
                yield from iter(partial(stream.read, _CHUNK_BYTES), b"")
    else:
        with open_bytes(path) as stream:
            yield from iter(partial(stream.read, _CHUNK_BYTES), b"")


def _as_tsv(cell: str) -> str:
    cell = re.sub(r"[\t\r\n]+", " ", cell)
    return '"' + cell.replace('"', '""') + '"' if '"' in cell else cell


class TableRow(NamedTuple):
    line: int
    cells: list[str]
    """The row's cells, up to the last that is filled."""

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))


def split_rows(
    path: Path, lines: Sequence[str], of_tokens: bool = False, of_texts: bool = False
) -> list[TableRow]:
    """Split lines into rows of cells, leaving out empty rows and comments.

    With `of_tokens`, as in CoNLL, a quotation mark, a comma or `#` can be a word, and an empty row
    ends a sentence. Empty rows are then kept, and so is a comment that may be a token. With
    `of_texts`, a quote between tabs needs no escape, and a cell of a CSV can have several lines.
    """
    # A text can hold any separator, so a row of texts must have it twice.
    separator, rows = _separator(lines, of_tokens, 2 if of_texts else 1), []
    records: Iterator[tuple[int, list[str]]]
    if of_tokens and separator.isspace():
        records = enumerate(map(_bare_cells, lines), 1)
    elif of_texts and separator == "\t":
        # A text may start as a comment does, but then its row has the other cells.
        kept = ("" if _COMMENT.match(x) and x.strip().count("\t") < 2 else x for x in lines)
        ended = (f"{line}\t" for line in kept)
        records = enumerate(map(_bare_cells, ended), 1)
    else:
        records = _csv_records(path, lines, separator)
    for number, record in records:
        cells = [(cell.replace("\n", " ") if of_texts else cell).strip() for cell in record]
        while cells and not cells[-1]:
            cells.pop()
        if cells or of_tokens:
            rows.append(TableRow(number, cells))
    return rows


def _separator(lines: Sequence[str], of_tokens: bool, least: int) -> str:
    """Choose the first separator that half of the lines have, at `least` so many times.

    A decimal comma can be in all.
    """
    text = "\n".join(line for line in lines[:SAMPLE_ROWS] if not _COMMENT.match(line))
    text = text if of_tokens else re.sub(r'"[^"]*"', "x", text)
    sample = list(filter(None, map(str.strip, text.split("\n"))))
    has = {s: [line.count(s) >= least for line in sample] for s in SEPARATORS}
    likely = [s for s in SEPARATORS if 2 * sum(has[s]) >= len(sample)]
    # Titles can outnumber the rows of a short table.
    if 0 < len(sample) <= 2 * MAX_TITLES and not of_tokens:
        likely += [s for s in SEPARATORS if has[s][-1]]
    return min(likely, key=SEPARATORS.index, default="\t")


def _bare_cells(line: str) -> list[str]:
    """Split a line that has no quoting but what a spreadsheet puts around a whole cell."""
    cells = line.split("\t") if "\t" in line else re.split(" +", line.strip())
    if '"' not in line:
        return cells
    return [m[1].replace('""', '"') if (m := _QUOTED.fullmatch(c.strip())) else c for c in cells]


def _csv_records(
    path: Path, lines: Sequence[str], separator: str
) -> Iterator[tuple[int, list[str]]]:
    ended = ("\n" if _COMMENT.match(line) else f"{line.rstrip()}\n" for line in lines)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise UserError(
            f"{path}, line {number}: a cell is badly quoted or too long ({error})."
        ) from error
