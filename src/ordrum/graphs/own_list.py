"""A user's own list of edges."""

from collections.abc import Iterable, Iterator
from math import isfinite
from numbers import Real
from pathlib import Path
from typing import Any, cast

from ordrum.errors import UserError
from ordrum.relations.relation import Link, Vector
from ordrum.tables import read_pair_table


def listed_links(path: Path) -> Iterator[Link]:
    """A row without a weight has weight 1."""
    for row in read_pair_table(path):
        weight = 1.0 if row.number is None else row.number
        if weight < 0:
            raise UserError(
                f"{path}, line {row.line}: the weight {weight:g} is negative, and an edge can only "
                "pull words together. Remove the row, or give it a weight of 0 or more."
            )
        vectors = cast(tuple[Vector, Vector], (row.a_vector, row.b_vector))
        yield Link(row.a, row.b, weight, vectors if row.a_vector else None)


def paired_links(pairs: Iterable[Any]) -> Iterator[Link]:
    """From Python's own rows, or those of a DataFrame."""
    rows = pairs.itertuples(index=False) if hasattr(pairs, "itertuples") else pairs
    for number, row in enumerate(rows):
        match tuple(row) if isinstance(row, Iterable) and not isinstance(row, str) else row:
            case (str(a), str(b)):
                yield Link(a, b)
            case (str(a), str(b), Real() as weight) if isfinite(weight) and float(weight) >= 0:
                yield Link(a, b, float(weight))
            case _:
                raise UserError(
                    f"Pair {number} is {row!r}. Give two words, and perhaps a weight of 0 or more."
                )
