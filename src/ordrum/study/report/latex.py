"""A table as LaTeX. It needs the package booktabs, and longtable if it outgrows a page."""

import re
from collections.abc import Iterable, Sequence

from ordrum.study.report.column_widths import (
    BOLD,
    SizedColumn,
    fitted_parts,
    gap,
    line_count,
    small_lines,
    text_lines,
)
from ordrum.study.report.tables import Cell, Estimate, Marked, ReportTable, shown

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
