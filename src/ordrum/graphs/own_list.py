"""A user's own list of edges."""

from collections.abc import Iterator
from pathlib import Path
from typing import cast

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
