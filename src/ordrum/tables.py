"""Small tables with two words and perhaps a number a row, as people and spreadsheets save them."""

import csv
import logging
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isfinite
from pathlib import Path

from ordrum.errors import UserError
from ordrum.files import numbered_lines

logger = logging.getLogger(__name__)

SEPARATORS = "\t;, "
SHEETS = (".xlsx", ".ods")
VECTORS = ("word", "context")

# Headings are matched in lower case, with only their letters and digits.
FIRST_WORD = re.compile(r"(word|ord|term|node|w)[1a]|a|source|from|från|källa|first(word)?")
SECOND_WORD = re.compile(r"(word|ord|term|node|w)[2b]|b|target|to|till|mål|second(word)?")
ANY_WORD = re.compile(r"word|ord|lemma|headword|uppslagsord|form|synonym|neighbou?r|granne")
NUMBER = re.compile(
    r"weight|vikt|strength|styrka|label|score|poäng|rating|betyg|level|value|värde|similarity"
    r"|likhet|relatedness|humanmean"
)
ROW_NUMBER = re.compile(r"|id|index|nr|no|row|rad")
SURE_HEADINGS = {"word", "ord", "lemma", "headword", "uppslagsord", "word1", "ord1"}
MOST_TITLES = 10
MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")

Record = tuple[int, list[str]]


@dataclass(frozen=True, slots=True)
class PairRow:
    """A row whose words are in NFC, and otherwise as written. The caller applies a text policy."""

    line: int
    a: str
    b: str
    number: float | None = None
    """Always finite. None where the table has no such column, or the cell is empty."""
    a_vector: str | None = None
    """`word` or `context`, if the table says."""
    b_vector: str | None = None


@dataclass(frozen=True)
class _Columns:
    width: int
    a: int
    b: int
    number: int | None = None
    a_vector: int | None = None
    b_vector: int | None = None


def read_pair_table(path: Path, *, needs_number: bool = False) -> list[PairRow]:
    """Read `a b [number]` or `a a_vector b b_vector [weight]`, or columns that a header names."""
    records = _without_titles(path, read_records(path))
    header = records[0][1] if records and _is_header(path, records) else None
    body = [record for record in records if record[1] != header]
    if not body:
        raise UserError(f"{path}: it has no row with two words.")
    columns = _named_columns(path, records[0], body) if header else _plain_columns(body)
    numbers = [_cell(cells, columns.number) for _, cells in body]
    marks = {mark for n in numbers if not MAYBE_THOUSANDS.fullmatch(n) for mark in n} & set(".,")
    rows = []
    for line, cells in body:
        try:
            rows.append(_row(line, cells, columns, marks or {"."}, needs_number))
        except ValueError as error:
            raise UserError(f"{path}, line {line}: {error}") from error
    if all(_is_number(row.b) for row in rows):
        raise UserError(f"{path}, line {rows[0].line}: the second word is a number in every row.")
    return rows


def read_records(path: Path) -> list[Record]:
    """The rows with any cell, without the columns that are empty."""
    records = []
    for number, cells in (_sheet_rows if path.suffix.lower() in SHEETS else _text_rows)(path):
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            records.append((number, cells))
    used = {i for _, cells in records for i, cell in enumerate(cells) if cell}
    return [(number, [c for i, c in enumerate(cells) if i in used]) for number, cells in records]


def _sheet_rows(path: Path) -> Iterator[Record]:
    from python_calamine import CalamineError, load_workbook

    try:
        book = load_workbook(path)
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            for name in book.sheet_names
        }
    except (CalamineError, OSError) as error:
        raise UserError(f"{path}: the spreadsheet can't be read ({error}).") from error
    # A sheet with one cell a row holds notes.
    filled = [name for name, rows in sheets.items() if any(len(r) - r.count("") > 1 for r in rows)]
    if len(filled) > 1:
        raise UserError(f"{path}: it has the sheets {', '.join(filled)}. Save one of them alone.")
    if filled and sum(map(bool, sheets.values())) > 1:
        logger.info(f"{path}: the sheet {filled[0]} is read, since no other has a table.")
    for number, row in enumerate(sheets[filled[0]] if filled else [], 1):
        cells = [_sheet_cell(value) for value in row]
        if not cells[0].startswith("# "):
            yield number, cells


def _sheet_cell(value: object) -> str:
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        return f"{text}0" if MAYBE_THOUSANDS.fullmatch(text) else text
    return unicodedata.normalize("NFC", str(value).strip())


def _text_rows(path: Path) -> Iterator[Record]:
    lines = [
        (number, unicodedata.normalize("NFC", line))
        for number, line in numbered_lines(path)
        if line.strip() and not re.match(r'"?(#\s|sep=.\s*$)', line)
    ]
    counts = {mark: sum(mark in line.strip() for _, line in lines) for mark in SEPARATORS}
    # A decimal comma can stand in every row of a table that tabs or semicolons divide.
    likely = [mark for mark in SEPARATORS if 2 * counts[mark] >= len(lines)]
    last = [mark for mark in SEPARATORS[:-1] if lines and mark in lines[-1][1]]
    separator = min(likely + last, key=SEPARATORS.index, default="\t")
    for number, line in lines:
        text = line.lstrip() if separator == " " else line
        reader = csv.reader(
            [text.rstrip()], delimiter=separator, skipinitialspace=True, strict=True
        )
        try:
            cells = [cell.strip() for cell in next(reader)]
        except csv.Error as error:
            raise UserError(
                f"{path}, line {number}: a cell is badly quoted or too long ({error})."
            ) from error
        yield number, cells


