"""A metadata column as a number for each document."""

from collections.abc import Sequence
from contextlib import suppress
from math import isfinite
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ordrum.corpus.values import cell_text, date_parts, is_missing, missing_dates
from ordrum.errors import UserError
from ordrum.formats.table import folded
from ordrum.settings.spelling import nearest

if TYPE_CHECKING:
    from ordrum.corpus.corpus import Corpus


class MetadataColumn(NamedTuple):
    values: list[str]
    """Each once, in order. 1994, 1994.0 and "1994" are one value, as are S and s."""
    of_document: NDArray[np.int32]
    """A place in `values`, or -1 for a missing value."""
    ordered: bool
    """Whether the values are all numbers, or all dates."""


def read_column(
    corpus: "Corpus", key: str, name: str, wanted: Sequence[str] = ()
) -> MetadataColumn:
    """Read the column `name`, which the contrast's `key` gave.

    Values that differ only in letter case are one, unless both are `wanted`. A wanted value, such
    as NA, is not missing.
    """
    corpus.check_metadata()
    table = corpus.metadata
    names = {str(column): column for column in table}
    found = [name] if name in names else [n for n in names if folded(n) == folded(name)]
    if not found:
        advice = nearest(name, names) if names else "Give the corpus `metadata`."
        raise UserError(f"{key}: no document has {name!r}. {advice}")
    cells = table[names[found[0]]]
    try:
        codes, distinct = cells.factorize()
    except TypeError:
        several = next(cell for cell in cells if isinstance(cell, list | dict))
        raise UserError(
            f"{key}: a document's {name!r} is {str(several)[:60]}. Give each document one value."
        ) from None
    texts = list(map(cell_text, distinct))
    # Sorted, so that the spelling doesn't depend on the order of the rows.
    spellings = {t.casefold(): t for t in [*sorted(texts, reverse=True), *reversed(wanted)]}
    texts = [text if text in wanted else spellings[text.casefold()] for text in texts]
    present = {text for text in texts if not is_missing(text) or text in wanted}
    if key != "cluster":
        present -= missing_dates(present) - set(wanted)
    if not present:
        raise UserError(f"{key}: no document has a value for {name!r}.")
    values, ordered = _in_order(present)
    places = {value: place for place, value in enumerate(values)}
    # The last entry serves pandas's -1.
    renumbered = np.array([*(places.get(text, -1) for text in texts), -1], np.int32)
    return MetadataColumn(values, renumbered[codes], ordered)


def _in_order(values: set[str]) -> tuple[list[str], bool]:
    with suppress(ValueError):
        if all(isfinite(float(value)) for value in values):
            return sorted(sorted(values), key=float), True
    if all(map(date_parts, values)):
        return sorted(sorted(values), key=date_parts), True
    return sorted(values), False
