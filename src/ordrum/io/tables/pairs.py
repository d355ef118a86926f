"""Tables with two words or texts and perhaps a number a row: edges, rated pairs and oracles."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite
from typing import NamedTuple

from ordrum.errors import UserError
from ordrum.io.tables.columns import IS_NUMBER, Table, TableSource, headed, heading
from ordrum.io.tables.rows import MAX_TITLES, SHEETS, TableRow

logger = logging.getLogger(__name__)

VECTORS = ("word", "context")

_MEMBER = "word|ord|term|node|w|sentence|sent|mening|text|question"
FIRST_WORD = rf"({_MEMBER})[1a]|a|first(word)?"
SECOND_WORD = rf"({_MEMBER})[2b]|b|second(word)?"
SOURCE, TARGET = r"source|from|från|källa", r"target|to|till|mål"
HEADWORD = r"word|ord|lemma|headword|uppslagsord"
ANY_WORD = rf"{HEADWORD}|form|synonym|neighbou?r|granne|related(word)?"
NUMBER = (
    r"weight|vikt|strength|styrka|score|poäng|rating|betyg|level|value|värde|similarity|likhet"
    r"|relatedness|humanmean"
)
MEAN = r"mean|average|medel(värde)?"
ID = r"|.*id|index|nr|no|row|rad|unnamed\d+"
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")


@dataclass(frozen=True, slots=True)
class PairRow:
    """A row whose words are in NFC, and otherwise as written. The caller applies a text policy."""

    line: int
    a: str
    b: str
    number: float | None = None
    """The row's finite number. None if the table has no such column, or the cell is empty."""
    a_vector: str | None = None
    """Which of the first word's vectors the row ties, `word` or `context`, if the table says."""
    b_vector: str | None = None


class _Columns(NamedTuple):
    a: int
    b: int
    number: int | None = None
    a_vector: int | None = None
    b_vector: int | None = None


def read_pair_table(
    source: TableSource, *, needs_number: bool = False, hint: str = "", of_texts: bool = False
) -> list[PairRow]:
    """Read `a b [number]` or `a a_vector b b_vector [weight]`, or the columns that are named.

    `hint` ends the message about a row that has more than two words. With `of_texts`, a pair is
    two whole texts.
    """
    table = Table(source, _is_header, of_texts=of_texts)
    rows = table.rows = table.rows if table.header else _without_titles(table)
    if not rows:
        raise UserError(f"{table.path}: it has no row with two {'texts' if of_texts else 'words'}.")
    columns = _columns(table, hint)
    numbers = (row.cell(columns.number) for row in rows)
    marks = {mark for n in numbers if not _MAYBE_THOUSANDS.fullmatch(n) for mark in n} & set(".,")
    if table.path.suffix.lower() in SHEETS:
        marks = {"."}
    pairs = []
    for row in rows:
        cells = table.cells(row, columns)
        if cells[2] and not IS_NUMBER(cells[2]) and not table.header:
            advice = "If the line is a header, set `header: true`. `columns` chooses other columns."
            raise table.error(row, f"{cells[2]!r} is no finite number. {advice}{hint}")
        try:
            pairs.append(_pair(row.line, cells, marks or {"."}, needs_number))
        except ValueError as error:
            cause = str(error).replace("two words", "two texts") if of_texts else str(error)
            raise table.error(row, cause) from error
    if not table.keys.columns and all(IS_NUMBER(pair.b) for pair in pairs):
        raise table.unclear("the second word is a number in every row")
    may_be_pair = len(table.names) - table.names.count("") == 2
    table.tell_header(may_be_pair and not headed(FIRST_WORD, table.names))
    table.tell_columns(columns._asdict())
    return pairs


def _is_header(row: TableRow, above: Sequence[TableRow]) -> bool:
    cells, widest = row.filled, max((len(title.filled) for title in above), default=0)
    if len(cells) <= max(widest, 1) or any(map(IS_NUMBER, cells)) or _has_vectors(cells):
        return False
    if headed(f"{FIRST_WORD}|{SOURCE}", cells) and headed(f"{SECOND_WORD}|{TARGET}", cells):
        return True
    numbered = re.fullmatch(r"(\D+)1 \1[2]", " ".join(map(heading, cells[:2])))
    is_named = len(cells) > 2 and headed(f"{NUMBER}|{MEAN}|{ANY_WORD}|label", cells)
    return widest < 2 and bool(numbered or is_named or len(headed(ANY_WORD, cells)) > 1)


def _without_titles(table: Table) -> list[TableRow]:
    rows = table.rows
    start = next((i for i, row in enumerate(rows) if len(row.filled) > 1), len(rows))
    for row in rows[:start] if start < len(rows) else []:
        [title], first = row.filled, rows[start]
        # Cut at its spaces, it has words and numbers where the table has them.
        is_row = [not IS_NUMBER(c) for c in title.split()] == [
            not IS_NUMBER(c) for c in first.filled
        ]
        is_set_off = rows[start - 1].line + 1 < first.line or (" " in title and not is_row)
        if re.search(r"\w[\t;,]\w", title) or not is_set_off or start >= MAX_TITLES:
            raise table.error(
                row,
                f"{title!r} is a title, or a row that lacks a word or has another separator. Fix "
                "the row, or start a title with '# '.",
            )
        logger.warning(
            f"{table.path}, line {row.line}: {title!r} is taken for a title, and skipped."
        )
    return rows[start:]


