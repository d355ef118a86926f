"""Fits a table's columns to an article's text. Widths are in em, estimated for Computer Modern."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from unicodedata import east_asian_width

from ordrum.study.report.tables import Cell, Estimate, Marked, ReportTable, shown

TEXT_WIDTH = 38.5
"""That of the class article on A4, at footnote size, whether its text is 10, 11 or 12 points."""
GAP, BOLD, SMALL = 0.7, 1.25, 0.95
_WIDEST_GAP = 1.3
_LONGEST_WHOLE_WORD = 7
_PROSE, _NARROWEST_PROSE = 14, 5.5
"""A column with text that is longer than the first is at least as wide as the second."""
_SIGNS = {
    **dict.fromkeys("ijl.,:;'’![]|", 0.28),
    **dict.fromkeys(" -ftrsI()", 0.39),
    **dict.fromkeys("0123456789aceogzåäö/", 0.5),
    **dict.fromkeys("bdhknpquvxy", 0.56),
    **dict.fromkeys("mw%#", 0.84),
    **dict.fromkeys("MWÆŒ…—→", 1.05),
}


@cache
def text_width(text: str) -> float:
    return sum(_SIGNS.get(sign, 1.1 if east_asian_width(sign) == "W" else 0.79) for sign in text)


def text_lines(text: str, width: float) -> list[str]:
    """Broken at spaces, or else after punctuation, or else anywhere."""
    if text_width(text) <= width + 1e-6:
        return [text]
    for pattern in (r"\S+\s*", r"[^\W_]+[\W_]?|.", r"."):
        if len(pieces := re.findall(pattern, text, re.S)) > 1:
            break
    else:
        return [text]
    lines = [""]
    for piece in pieces:
        if text_width((lines[-1] + piece).rstrip()) > width + 1e-6:
            lines += text_lines(piece.rstrip(), width)
            lines[-1] += " " * piece[-1].isspace()
        else:
            lines[-1] += piece
    return [line.rstrip() for line in lines if line.strip()]


@dataclass(frozen=True)
class SizedColumn:
    head: str
    cells: Sequence[Cell]
    is_numeric: bool
    width: float
    widest: float
    """The width at which no cell is broken."""

    @property
    def wraps(self) -> bool:
        return not self.is_numeric and self.width < self.widest


def fitted_parts(table: ReportTable) -> list[list[SizedColumn]]:
    """One part if it fits. Otherwise each has the columns that name a row, and some others."""
    columns = list(map(_narrowest, table.heads, table.columns, table.numeric))
    if _width(columns) <= TEXT_WIDTH:
        return [_widened(columns)]
    distinct = (n for n in (1, 2) if len({(*row[:n],) for row in table.rows}) == len(table.rows))
    count = next(distinct, 3)
    names, others = columns[:count], columns[count:]
    # The least room that needs no more parts evens them out.
    splits = (_split_room(names, others, TEXT_WIDTH * share / 20) for share in range(10, 21))
    parts = min(splits, key=len)
    return list(map(_widened, parts))


def line_count(columns: Sequence[SizedColumn]) -> int:
    """Of the head and the rows."""
    heights = ([_height(cell, c.width) for cell in (c.head, *c.cells)] for c in columns)
    return sum(map(max, zip(*heights, strict=True)))


def gap(parts: Sequence[Sequence[SizedColumn]]) -> float:
    """Between two columns. It grows where there is room."""
    return min(_WIDEST_GAP, *(GAP + (TEXT_WIDTH - _width(part)) / len(part) for part in parts))


def small_lines(cell: Estimate, width: float) -> list[str]:
    """What stands under an estimate's value."""
    return list(filter(None, [*text_lines(cell.interval, width / SMALL), cell.coverage]))


def _height(cell: Cell, width: float) -> int:
    if isinstance(cell, Estimate):
        return 1 + len(small_lines(cell, width))
    return len(text_lines(shown(cell), width))


def _narrowest(head: str, cells: Sequence[Cell], is_numeric: bool) -> SizedColumn:
    widest = max(map(_cell_width, cells), default=0)
    texts = {(type(cell), cell) for cell in (head, *cells) if isinstance(cell, str)}
    words = [kind(word) for kind, text in texts for word in text.split()]
    width = max(
        min(max(map(_cell_width, words), default=1), _LONGEST_WHOLE_WORD),
        _NARROWEST_PROSE * (widest > _PROSE),
        *(_cell_width(cell, is_broken=True) for cell in cells if not isinstance(cell, str)),
    )
    return SizedColumn(head, cells, is_numeric, width, widest)


def _cell_width(cell: Cell, is_broken: bool = False) -> float:
    """An interval may take two lines, unless the cell has three already."""
    if isinstance(cell, Estimate):
        ends = cell.interval.split() if is_broken and not cell.coverage else [cell.interval]
        return max(text_width(cell.text), SMALL * max(map(text_width, [cell.coverage, *ends])))
    return text_width(shown(cell)) * (BOLD if isinstance(cell, Marked) else 1)


def _width(columns: Sequence[SizedColumn]) -> float:
    return sum(column.width + GAP for column in columns) - GAP


def _split_room(
    names: list[SizedColumn], others: Sequence[SizedColumn], room: float
) -> list[list[SizedColumn]]:
    parts: list[list[SizedColumn]] = []
    for column in others:
        if not parts or _width([*parts[-1], column]) > room:
            parts.append([*names])
        parts[-1].append(column)
    return parts


def _widened(columns: list[SizedColumn]) -> list[SizedColumn]:
    """The room that is left goes to numbers first, then to text, and then to the heads."""
    for n, column in enumerate(columns):
        if column.is_numeric and 0 < column.widest - column.width <= TEXT_WIDTH - _width(columns):
            columns[n] = replace(column, width=column.widest)
    for wanted in (
        lambda c: c.widest * (not c.is_numeric),
        lambda c: min(text_width(c.head), _PROSE),
    ):
        order = sorted(range(len(columns)), key=lambda n: wanted(columns[n]) - columns[n].width)
        for done, n in enumerate(order):
            share = (TEXT_WIDTH - _width(columns)) / (len(columns) - done)
            width = max(columns[n].width, min(wanted(columns[n]), columns[n].width + share))
            columns[n] = replace(columns[n], width=width)
    return columns
