"""Tables with a document a row: CSV and TSV with a header, and JSON Lines."""

import csv
import json
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

from ordrum.errors import UserError
from ordrum.files import open_text, plain_suffix
from ordrum.formats.format import Document, Format
from ordrum.registry import register

JSON_LINES = (".jsonl", ".ndjson")
SEPARATORS = "\t;,"
LONGEST_CELL = 2**31 - 1
MOST_TITLES = 10

Row = tuple[int, dict[str, Any]]


@register
class Table(Format):
    """The columns beside the text are the document's metadata."""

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
        return name.strip().lower() == (self.settings.text_column or "text").strip().lower()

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
                    except ValueError:
                        row = None
                    if not isinstance(row, dict):
                        raise UserError(f"{self.path}, line {number}: this is no JSON object.")
                    yield number, row

    def _records(self) -> Iterator[Row]:
        with open_text(self.path, newline="") as lines, ExitStack() as stack:
            stack.callback(csv.field_size_limit, csv.field_size_limit(LONGEST_CELL))
            start, separator, names = self._header(lines)
            reader = csv.reader(lines, delimiter=separator, strict=True)
            try:
                for cells in reader:
                    if any(cells[len(names) :]) or (any(cells) and len(cells) < len(names)):
                        raise csv.Error(f"{len(cells)} cells under {len(names)} headings")
                    if any(cells) and [cell.strip() for cell in cells] != names:
                        named = zip(names, cells, strict=False)
                        yield start + reader.line_num, {name: cell for name, cell in named if name}
            except csv.Error as error:
                raise UserError(
                    f"{self.path}, line {start + reader.line_num}: the row doesn't fit ({error}). "
                    "Put a cell in quotes if it holds the separator or a quote."
                ) from error

    def _header(self, lines: Iterator[str]) -> tuple[int, str, list[str]]:
        """The first line that names the text column, under any titles, and its separator."""
        widest: tuple[int, list[str]] = 1, []
        for number, line in zip(range(1, MOST_TITLES + 2), lines, strict=False):
            for separator in sorted(SEPARATORS, key=line.count, reverse=True):
                names = [name.strip() for name in next(csv.reader([line], delimiter=separator), [])]
                if sum(map(self._is_text_column, names)) == 1:
                    return number, separator, names
                if len(widest[1]) < min(len(names), 2):
                    widest = number, names
        raise self._no_column(*widest)
