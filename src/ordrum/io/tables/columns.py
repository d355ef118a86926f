"""A table's header and columns: those that its keys give, or the only reading that it allows."""

import logging
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator

from ordrum.errors import UserError
from ordrum.io.tables.rows import MAX_TITLES, TableRow, read_lines, split_rows

logger = logging.getLogger(__name__)

IS_NUMBER = re.compile(r"[+\-−]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?").fullmatch

IsHeader = Callable[[TableRow, Sequence[TableRow]], bool]
"""A function that tells whether a row is a header, given the rows above it."""


def _name_or_number(column: Any) -> Any:
    # Snakemake hands over the numbers of `--config` as strings.
    column = int(column) if isinstance(column, str) and column.isdecimal() else column
    if (type(column) is int and column > 0) or (isinstance(column, str) and column.strip()):
        return column
    raise ValueError(f"give a column's name, or its number counted from 1, not {column!r}.")


ColumnList = tuple[Annotated[int | str, BeforeValidator(_name_or_number)], ...]


@dataclass(frozen=True)
class TableKeys:
    columns: ColumnList | None = None
    header: bool | None = None

    def check(self, counts: Collection[int], content: str) -> None:
        """Raise a ValueError unless `columns` has one of `counts` entries."""
        if self.columns is None:
            return
        if len(self.columns) not in counts:
            raise ValueError(f"`columns` lists those of {content}, not {len(self.columns)}.")
        if len(set(self.columns)) < len(self.columns):
            raise ValueError(f"`columns` lists those of {content}, so they must differ.")
        if self.header is False and self.names:
            raise ValueError("with `header: false` the columns have no names. Give their numbers.")

    @property
    def names(self) -> list[str]:
        return [column for column in self.columns or () if isinstance(column, str)]


class TableFile(NamedTuple):
    path: Path
    keys: TableKeys | None = None
    """How to read the table. None for a built-in file, about which the user is told nothing."""


TableSource = Path | TableFile


def table_file(source: TableSource) -> TableFile:
    return source if isinstance(source, TableFile) else TableFile(source)


class Table:
    """A small table's rows, without the header, its repeats and any titles above it."""

    def __init__(
        self,
        source: TableSource,
        is_header: IsHeader,
        of_tokens: bool = False,
        encoding: str = "utf-8",
        of_texts: bool = False,
    ) -> None:
        self.path, keys = table_file(source)
        self.keys, self._is_own = keys or TableKeys(), keys is not None
        self.rows = split_rows(self.path, read_lines(self.path, encoding), of_tokens, of_texts)
        self.header = self._header(is_header)
        if self.header:
            line, names = self.header
            self.rows = [row for row in self.rows if row.line > line and row.cells != names]
        self.names = self.header.cells if self.header else []

    def given(self) -> list[int]:
        """Return the places, from 0, of the columns that the key `columns` names."""
        places, width = [], max((len(row.cells) for row in self.rows), default=0)
        for column in self.keys.columns or ():
            found = [column - 1] if isinstance(column, int) else _called(column, self.names)
            if len(found) != 1 or found[0] in places:
                raise self.unclear(f"{column!r} is the name of two columns, or is given twice")
            if self.rows and found[0] >= max(width, len(self.names)):
                raise self.unclear(f"it has no column {column}")
            places += found
        return places

    def used(self) -> list[int]:
        """The columns that hold anything."""
        return sorted({place for row in self.rows for place, cell in enumerate(row.cells) if cell})

    def cells(self, row: TableRow, columns: Iterable[int | None]) -> list[str]:
        if len(row.cells) > len(self.names) > 0:
            raise self.error(
                row,
                f"it has {len(row.cells)} cells, and the header has {len(self.names)}. Quote a "
                "cell that holds the separator, such as a decimal comma.",
            )
        cells = [row.cell(column) for column in columns]
        if any("\n" in cell for cell in cells):
            raise self.error(row, "a cell is badly quoted, and runs on into the next line.")
        return cells

    def tell_header(self, may_be_data: bool) -> None:
        """Say what the first row was taken for, where the keys didn't."""
        if not self._is_own or self.keys.header is not None or self.keys.names:
            return
        if self.header:
            logger.log(
                logging.WARNING if may_be_data else logging.DEBUG,
                f"{self.path}, line {self.header.line}: {' | '.join(self.header.filled)[:100]!r} "
                "is taken for a header. `header: false` keeps it, and `true` ends this note.",
            )
        # Nothing tells svenska | engelska from a pair of words.
        elif (row := self._first_rows()[0]).cells and not any(map(IS_NUMBER, row.cells)):
            logger.warning(
                f"{self.path}, line {row.line}: {' | '.join(row.filled)[:100]!r} is taken for "
                "data. `header: true` skips it, and `false` ends this note."
            )

    def tell_columns(self, columns: Mapping[str, int | None]) -> None:
        """Log which columns were taken, if the keys didn't say and there was a choice."""
        width = max(len(row.cells) for row in self.rows)
        taken = {role: column for role, column in columns.items() if column is not None}
        if self._is_own and not self.keys.columns and (self.header or width > len(taken)):
            names = dict(enumerate(self.names))
            said = (f"{role}: {names.get(c) or f'column {c + 1}'}" for role, c in taken.items())
            level = logging.INFO if width > 2 else logging.DEBUG
            logger.log(level, f"{self.path}: read with {', '.join(said)}. `columns` sets others.")

    def error(self, row: TableRow, cause: str) -> UserError:
        return UserError(f"{self.path}, line {row.line}: {cause}")

    def unclear(self, cause: str) -> UserError:
        """Make the error for a table with several readings, which lists the choices."""
        row = self.header or max(self._first_rows(), key=lambda row: len(row.cells))
        choices = ", ".join(f"{n} ({cell[:30]!r})" for n, cell in enumerate(row.cells[:30], 1))
        return self.error(row, f"{cause}. Set `columns`, by name or number, from {choices}.")

    def _first_rows(self) -> list[TableRow]:
        filled = (row for row in self.rows if row.cells and not re.match(r"#(\s|$)", row.cells[0]))
        return [row for _, row in zip(range(MAX_TITLES + 1), filled, strict=False)] or [
            TableRow(1, [])
        ]

    def _header(self, is_header: IsHeader) -> TableRow | None:
        rows, names, self.header = self._first_rows(), self.keys.names, None
        if names:
            missing = [[name for name in names if not _called(name, row.cells)] for row in rows]
            if fewest := min(missing, key=len):
                raise self.unclear(f"no column is called {fewest[0]!r}")
            return rows[missing.index([])]
        if self.keys.header is False:
            return None
        found = (row for place, row in enumerate(rows) if is_header(row, rows[:place]))
        stated = (row for row in rows if self.keys.header and len(row.filled) > 1)
        return next(found, None) or next(stated, None)


def headed(pattern: str, cells: Sequence[str]) -> list[int]:
    """The columns whose name matches, in lower case and with only its letters and digits."""
    return [place for place, cell in enumerate(cells) if re.fullmatch(pattern, heading(cell))]


def heading(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell.lower())


def _called(name: str, cells: Sequence[str]) -> list[int]:
    exact = [place for place, cell in enumerate(cells) if cell == name]
    return exact or headed(re.escape(heading(name) or name), cells)
