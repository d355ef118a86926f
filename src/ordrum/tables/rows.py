"""From a table's lines to its cells."""

import csv
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ordrum.errors import UserError

SEPARATORS = "\t;, "
MAX_TITLES = 10
SAMPLE_ROWS = 5_000
_COMMENT = re.compile(r'"?(#\s|sep=.\s*$)')
_QUOTED = re.compile(r'"((?:[^"]|"")+)"')


class TableRow(NamedTuple):
    line: int
    cells: list[str]
    """Up to the last that is filled."""

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))


def split_rows(path: Path, lines: Sequence[str], of_tokens: bool = False) -> list[TableRow]:
    """The rows that have a cell and are no comment.

    With `of_tokens`, as in CoNLL, a quotation mark, a comma or `#` can be a word, and an empty row
    ends a sentence. Empty rows are then kept, and so is a comment that may be a token.
    """
    separator, rows = _separator(lines, of_tokens), []
    records: Iterator[tuple[int, list[str]]]
    if of_tokens and separator.isspace():
        records = enumerate(map(_bare_cells, lines), 1)
    else:
        records = _csv_records(path, lines, separator)
    for number, record in records:
        cells = [cell.strip() for cell in record]
        while cells and not cells[-1]:
            cells.pop()
        if cells or of_tokens:
            rows.append(TableRow(number, cells))
    return rows


def _separator(lines: Sequence[str], of_tokens: bool) -> str:
    """The first that half of the lines have. A decimal comma can stand in every row."""
    text = "\n".join(line for line in lines[:SAMPLE_ROWS] if not _COMMENT.match(line))
    text = text if of_tokens else re.sub(r'"[^"]*"', "x", text)
    sample = list(filter(None, map(str.strip, text.split("\n"))))
    likely = [s for s in SEPARATORS if 2 * sum(s in line for line in sample) >= len(sample)]
    # Titles can outnumber the rows of a short table.
    if 0 < len(sample) <= 2 * MAX_TITLES and not of_tokens:
        likely += [s for s in SEPARATORS if s in sample[-1]]
    return min(likely, key=SEPARATORS.index, default="\t")


def _bare_cells(line: str) -> list[str]:
    """CoNLL has no quoting, but a spreadsheet puts quotes around a whole cell."""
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
