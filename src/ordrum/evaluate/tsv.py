"""Tables of dataclass rows as tab-separated text."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from ordrum.errors import UserError
from ordrum.files import open_text, replacing

T = TypeVar("T")

_P_VALUES = ("p", "p_holm")
_NUMBERS = ("value", "difference", "low", "high", *_P_VALUES)


def write_tsv(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    """A number that is missing leaves its cell empty."""
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream, delimiter="\t", lineterminator="\n")
        writer.writerows([columns, *([_cell(c, row[c]) for c in columns] for row in rows)])


def read_tsv(path: Path | str, kind: type[T]) -> list[T]:
    with open_text(Path(path), newline="") as stream:
        rows = [
            {column: cell or None if column in _NUMBERS else cell for column, cell in row.items()}
            for row in csv.DictReader(stream, delimiter="\t")
        ]
    try:
        return list(map(TypeAdapter(kind).validate_python, rows))
    except ValidationError as error:
        raise UserError(f"{path}: this is another table, or it is damaged.") from error


def _cell(column: str, value: Any) -> Any:
    if column in _NUMBERS and value is not None:
        return format(value, ".4g" if column in _P_VALUES else ".6f")
    return value