def _without_titles(path: Path, records: list[Record]) -> list[Record]:
    for start, (_, cells) in enumerate(records[:MOST_TITLES]):
        above = [row for _, row in records[:start]]
        if _names_both_words(cells) and all(len(row) < len(cells) for row in above):
            return records[start:]
    start = next((i for i, (_, cells) in enumerate(records) if len(cells) > 1), len(records))
    for line, (title,) in records[:start] if start < len(records) else []:
        apart = records[start - 1][0] + 1 < records[start][0]
        set_off = apart or (" " in title and not _is_typed_row(title, records[start][1]))
        if re.search(r"\w[\t;,]\w", title) or not set_off or start >= MOST_TITLES:
            raise UserError(
                f"{path}, line {line}: {title!r} is a title, or a row that lacks a word or has "
                "another separator. Fix the row, or start a title with '# '."
            )
        logger.warning(f"{path}, line {line}: {title!r} is taken for a title, and skipped.")
    return records[start:]


def _is_typed_row(title: str, first_row: Sequence[str]) -> bool:
    """Whether, cut at its spaces, it has words and numbers where the table has them."""
    return list(map(_is_number, title.split())) == list(map(_is_number, first_row))


def _heading(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell.lower())


def _find(pattern: re.Pattern[str] | str, cells: Sequence[str]) -> list[int]:
    return [i for i, cell in enumerate(cells) if re.fullmatch(pattern, _heading(cell))]


def _names_both_words(cells: Sequence[str]) -> bool:
    if _find(FIRST_WORD, cells) and _find(SECOND_WORD, cells):
        return not any(_is_number(cell) for cell in cells)
    return False


def _is_header(path: Path, records: list[Record]) -> bool:
    line, cells = records[0]
    if any(_is_number(cell) for cell in cells) or _has_vectors(cells):
        return False
    numbered = re.fullmatch(r"(\D+)1 (?:\1)2", " ".join(map(_heading, cells[:2])))
    if _names_both_words(cells) or numbered or len(_find(ANY_WORD, cells)) > 1:
        return True
    if len(cells) > 2 and (_find(NUMBER, cells) or _find(ANY_WORD, cells)):
        return True
    if _heading(cells[0]) in SURE_HEADINGS:
        raise UserError(
            f"{path}, line {line}: {' and '.join(map(repr, cells))} may be a header or a pair. "
            "Make the first line a header with the names a and b."
        )
    return False


def _has_vectors(cells: Sequence[str]) -> bool:
    return len(cells) > 3 and (cells[1].lower() in VECTORS or cells[3].lower() in VECTORS)


def _plain_columns(body: list[Record]) -> _Columns:
    if _has_vectors(body[0][1]):
        return _Columns(5, a=0, a_vector=1, b=2, b_vector=3, number=4)
    return _Columns(3, a=0, b=1, number=2)


def _named_columns(path: Path, header: Record, body: list[Record]) -> _Columns:
    line, names = header
    a_vector, b_vector = _find("avector", names), _find("bvector", names)
    words = _find(FIRST_WORD, names) + _find(SECOND_WORD, names)
    numbers = _find(NUMBER, names)
    taken = a_vector + b_vector + words + numbers + _find(ROW_NUMBER, names)
    rest = [i for i in range(len(names)) if i not in taken]
    numeric = [i for i in rest if any(_is_number(_cell(cells, i)) for _, cells in body)]
    if len(words) < 2:
        named = _find(ANY_WORD, names)
        others = named if len(words + named) == 2 else [i for i in rest if i not in numeric]
        words = sorted(words + others)
    numbers = numbers or numeric
    if len(words) != 2 or len(numbers) > 1:
        raise UserError(
            f"{path}, line {line}: the header does not say which columns to read. "
            "Name the two words a and b, and the number weight or score."
        )
    number, a_side, b_side = (
        found[0] if found else None for found in (numbers, a_vector, b_vector)
    )
    return _Columns(len(names), words[0], words[1], number, a_side, b_side)


def _cell(cells: Sequence[str], column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""


def _is_number(cell: str) -> bool:
    return re.fullmatch(r"[+\-−]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?", cell) is not None


def _row(
    line: int, cells: list[str], columns: _Columns, decimal_marks: set[str], needs_number: bool
) -> PairRow:
    if len(cells) > columns.width:
        raise ValueError(
            f"it has {len(cells)} cells, and the table has {columns.width} columns. Quote a cell "
            "that holds the separator, such as a decimal comma, or name the columns in a header."
        )
    a, b, number = (_cell(cells, column) for column in (columns.a, columns.b, columns.number))
    if not a or not b:
        raise ValueError("it lacks one of its two words, or has another separator than the rest.")
    if _is_number(b) and not number and re.search(r"[.,]", b):
        raise ValueError(f"the number {b!r} stands where the second word should.")
    if needs_number and not number:
        raise ValueError("it has no number after its two words.")
    vectors = [_cell(cells, column).lower() for column in (columns.a_vector, columns.b_vector)]
    for vector in vectors:
        if any(vectors) and vector not in VECTORS:
            raise ValueError(f"a vector is 'word' or 'context', not {vector!r}.")
    value = _number(number, decimal_marks) if number else None
    return PairRow(line, a, b, value, vectors[0] or None, vectors[1] or None)


def _number(cell: str, decimal_marks: set[str]) -> float:
    """The value of a cell, given the decimal marks that the rest of its column is sure to use."""
    if MAYBE_THOUSANDS.fullmatch(cell) and {cell[-4]} != decimal_marks:
        raise ValueError(
            f"{cell!r} may hold thousands or decimals. Write the column with decimal points only."
        )
    if _is_number(cell) and isfinite(value := float(cell.replace(",", ".").replace("−", "-"))):
        return value
    raise ValueError(
        f"{cell!r} is no finite number. If the line is a header, name its columns a, b and weight."
    )
