"""Tables with a document a row: CSV and TSV with a header, and JSON Lines."""

import csv
import json
import re
import unicodedata
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from typing import Any

from ordrum.errors import UserError
from ordrum.files import open_text, plain_suffix
from ordrum.formats.format import Document, Format
from ordrum.registry import register

JSON_LINES = (".jsonl", ".ndjson")
SEPARATORS = "\t;,"
LONGEST_CELL = 2**31 - 1
MOST_TITLES = 10
_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')
_OPENS_QUOTE = re.compile(r'(?:^|\t)"(?:[^"]++|"")*+\Z')

Row = tuple[int, dict[str, Any]]


@register
class Table(Format):
    """A table whose columns beside the text are the document's metadata."""

    name = "table"
    suffixes = (".csv", ".tsv", *JSON_LINES)
    rank = 3

    def documents(self) -> Iterator[Document]:
        rows = self._objects() if plain_suffix(self.path) in JSON_LINES else self._records()
        for line, row in rows:
            found = [name for name in row if self._is_text_column(name)]
            if len(found) != 1:
                raise self._no_column(line, list(row))
            text = row.pop(found[0])
            if not isinstance(text, str | None):
                raise UserError(f"{self.path}, line {line}: {found[0]!r} holds no text.")
            yield Document(text or "", row)

    def _is_text_column(self, name: str) -> bool:
        return _name(name).lower() == _name(self.settings.text_column or "text").lower()

    def _no_column(self, line: int, names: list[str]) -> UserError:
        shown = ", ".join(repr(name[:30]) for name in names[:20])
        return UserError(
            f"{self.path}, line {line}: no single column is called "
            f"{self.settings.text_column or 'text'!r}. Set `text_column` to one of {shown}, or "
            "`format` to `text` if the file is no table."
        )

    def _objects(self) -> Iterator[Row]:
        with open_text(self.path) as lines:
            for number, line in enumerate(lines, 1):
                if line.strip():
                    try:
                        row = json.loads(line)
                    except (ValueError, RecursionError):
                        row = None
                    if not isinstance(row, dict):
                        raise UserError(
                            f"{self.path}, line {number}: this is no JSON object. Put one whole "
                            "object on each line, and nothing else."
                        )
                    yield number, row

    def _records(self) -> Iterator[Row]:
        with open_text(self.path, newline="") as lines, ExitStack() as stack:
            stack.callback(csv.field_size_limit, csv.field_size_limit(LONGEST_CELL))
            number, separator, names = self._header(lines)
            rows: Iterator[list[str]] = csv.reader(
                lines, delimiter=separator, skipinitialspace=True, strict=True
            )
            if separator == "\t" and (len(names) > 1 or plain_suffix(self.path) == ".tsv"):
                rows = _tsv_rows(lines, len(names))
            number += 1
            try:
                for cells in rows:
                    if any(map(str.strip, cells)) and list(map(_name, cells)) != names:
                        if not _fits(cells, len(names)):
                            raise csv.Error(f"{len(cells)} cells under {len(names)} headings")
                        named = zip(names, cells, strict=False)
                        yield number, {name: cell for name, cell in named if name}
                    number += 1 + sum(cell.count("\n") for cell in cells)
            except csv.Error as error:
                raise UserError(
                    f"{self.path}, line {number}: the row doesn't fit ({error}). Put a cell in "
                    "quotes if it holds the separator or a quote, and double the quotes inside it."
                ) from error

    def _header(self, lines: Iterator[str]) -> tuple[int, str, list[str]]:
        """The first line that names the text column, under any titles, and its separator."""
        above: list[str] = []
        for line in islice(lines, MOST_TITLES + 1):
            for separator in _separators(line):
                names = _names(line, separator)
                # Under a line as wide as itself, it is a row that has the word `text` in a cell.
                widths = (sum(map(bool, _names(title, separator))) for title in above)
                is_widest = max(widths, default=0) < sum(map(bool, names))
                if is_widest and sum(map(self._is_text_column, names)) == 1:
                    if twice := [name for name in names if name and names.count(name) > 1]:
                        raise UserError(f"{self.path}: two columns are called {twice[0]!r}.")
                    return len(above) + 1, separator, names
            above.append(line)
        guesses = [list(filter(None, _names(line, _separators(line)[0]))) for line in above]
        widest = max(guesses, key=lambda names: min(len(names), 2), default=[])
        if not widest:
            raise UserError(f"{self.path}: the table is empty.")
        raise self._no_column(guesses.index(widest) + 1, widest)


def _separators(line: str) -> list[str]:
    return sorted(SEPARATORS, key=line.count, reverse=True)


def _name(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.strip())


def _names(line: str, separator: str) -> list[str]:
    return list(
        map(_name, next(csv.reader([line], delimiter=separator, skipinitialspace=True), []))
    )


def _fits(cells: list[str], width: int) -> bool:
    return len(cells) >= width and not any(map(str.strip, cells[width:]))


def _tsv_rows(lines: Iterator[str], width: int) -> Iterator[list[str]]:
    """The cells of a TSV that quotes them as spreadsheets do, or that has bare quotation marks."""
    for record in _tsv_records(lines, width):
        cells = record.rstrip("\r\n").split("\t")
        if _fits(cells, width):
            yield [c[1:-1].replace('""', '"') if _QUOTED.fullmatch(c) else c for c in cells]
        else:
            yield next(csv.reader([record], delimiter="\t", strict=True), [])


def _tsv_records(lines: Iterator[str], width: int) -> Iterator[str]:
    """Join the lines of a quoted cell, but never two lines that each are a whole row."""
    held: list[str] = []
    for line in lines:
        if held and all(_fits(each.split("\t"), width) for each in (line, held[0])):
            yield from held
            held = []
        is_odd = line.count('"') % 2 == 1
        is_open = not is_odd if held else is_odd and _OPENS_QUOTE.search(line) is not None
        held.append(line)
        if not is_open:
            yield "".join(held)
            held = []
    yield from held
