"""A metadata column as a number for each document."""

from contextlib import suppress
from math import isfinite
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ordrum.corpus.where import MISSING, cell_text, date_parts
from ordrum.errors import UserError
from ordrum.formats.table import folded
from ordrum.settings.spelling import nearest

if TYPE_CHECKING:
    from ordrum.corpus.corpus import Corpus


class Column(NamedTuple):
    values: list[str]
    """Each once, in order. 1994, 1994.0 and "1994" are one value."""
    of_document: NDArray[np.int32]
    """A place in `values`, or -1 for a missing value."""
    ordered: bool
    """Whether the values are all numbers, or all dates."""


def read_column(corpus: "Corpus", key: str, name: str, wanted: list[str] | None = None) -> Column:
    """The column that `key` names. A value that is `wanted`, such as NA, is not missing."""
    corpus.check_metadata()
    table = corpus.metadata
    found = [c for c in table if c == name] or [c for c in table if folded(c) == folded(name)]
    if not found:
        advice = nearest(name, table) if len(table.columns) else "Give the corpus `metadata`."
        raise UserError(f"{key}: no document has {name!r}. {advice}")
    cells = table[found[0]]
    try:
        codes, distinct = cells.factorize()
    except TypeError:
        several = next(cell for cell in cells if isinstance(cell, list | dict))
        raise UserError(
            f"{key}: a document's {name!r} is {str(several)[:60]}. Give each document one value."
        ) from None
    texts = list(map(cell_text, distinct))
    present = {t for t in texts if t.lower() not in (*MISSING, "nan") or t in (wanted or ())}
    if not present:
        raise UserError(f"{key}: no document has a value for {name!r}.")
    values, ordered = _in_order(present)
    places = {value: place for place, value in enumerate(values)}
    # The last entry serves pandas's -1.
    renumbered = np.array([*(places.get(text, -1) for text in texts), -1], np.int32)
    return Column(values, renumbered[codes], ordered)


def _in_order(values: set[str]) -> tuple[list[str], bool]:
    with suppress(ValueError):
        if all(isfinite(float(value)) for value in values):
            return sorted(sorted(values), key=float), True
    if all(map(date_parts, values)):
        return sorted(sorted(values), key=date_parts), True
    return sorted(values), False
