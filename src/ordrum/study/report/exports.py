"""The folder beside the report, with its tables as TSV and LaTeX, and its plots as SVG and PDF."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from unicodedata import east_asian_width

from ordrum.io.figures import Plot
from ordrum.io.files import new_stem, replacing_together, write_text
from ordrum.io.tables.rows import as_text
from ordrum.study.report.blocks import (
    Cell,
    Circular,
    Estimate,
    FormattedNumber,
    Marked,
    ReportTable,
    shown,
)
from ordrum.study.report.contents import WRITTEN, exported_files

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


_LINES_ON_A_PAGE = 38
"""Leaves room for a long caption, and for the space between rows."""
_CAPTION_WORD = 15
"""In em."""

_COMMANDS = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    # After a row's `\\`, a bracket or star would be read as its argument.
    **{sign: f"{{{sign}}}" for sign in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    "−": "$-$",
    "ρ": r"$\rho$",
    "λ": r"$\lambda$",
    "†": r"\dag{}",
    "→": r"$\rightarrow$",
}


def escaped(text: str) -> str:
    text = "".join(_COMMANDS.get(sign, sign if sign.isprintable() else " ") for sign in text)
    return re.sub(r"([-',])(?=\1)", r"\1{}", text)


def latex(table: ReportTable, label: str) -> str:
    text = _broken(f"{table.caption.rstrip('.')}. {table.note}".strip(), _CAPTION_WORD)
    caption = rf"\caption{{{text}}}\label{{tab:{label}}}"
    parts = fitted_parts(table)
    style = rf"\footnotesize\setlength{{\tabcolsep}}{{{gap(parts) / 2:.2f}em}}"
    if sum(line_count(part) + 2 for part in parts) > _LINES_ON_A_PAGE:
        lines = [rf"\begingroup{style}"]
        for number, part in enumerate(parts):
            kinds, head, body = _tabular(part)
            # Every longtable takes a number.
            lines += [r"\addtocounter{table}{-1}"] if number else []
            lines += [rf"\begin{{longtable}}{{{kinds}}}", *([] if number else [rf"{caption}\\"])]
            lines += [*head, r"\endfirsthead", *head, r"\endhead", *body, r"\end{longtable}"]
        return "\n".join([*lines, r"\endgroup", ""])
    lines = [r"\begin{table}", r"\centering", caption, style]
    for kinds, head, body in map(_tabular, parts):
        lines += [r"\par\medskip", rf"\begin{{tabular}}{{{kinds}}}", *head, *body, r"\end{tabular}"]
    return "\n".join([*lines, r"\end{table}", ""])


def _tabular(columns: Sequence[SizedColumn]) -> tuple[str, list[str], list[str]]:
    """The kinds of the columns, the lines of the head, and those of the body."""
    kinds = "".join(
        "r" if c.is_numeric else rf"p{{{c.width:.2f}em}}" if c.wraps else "l" for c in columns
    )
    heads = _line(_head(column) for column in columns)
    cells = ([_cell(cell, column) for cell in column.cells] for column in columns)
    rows = list(map(_line, zip(*cells, strict=True)))
    if line_count(columns) > 1.3 * len(rows) + 4:
        rows[1:] = [rf"\addlinespace[.3em] {row}" for row in rows[1:]]
    body = [*rows, r"\bottomrule"]
    return f"@{{}}{kinds}@{{}}", [r"\toprule", heads, r"\midrule"], body


def _line(cells: Iterable[str]) -> str:
    """After \\raggedright, two backslashes would end a line of the cell and not the row."""
    return " & ".join(cells) + r" \tabularnewline"


def _head(column: SizedColumn) -> str:
    if column.wraps:
        return _cell(column.head, column)
    return _stacked(map(escaped, text_lines(column.head, column.width)), column)


def _cell(cell: Cell, column: SizedColumn) -> str:
    if isinstance(cell, Estimate):
        small = (rf"{{\scriptsize {escaped(t)}}}" for t in small_lines(cell, column.width))
        return _stacked([escaped(cell.text), *small], column)
    if column.is_numeric:
        text = _stacked(map(escaped, text_lines(shown(cell), column.width)), column)
    else:
        text = _broken(shown(cell), column.width / (BOLD if isinstance(cell, Marked) else 1))
    text = rf"\textbf{{{text}}}" if isinstance(cell, Marked) else text
    return rf"\raggedright {text}" if column.wraps else text


def _broken(text: str, width: float) -> str:
    """TeX may break a word that is wider than this, such as an address."""
    words = (map(escaped, text_lines(word, width)) for word in text.split())
    return " ".join(map(r"\allowbreak{}".join, words))


def _stacked(lines: Iterable[str], column: SizedColumn) -> str:
    text, side = r"\\".join(lines), "r" if column.is_numeric else "l"
    if r"\\" not in text:
        return text
    return rf"\begin{{tabular}}[t]{{@{{}}{side}@{{}}}}{text}\end{{tabular}}"


DEMO_MARK = "Demo data, not a result."


class Exports:
    """Collects what the page shows, so that the folder has that and nothing else."""

    def __init__(self, demo: bool) -> None:
        self._demo = demo
        self._files: dict[str, bytes] = {}
        self._index: list[list[str]] = []
        self._table_stems: set[str] = set()
        self._plot_stems: set[str] = set()

    def table(self, table: ReportTable) -> str:
        """Returns the stem of its files."""
        if self._demo:
            table = replace(table, caption=f"{DEMO_MARK} {table.caption}")
        stem = new_stem(table.name, self._table_stems)
        self._add(f"{stem}.tsv", tsv(table).encode(), table)
        self._add(f"{stem}.tex", latex(table, stem).encode(), table)
        return stem

    def plot(self, plot: Plot) -> str:
        stem = new_stem(plot.name, self._plot_stems)
        if self._demo:
            plot.mark(DEMO_MARK)
        self._add(f"{stem}.svg", plot.svg.encode(), plot)
        self._add(f"{stem}.pdf", plot.pdf, plot)
        return stem

    def write(self, index: Path) -> None:
        """Replace the files of the last report, all or none. What the user put there stays."""
        with replacing_together(index, [file.name for file in exported_files(index)]) as scratch:
            for name, content in self._files.items():
                (scratch / name).write_bytes(content)
            listing = ReportTable("", "", ["File", "Caption", "Note"], self._index)
            write_text(scratch / index.name, tsv(listing))
            write_text(scratch / WRITTEN, "\n".join(self._files))

    def _add(self, name: str, content: bytes, shown: ReportTable | Plot) -> None:
        self._files[name] = content
        self._index.append([name, shown.caption, shown.note])


def tsv(table: ReportTable) -> str:
    named = zip(table.heads, table.columns, strict=True)
    columns = [column for head, cells in named for column in _split(head, cells)]
    stream = io.StringIO()
    csv.writer(stream, delimiter="\t", lineterminator="\n").writerows(zip(*columns, strict=True))
    return stream.getvalue()


def _split(head: str, cells: list[Cell]) -> Iterator[list[str]]:
    """A column, and one for each further part that its estimates have."""
    yield [_field(head), *map(_field, cells)]
    estimates = [cell if isinstance(cell, Estimate) else Estimate(None) for cell in cells]
    for parts in (("low", "high"), ("covered", "total")):
        if any(getattr(estimate, parts[0]) is not None for estimate in estimates):
            for part in parts:
                yield [_field(f"{head} {part}"), *(_field(getattr(e, part)) for e in estimates)]


def _field(cell: Cell) -> str:
    if isinstance(cell, Circular):
        return cell.text
    value = cell.value if isinstance(cell, FormattedNumber | Estimate) else cell
    if isinstance(value, str):
        return as_text(value)
    return "" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)
