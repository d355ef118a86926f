"""The documents' metadata, as a table and as a line of JSON for each."""

import io
import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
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


def as_table(lines: bytes, index: "pd.Index") -> "pd.DataFrame":
    import pandas as pd

    try:
        rows = list(map(json.loads, lines.splitlines()))
        return pd.DataFrame(rows).set_axis(index) if rows else pd.DataFrame(index=index)
    except ValueError as error:
        raise UserError(f"The corpus's metadata are damaged ({error}). Make it again.") from error


def given_table(metadata: Any, texts: Any) -> tuple["pd.DataFrame", "pd.Index"]:
    """The table that a caller gave with texts, and the index of their rows."""
    import pandas as pd

    try:
        table = pd.DataFrame(metadata)
    except (ValueError, TypeError) as error:
        raise UserError(f"`metadata` must be a table with a row for each text ({error}).") from None
    if not isinstance(texts, pd.Series):
        return table, table.index
    parts = metadata.values() if isinstance(metadata, Mapping) else [metadata]
    has_index = any(isinstance(part, pd.Series | pd.DataFrame) for part in parts)
    if has_index and not table.index.equals(texts.index):
        raise UserError(
            "The texts and `metadata` have different indexes, so it is unclear which row belongs "
            "to which text. To pair them by label, give metadata.loc[texts.index]. To pair them "
            "in order, give metadata.set_axis(texts.index)."
        )
    return table, texts.index


def counts_from_zero(index: "pd.Index") -> bool:
    """Whether an index says no more than the rows' positions do."""
    import pandas as pd

    return bool(index.identical(pd.RangeIndex(len(index))))


def records(table: "pd.DataFrame") -> Iterator[dict[str, Any]]:
    """Each row of a table, with None for any kind of missing value."""
    names = list(map(str, table.columns))
    for _, *cells in table.astype(object).where(table.notna(), None).itertuples(name=None):
        yield dict(zip(names, cells, strict=True))


def index_as_bytes(index: "pd.Index") -> bytes:
    """Write an index as Parquet, in which a column's name says how to restore its level."""
    import pandas as pd

    columns = {}
    for level, name in enumerate(index.names):
        labels = index.get_level_values(level)
        # A column of Parquet has one type.
        is_mixed = labels.dtype == object and labels.inferred_type.startswith("mixed")
        key = _ENCODER.encode([level, name, is_mixed])
        columns[key] = list(map(_ENCODER.encode, labels)) if is_mixed else labels
    with suppress(ValueError, TypeError, NotImplementedError, OverflowError):
        written = pd.DataFrame(columns).to_parquet(index=False)
        if index_from_bytes(written).equals(index):
            return bytes(written)
    raise UserError(
        f"The index of the metadata has labels such as {index[0]!r}, which can't be saved. Give "
        "the table an index of numbers, strings or dates, and read it again."
    )


def index_from_bytes(written: bytes) -> "pd.Index":
    import pandas as pd

    levels = []
    for key, labels in pd.read_parquet(io.BytesIO(written)).items():
        _, name, is_mixed = json.loads(key)
        level = pd.Index(list(map(json.loads, labels)), object) if is_mixed else pd.Index(labels)
        levels.append(level.rename(tuple(name) if isinstance(name, list) else name))
    return levels[0] if len(levels) == 1 else pd.MultiIndex.from_arrays(levels)


def check_rows(table: "pd.DataFrame", index: "pd.Index") -> None:
    """A user may change the columns, but a row's place is all that ties it to its document."""
    # Rows that share a label can change places unseen, but pandas then makes a new index.
    if not (table.index.is_(index) or (index.is_unique and table.index.equals(index))):
        raise UserError(
            "The rows of the corpus's `metadata` were sorted, dropped or renamed, so they no "
            "longer fit its documents. Read the corpus again, and do that to a copy of the table."
        )
