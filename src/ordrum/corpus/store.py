"""The files of a corpus's folder."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from ordrum.errors import UserError, writing_temporary_files
from ordrum.files import finish_saving, read_json, replacing_together, write_json

VOCABULARY = "vocabulary.tsv"
"""`word<TAB>count` without a header, most frequent first. A word's id is its line, from 0."""
IDS = "ids.npy"
"""int32: the id of every token whose word is in the vocabulary."""
DOCUMENTS = "documents.npy"
"""int64, strictly rising: where in the ids each document starts, and last where they end."""
METADATA = "metadata.jsonl"
"""An object for each document. Only if any document has metadata."""
ROWS = "metadata_rows.npy"
"""int64: the number of each document's row. Only for tables and iterables."""
LABELS = "metadata_index.parquet"
"""The label of each document's row, if the rows had an index of their own."""
STATISTICS = "statistics.json"
"""Its format version is that of all the files, and it lists the optional ones."""
TEXT = "text.bin"
"""The documents as they were written, in UTF-8, if they are kept. No pattern takes a .bin."""
TEXT_SPANS = "text_spans.npy"
"""int64: a row for each document, with its start and end in the text."""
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
        """A file without a name, so that not even a killed process leaves it behind."""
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
            files[name] = stack.enter_context((folder / name).open("rb"))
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