def _has_vectors(cells: Sequence[str]) -> bool:
    return len(cells) > 3 and (cells[1].lower() in VECTORS or cells[3].lower() in VECTORS)


def _columns(table: Table, hint: str) -> _Columns:
    sides = [next(iter(headed(f"{side}vector", table.names)), None) for side in "ab"]
    first = table.rows[0]
    if not table.header and table.keys.header is None:
        is_named = headed(f"{HEADWORD}|word1|ord1", first.filled[:1])
        if is_named and not any(map(IS_NUMBER, first.cells)) and not _has_vectors(first.filled):
            shown = " and ".join(map(repr, first.filled))
            raise table.error(first, f"{shown} may be a header or a pair. Set `header`.")
    if given := table.given():
        return _Columns(given[0], given[1], next(iter(given[2:]), None), *sides)
    used = table.used()
    if table.header:
        return _Columns(*_named_columns(table, [c for c in used if c not in sides]), *sides)
    order = (0, 2, 4, 1, 3) if _has_vectors(first.filled) else (0, 1, 2)
    if len(used) > len(order):
        row = max(table.rows, key=lambda row: len(row.cells))
        raise table.error(
            row,
            f"it has {len(row.filled)} cells, and more than two words and a number. Quote a cell "
            f"that holds the separator, such as a decimal comma, or set `columns`.{hint}",
        )
    if len(used) == 3 and all(re.fullmatch(r"\d{6,}", row.cell(used[2])) for row in table.rows):
        raise table.unclear("the third column may hold weights, or else ids")
    used += range(used[-1] + 1, used[-1] + len(order))
    return _Columns(*(used[place] for place in order))


def _named_columns(table: Table, used: list[int]) -> tuple[int, int, int | None]:
    """Find by their headings the columns of a pair, among those that hold anything."""
    names = table.names
    values = {c: [cell for row in table.rows if (cell := row.cell(c))] for c in used}

    def named(pattern: str) -> list[int]:
        return headed(pattern, names)

    rest = [c for c in used if c < len(names) and c not in named(f"{ID}|{NUMBER}")]
    numeric = [c for c in rest if 2 * sum(map(bool, map(IS_NUMBER, values[c]))) > len(values[c])]
    # Without a target, `source` can say where the pair was found.
    ends = named(SOURCE) + named(TARGET) if named(TARGET) else []
    exact = named(FIRST_WORD) + named(SECOND_WORD)
    readings = [
        exact,
        ends if len(ends) == 2 and not named(ANY_WORD) else sorted(exact + ends + named(ANY_WORD)),
        # In an oracle, the word and its feature can't change places.
        sorted(
            (c for c in rest if c not in numeric and not (exact and c in named(SOURCE))),
            key=lambda c: c not in named(HEADWORD),
        ),
    ]
    words = next((columns for columns in readings if len(columns) == 2), None)
    if not words:
        raise table.unclear("the header does not say which two columns hold the words")
    others = [c for c in numeric if c not in words]
    numbers = [c for c in named(NUMBER) or named(MEAN) if c in used]
    # `label` is SuperSim's mean of the raters a1 to a5, and elsewhere often a class.
    labels = [c for c in named("label") if c in others]
    if numbers:
        numbers += labels
    else:
        numbers = [c for c in others if not labels or c not in named(r"\D+\d")]
        if len(numbers) == 1 and all(re.fullmatch(r"\d{4,}", cell) for cell in values[numbers[0]]):
            raise table.unclear(f"{names[numbers[0]]!r} may hold weights, or else ids or years")
    if len(numbers) > 1:
        raise table.unclear("the header does not say which column holds the number")
    return words[0], words[1], next(iter(numbers), None)


def _pair(line: int, cells: list[str], decimal_marks: set[str], needs_number: bool) -> PairRow:
    a, b, number, *sides = cells
    if not a or not b:
        raise ValueError("it lacks one of its two words, or has another separator than the rest.")
    if not number and IS_NUMBER(b) and re.search(r"[.,]", b):
        raise ValueError(f"the number {b!r} stands where the second word should.")
    if needs_number and not number:
        raise ValueError("it has no number. If that stands in another column, set `columns`.")
    for side in sides:
        if any(sides) and side.lower() not in VECTORS:
            raise ValueError(f"a vector is 'word' or 'context', not {side!r}.")
    value = _number(number, decimal_marks) if number else None
    return PairRow(line, a, b, value, *(side.lower() or None for side in sides))


def _number(cell: str, decimal_marks: set[str]) -> float:
    """The value of a cell, given the decimal marks that the rest of its column is sure to use."""
    if _MAYBE_THOUSANDS.fullmatch(cell) and {cell[-4]} != decimal_marks:
        raise ValueError(
            f"{cell!r} may hold thousands or decimals. Write the column with decimal points only."
        )
    if IS_NUMBER(cell) and isfinite(value := float(cell.replace(",", ".").replace("−", "-"))):
        return value
    raise ValueError(f"{cell!r} is no finite number.")
