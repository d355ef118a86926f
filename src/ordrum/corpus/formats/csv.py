"""CSV and TSV with a header, and a document a row."""

import csv
import logging
import re
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

from ordrum.corpus.formats.format import LONGEST_RECORD, RecordLines
from ordrum.corpus.formats.table import TableFormat, TextRow, heading, is_data, named
from ordrum.errors import UserError
from ordrum.io.files import plain_suffix
from ordrum.io.tables.rows import MAX_TITLES
from ordrum.registry import register

logger = logging.getLogger(__name__)

SEPARATORS = "\t;,|"
_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')
_OPENS_QUOTE = re.compile(r'(?:^|\t)"(?:[^"]++|"")*+\Z')


@register
class Csv(TableFormat):
    name = "csv"
    suffixes = (".csv", ".tsv", ".tab")

    @classmethod
    def starts_as_table(cls, start: str, column: str) -> bool:
        """Whether a file of any name has a header with that column, and a row under it."""
        header, row, *_ = [*start.splitlines(), "", ""]
        for separator in SEPARATORS:
            names = [name.strip('"\ufeff').casefold() for name in header.split(separator)]
            if 1 < len(names) <= row.count(separator) + 1 and column.casefold() in names:
                return True
        return False

    def rows(self) -> Iterator[TextRow]:
        with self.open_text(newline="") as stream, ExitStack() as stack:
            stack.callback(csv.field_size_limit, csv.field_size_limit(LONGEST_RECORD))
            lines = RecordLines(self.path, stream, "row")
            separator, names = self._header(lines)
            last = ""
            watched = (last := line for line in lines)
            rows: Iterator[list[str]] = csv.reader(
                watched, delimiter=separator, skipinitialspace=True, strict=True
            )
            if separator == "\t" and (len(names) > 1 or plain_suffix(self.path) != ".csv"):
                rows = _tsv_rows(watched, len(names), self.path)
            number = lines.number + 1
            lines.start_record()
            try:
                for cells in rows:
                    if is_data(cells, names):
                        if not _fits(cells, len(names)):
                            raise csv.Error(f"{len(cells)} cells under {len(names)} headings")
                        yield f"line {number}", named(cells, names)
                    # pandas skips a blank line, but counts one with a separator or with quotes.
                    elif len(cells) > 1 or '"' in last or any(map(str.strip, cells)):
                        yield f"line {number}", None
                    number += 1 + sum(cell.count("\n") for cell in cells)
                    lines.start_record()
            except csv.Error as error:
                raise UserError(
                    f"{self.path}, line {number}: the row doesn't fit ({error}). Put a cell in "
                    "quotes if it holds the separator or a quote, and double the quotes inside it."
                ) from error

    def _header(self, lines: RecordLines) -> tuple[str, list[str]]:
        """Find the first line that names the text column, under any titles, and its separator."""
        above: list[str] = []
        for line in islice(lines, MAX_TITLES + 1):
            for separator in _separators(line):
                names = _names(line, separator)
                if self.is_header(names, (_names(title, separator) for title in above)):
                    return separator, names
            above.append(line)
            lines.start_record()
        # Further down, a cell of prose can have more commas than the header has separators.
        rows = [_names(line, _separators(line)[0]) for line in above]
        end = next((at for at, row in enumerate(rows) if sum(map(bool, row)) > 1), len(rows))
        raise self.no_header("line", rows[: end + 1])


def _separators(line: str) -> list[str]:
    return sorted(SEPARATORS, key=line.count, reverse=True)


def _names(line: str, separator: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return list(map(heading, cells))


def _fits(cells: list[str], width: int) -> bool:
    return len(cells) >= width and not any(map(str.strip, cells[width:]))


def _tsv_rows(lines: Iterator[str], width: int, path: Path) -> Iterator[list[str]]:
    """Split a TSV into cells, whether it quotes as spreadsheets do or has bare quotation marks."""
    for record in _tsv_records(lines, width, path):
        cells = record.rstrip("\r\n").split("\t")
        if _fits(cells, width):
            yield [c[1:-1].replace('""', '"') if _QUOTED.fullmatch(c) else c for c in cells]
        else:
            yield next(csv.reader([record], delimiter="\t", strict=True), [])


def _tsv_records(lines: Iterator[str], width: int, path: Path) -> Iterator[str]:
    """Join the lines of a quoted cell, but never two lines that each are a whole row."""
    held: list[str] = []
    has_warned = False
    for line in lines:
        if held and all(_fits(each.split("\t"), width) for each in (line, held[0])):
            if not has_warned:
                has_warned = True
                logger.warning(
                    f"{path}: {held[0].strip()[:60]!r} leaves a quote open, and the next line is "
                    "read as another row. If cells have several lines, save the table as CSV."
                )
            yield from held
            held = []
        is_odd = line.count('"') % 2 == 1
        is_open = not is_odd if held else is_odd and _OPENS_QUOTE.search(line) is not None
        held.append(line)
        if not is_open:
            yield "".join(held)
            held = []
    yield from held
