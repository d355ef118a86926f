"""Reading a user's own lexicons and lists of edges, and writing such lists."""

import csv
import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import isfinite
from numbers import Real
from pathlib import Path
from typing import Any, cast

from ordrum.errors import UserError
from ordrum.graphs.edges import Side
from ordrum.graphs.lexicons.lexicon import Entry
from ordrum.graphs.relations.relation import Link
from ordrum.graphs.settings import GraphSettings
from ordrum.io.files import DECOMPRESSORS, replacing
from ordrum.io.tables.columns import Table, TableFile, TableKeys, headed
from ordrum.io.tables.pairs import ANY_WORD, read_pair_table
from ordrum.io.tables.rows import SHEETS, TableRow
from ordrum.registry import LEXICONS, RELATIONS

logger = logging.getLogger(__name__)


def own_entries(settings: GraphSettings) -> list[Entry]:
    """Read the user's lexicon files that a graph names. Each must have what the relation needs."""
    entries: list[Entry] = []
    for name, path in settings.own_lexicons.items():
        needed = RELATIONS[str(settings.relation)].needs
        found = LEXICONS[name].read(path.expanduser())
        if not any(getattr(entry, needed) for entry in found):
            raise UserError(f"{path}: it lists no {needed}, so it gives no such graph.")
        entries += found
    return entries


def listed_links(settings: GraphSettings) -> list[Link]:
    """Read the word pairs in a graph's `file`. A graph without one gives an empty list."""
    if settings.file is None:
        return []
    file = TableFile(settings.file.expanduser(), TableKeys(settings.columns, settings.header))
    return _neighbour_links(file) if settings.format == "neighbours" else list(_edge_links(file))


def _neighbour_links(file: TableFile) -> list[Link]:
    def is_header(row: TableRow, above: Sequence[TableRow]) -> bool:
        names = headed(rf"({ANY_WORD})s?\d*", row.filled)
        return len(names) == len(row.filled) > 1 and all(len(r.filled) < 2 for r in above)

    table = Table(file, is_header, of_tokens=True)
    rows = [row.filled for row in table.rows if row.cells and row.filled[0] != "#"]
    links = [Link(word, other) for word, *others in rows for other in others]
    if not links:
        raise UserError(f"{file.path}: it has no row with a word and a neighbour.")
    table.tell_header(may_be_data=True)
    return links


def _edge_links(file: TableFile) -> Iterator[Link]:
    """Read a table of two words and an optional weight a row. A missing weight is 1."""
    hint = " If a row is a word and all its neighbours, set `format: neighbours`."
    path, rows = file.path, read_pair_table(file, hint=hint)
    # A spreadsheet's error cell, such as #DIV/0!, also arrives as empty.
    unweighted = [row.line for row in rows if row.number is None]
    if 0 < len(unweighted) < len(rows):
        logger.warning(
            f"{path}, line {unweighted[0]}: the weight is missing, so it is taken as 1. "
            f"Such rows: {len(unweighted):,} of {len(rows):,}."
        )
    for row in rows:
        weight = 1.0 if row.number is None else row.number
        if weight < 0:
            raise UserError(
                f"{path}, line {row.line}: the weight {weight:g} is negative, and an edge can only "
                "pull words together. Remove the row, or give it a weight of 0 or more."
            )
        vectors = cast(tuple[Side, Side], (row.a_vector, row.b_vector))
        yield Link(row.a, row.b, weight, vectors if row.a_vector else None)


def paired_links(pairs: Iterable[Any]) -> Iterator[Link]:
    """Turn the rows of an iterable or a DataFrame into links, and refuse any that is no pair."""
    rows = pairs.itertuples(index=False, name=None) if hasattr(pairs, "itertuples") else pairs
    if not _is_sequence(rows):
        raise UserError(
            f"Give rows of two words and perhaps a weight, not a {type(pairs).__name__}. "
            "A file goes to `Graph.read`."
        )
    for number, row in enumerate(rows):
        match tuple(row) if _is_sequence(row) else None:
            case (str(a), str(b)):
                yield Link(a, b)
            case (str(a), str(b), Real() as weight) if isfinite(weight) and float(weight) >= 0:
                yield Link(a, b, float(weight))
            case _:
                raise UserError(
                    f"Pair {number} is {row!r}. Give two words, and perhaps a weight of 0 or more."
                )


def _is_sequence(value: object) -> bool:
    """Tell whether a value is an iterable other than a string or a mapping."""
    return isinstance(value, Iterable) and not isinstance(value, str | Mapping)


def write_links(links: Iterable[Link], path: Path) -> None:
    """Write links as a .tsv or .csv table that `Graph.read` takes."""
    if path.suffix.lower() in (*SHEETS, *DECOMPRESSORS):
        raise UserError(f"{path}: a graph is saved as plain text. Name it .tsv or .csv.")
    rows = [(link.a, link.b, link.weight, *(link.vectors or ())) for link in links]
    header = ["a", "b", "weight", "a_vector", "b_vector"][: max(map(len, rows))]
    separator = "," if path.suffix.lower() == ".csv" else "\t"
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as table:
        csv.writer(table, delimiter=separator, lineterminator="\n").writerows([header, *rows])
