"""Parquet, with a document a row."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from ordrum.corpus.formats.format import Documents, check_unpacked_size
from ordrum.corpus.formats.table import TableFormat, TextRow
from ordrum.errors import UserError
from ordrum.io.files import CHUNK_BYTES, open_bytes
from ordrum.registry import register

if TYPE_CHECKING:
    import pandas as pd
    from pyarrow.parquet import ParquetFile

# Few, since nothing in the file says how long a row is.
BATCH_ROWS = 8


@register
class Parquet(TableFormat):
    name = "parquet"
    suffixes = (".parquet", ".parq", ".pq")
    signature = re.compile("PAR1\x15")
    _labels: "pd.Index | None" = None

    def batches(self) -> Iterator[Documents]:
        end = 0
        for batch in super().batches():
            start, end = end, end + len(batch.documents)
            yield batch if self._labels is None else replace(batch, labels=self._labels[start:end])

    def rows(self) -> Iterator[TextRow]:
        import pyarrow as pa
        from pyarrow.parquet import ParquetFile

        number = 0
        with open_bytes(self.path) as stream:
            try:
                file = ParquetFile(stream, buffer_size=CHUNK_BYTES, pre_buffer=False)
                groups = map(file.metadata.row_group, range(file.num_row_groups))
                check_unpacked_size(self.path, sum(group.total_byte_size for group in groups))
                self._labels = _stored_index(file)
                # Sound and pictures are no metadata, and nor is the index that pandas adds.
                columns = [
                    column.name
                    for column in file.schema_arrow
                    if self.text_columns([column.name])
                    or not ("binary" in str(column.type) or column.name.startswith("__index_level"))
                ]
                for batch in file.iter_batches(BATCH_ROWS, columns=columns, use_threads=False):
                    for row in batch.to_pylist():
                        number += 1
                        yield f"row {number}", row
            except (pa.ArrowException, OSError, ValueError) as error:
                cause = str(error).strip().partition("\n")[0]
                raise UserError(f"{self.path}: the Parquet file is damaged ({cause}).") from error


def _stored_index(file: "ParquetFile") -> "pd.Index | None":
    """The index that pandas saved with the table, unless it only counts the rows from 0."""
    stored = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
    if all(isinstance(each, dict) and (each["start"], each["step"]) == (0, 1) for each in stored):
        return None
    index = file.read([], use_threads=False, use_pandas_metadata=True).to_pandas().index
    # A named index is a column of the metadata too, and pandas can't group by such a name.
    return index.set_names([None] * index.nlevels)
