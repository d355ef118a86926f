"""The files of a corpus's folder, and its metadata as a table."""

import io
import json
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import numpy as np

from ordrum.errors import UserError, writing_temporary_files
from ordrum.io.files import finish_saving, read_json, replacing_together, write_json
from ordrum.system import LOCKS_OPEN_FILES

if TYPE_CHECKING:
    import pandas as pd

VOCABULARY = "vocabulary.tsv"
"""The file of `word<TAB>count` lines, most frequent first. A word's id is its line, from 0."""
IDS = "ids.npy"
"""The file with the int32 id of every token whose word is in the vocabulary."""
DOCUMENTS = "documents.npy"
"""The file of rising int64 offsets at which documents start in the ids, and last their end."""
METADATA = "metadata.jsonl"
"""The file with a JSON object for each document, written if any document has metadata."""
ROWS = "metadata_rows.npy"
"""The file with each document's row number as int64, written for tables and iterables."""
LABELS = "metadata_index.parquet"
"""The file with the label of each document's row, written if the rows had their own index."""
STATISTICS = "statistics.json"
"""The file with a corpus's settings and sizes, its optional files and the format's version."""
TEXT = "text.bin"
"""The file with the documents as they were written, in UTF-8, if they are kept."""
TEXT_SPANS = "text_spans.npy"
"""The file with each document's start and end in the kept text, as rows of int64."""
REQUIRED = (STATISTICS, VOCABULARY, IDS, DOCUMENTS)
OPTIONAL = (METADATA, ROWS, LABELS, TEXT, TEXT_SPANS)
FILES = (VOCABULARY, IDS, DOCUMENTS, *OPTIONAL, STATISTICS)
_LISTED = "optional_files"


def is_corpus(folder: Path) -> bool:
    finish_saving(folder / STATISTICS)
    return all((folder / name).is_file() for name in REQUIRED)


class CorpusFileSet(dict[str, IO[bytes]]):
    """The open files of one corpus by name, and its statistics. A new name makes a new file."""

    def __init__(self, stack: ExitStack, folder: Path | None = None) -> None:
        self._stack, self._folder = stack, folder
        self.statistics: dict[str, Any] = {}

    def __missing__(self, name: str) -> IO[bytes]:
        if self._folder is None:
            return self.setdefault(name, self.scratch())
        return self.setdefault(name, self._stack.enter_context((self._folder / name).open("w+b")))

    def scratch(self) -> IO[bytes]:
        """Open a scratch file without a name, which not even a killed process leaves behind."""
        return self._stack.enter_context(tempfile.TemporaryFile(dir=self._folder))


@contextmanager
def temporary() -> Iterator[CorpusFileSet]:
    """Yield files that have no names, and last as long as they are mapped."""
    with writing_temporary_files(), ExitStack() as stack:
        yield CorpusFileSet(stack)


@contextmanager
def saving(folder: Path) -> Iterator[CorpusFileSet]:
    """Yield new files, which replace the corpus in `folder` all together or not at all."""
    with replacing_together(folder / STATISTICS, OPTIONAL) as new, ExitStack() as stack:
        files = CorpusFileSet(stack, new)
        yield files
        listed = [name for name in OPTIONAL if name in files]
        write_json(new / STATISTICS, {**files.statistics, _LISTED: listed})


@contextmanager
def loading(folder: Path) -> Iterator[CorpusFileSet]:
    """Yield the files of a saved corpus, if it has all that it was saved with."""
    if not is_corpus(folder):
        lacking = next(name for name in REQUIRED[::-1] if not (folder / name).is_file())
        raise UserError(f"{folder}: this is no saved corpus, since it lacks {lacking}.")
    with ExitStack() as stack:
        files = CorpusFileSet(stack)
        files.statistics = read_json(folder / STATISTICS)
        # An older release wrote no list.
        present = [name for name in OPTIONAL if (folder / name).is_file()]
        listed = set(files.statistics.pop(_LISTED, present))
        if listed & {TEXT, TEXT_SPANS}:
            listed |= {TEXT, TEXT_SPANS}
        if missing := sorted(listed.difference(present)):
            raise UserError(
                f"{folder}: the corpus was saved with {' and '.join(missing)}, which it now lacks. "
                "Copy the whole folder, or make it again."
            )
        for name in (VOCABULARY, IDS, DOCUMENTS, *listed):
            file = stack.enter_context((folder / name).open("rb"))
            if LOCKS_OPEN_FILES:
                # A copy is mapped, so that the folder can still be saved over or deleted.
                with writing_temporary_files():
                    shutil.copyfileobj(file, files[name])
                    files[name].flush()
            else:
                files[name] = file
        yield files


def mapped_array(file: IO[bytes]) -> Any:
    """Map a .npy file. `np.load` can do that only by its name."""
    import numpy as np
    from numpy.lib.format import read_array_header_1_0, read_magic

    file.seek(0)
    read_magic(file)
    shape, _, dtype = read_array_header_1_0(file)
    if dtype.kind != "i":
        raise ValueError(f"an array holds {dtype}, and not integers")
    return np.memmap(file, dtype, "r", file.tell(), shape)


@contextmanager
def growing_array(file: IO[bytes], dtype: str, *row_shape: int) -> Iterator[Callable[[Any], None]]:
    """Append rows to a .npy file, whose header has room for any length."""
    from numpy.lib.format import write_array_header_1_0

    header: dict[str, Any] = {"descr": dtype, "fortran_order": False, "shape": (0, *row_shape)}

    def append(rows: Any) -> None:
        file.write(rows.astype(dtype, copy=False).data)
        header["shape"] = (header["shape"][0] + len(rows), *row_shape)

    write_array_header_1_0(file, header)
    yield append
    file.seek(0)
    write_array_header_1_0(file, header)


def _json_value(value: Any) -> Any:
    """Convert NumPy's numbers and arrays to Python's for JSON, and anything else to text."""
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
    """Yield each row of a table as a dict, with None for any kind of missing value."""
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
    """Refuse metadata whose rows were moved, since only its place ties a row to its document."""
    # Rows that share a label can change places unseen, but pandas then makes a new index.
    if not (table.index.is_(index) or (index.is_unique and table.index.equals(index))):
        raise UserError(
            "The rows of the corpus's `metadata` were sorted, dropped or renamed, so they no "
            "longer fit its documents. Read the corpus again, and do that to a copy of the table."
        )
