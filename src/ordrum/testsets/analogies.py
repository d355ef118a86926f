"""Analogy questions: a is to b as c is to d."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ordrum.errors import UserError
from ordrum.tables.keys import TableSource
from ordrum.tables.rows import MAX_TITLES, TableRow
from ordrum.tables.table import Table, headed

# For each word, the surest names come first.
WORD_HEADINGS = (
    [r"a|(word|ord|term|w)[1a]|pair1element1"],
    [r"b|(word|ord|term|w)[2b]|pair1element2"],
    [r"c|(word|ord|term|w)[3c]|pair2element1"],
    [r"d|(word|ord|term|w)[4d]|pair2element2", r"answer|expected|target|svar", "label"],
)
SECTION_HEADING = r"section|category|relation|type|avsnitt|kategori|typ"


@dataclass(frozen=True, slots=True)
class Question:
    words: tuple[str, ...]
    """a, b, c and the answer d, as the file spells them."""
    section: str
    """Empty if the file gives none."""


def read_questions(files: Sequence[TableSource]) -> list[Question]:
    """Every row is an item, also where a set asks a question twice."""
    return [question for file in files for question in _questions(Table(file, _is_header))]


def word_pair_ids(questions: Sequence[Question]) -> list[tuple[int, int]]:
    """Number the pairs that the questions are built from, whatever their direction and case."""
    ids: dict[frozenset[str], int] = {}

    def number(pair: Sequence[str]) -> int:
        return ids.setdefault(frozenset(word.lower() for word in pair), len(ids))

    return [(number(question.words[:2]), number(question.words[2:])) for question in questions]


def _questions(table: Table) -> Iterator[Question]:
    start = next((i for i, row in enumerate(table.rows[:MAX_TITLES]) if _is_section(row)), 0)
    has_titles = not table.header and all(len(row.filled) < 4 for row in table.rows[:start])
    rows = table.rows[start if has_titles else 0 :]
    table.rows = [row for row in rows if not _is_section(row)]
    if not table.rows:
        raise UserError(f"{table.path}: it has no row with four words.")
    columns, section = [*(table.given() or _columns(table)), None][:5], ""
    for row in rows:
        if _is_section(row):
            section = " ".join(row.filled).removeprefix(":").strip()
            continue
        *words, stated = table.cells(row, columns)
        if not all(words):
            raise table.error(
                row,
                "it lacks one of its four words, or has another separator than the rest. "
                "Start a section's name with ': ', and a title with '# '.",
            )
        yield Question(tuple(words), stated or section)
    if not _is_section(rows[0]):
        table.tell_header(may_be_data=False)
    table.tell_columns(dict(zip([*"abcd", "section"], columns, strict=True)))


def _is_section(row: TableRow) -> bool:
    return row.filled[0].startswith(":")


def _is_header(row: TableRow, above: Sequence[TableRow]) -> bool:
    return sum(map(bool, _word_columns(row.cells))) > 2 and not any(map(_is_section, above))


def _word_columns(names: Sequence[str]) -> list[list[int]]:
    found = ([headed(pattern, names) for pattern in patterns] for patterns in WORD_HEADINGS)
    return [next(filter(None, columns), []) for columns in found]


def _columns(table: Table) -> list[int]:
    words, used = _word_columns(table.names), table.used()
    if all(len(columns) == 1 for columns in words):
        return [columns[0] for columns in words] + headed(SECTION_HEADING, table.names)
    if table.header and (len(used) != 4 or not table.keys.header):
        raise table.unclear("the header lacks one of a, b, c and d, or has one twice")
    if len(used) > 4:
        row = max(table.rows, key=lambda row: len(row.cells))
        raise table.error(
            row,
            f"it has {len(row.cells)} cells, and a question has four words. Divide the words by "
            "tabs if one holds a space, or set `columns`.",
        )
    return [*used, *range(used[-1] + 1, used[-1] + 4)][:4]
