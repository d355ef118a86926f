"""The keys that say how to read a table, where the file leaves a choice."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator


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
    """None for a built-in file, of which there is nothing to tell the user."""


TableSource = Path | TableFile


def table_file(source: TableSource) -> TableFile:
    return source if isinstance(source, TableFile) else TableFile(source)
