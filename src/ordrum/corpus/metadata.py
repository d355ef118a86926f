"""The documents' metadata, as a table and as a line of JSON for each."""

import json
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ordrum.errors import UserError

if TYPE_CHECKING:
    import pandas as pd


def _json_value(value: Any) -> Any:
    """NumPy's numbers and arrays as Python's, and anything else, such as a date, as text."""
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)


_ENCODER = json.JSONEncoder(ensure_ascii=False, default=_json_value)


def as_line(row: Mapping[str, Any]) -> bytes:
    return _ENCODER.encode(dict(row)).encode(errors="replace") + b"\n"


def as_table(lines: bytes, documents: int) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(list(map(json.loads, lines.splitlines())), index=range(documents))


def records(metadata: Any) -> Iterator[dict[str, Any]]:
    """Each row of a table, with None for any kind of missing value."""
    import pandas as pd

    try:
        table = pd.DataFrame(metadata)
    except (ValueError, TypeError) as error:
        raise UserError(f"`metadata` must be a table with a row for each text ({error}).") from None
    names = list(map(str, table.columns))
    for _, *cells in table.astype(object).where(table.notna(), None).itertuples(name=None):
        yield dict(zip(names, cells, strict=True))


def check_rows(table: "pd.DataFrame", documents: int) -> None:
    """A user may change the columns, but a row's place is all that ties it to its document."""
    if not np.array_equal(table.index, np.arange(documents)):
        raise UserError(
            "The rows of the corpus's `metadata` were sorted, dropped or renamed, so they no "
            "longer fit its documents. Read the corpus again, and do that to a copy of the table."
        )
