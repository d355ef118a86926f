"""The files of a corpus's folder."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ordrum.files import check_format

VOCABULARY = "vocabulary.tsv"
"""`word<TAB>count` without a header, most frequent first. A word's id is its line, from 0."""
IDS = "ids.npy"
"""int32: the id of every token whose word is in the vocabulary."""
DOCUMENTS = "documents.npy"
"""int64, strictly rising: where in the ids each document starts, and last where they end."""
METADATA = "metadata.jsonl"
"""An object for each document. Only if any document has metadata."""
STATISTICS = "statistics.json"
"""Its format version is that of all the files."""
TEXT = "text.bin"
"""The documents as they were written, in UTF-8, if they are kept. No pattern takes a .bin."""
TEXT_SPANS = "text_spans.npy"
"""int64: a row for each document, with its start and end in the text."""
REQUIRED = (STATISTICS, VOCABULARY, IDS, DOCUMENTS)
OPTIONAL = (METADATA, TEXT, TEXT_SPANS)
FILES = (VOCABULARY, IDS, DOCUMENTS, *OPTIONAL, STATISTICS)


def is_corpus(folder: Path) -> bool:
    return all((folder / name).is_file() for name in REQUIRED)


def read_vocabulary(path: Path) -> dict[str, int]:
    """Each word's count, in the order of the ids."""
    check_format(path.with_name(STATISTICS))
    with path.open(encoding="utf-8", newline="\n") as lines:
        return {word: int(count) for word, count in (line.rsplit("\t", 1) for line in lines)}


@contextmanager
def growing_array(path: Path, dtype: str, *row_shape: int) -> Iterator[Callable[[Any], None]]:
    """Append rows to a .npy file, whose header has room for any length."""
    from numpy.lib.format import write_array_header_1_0

    header: dict[str, Any] = {"descr": dtype, "fortran_order": False, "shape": (0, *row_shape)}

    def append(rows: Any) -> None:
        stream.write(rows.astype(dtype, copy=False).data)
        header["shape"] = (header["shape"][0] + len(rows), *row_shape)

    with path.open("wb") as stream:
        write_array_header_1_0(stream, header)
        yield append
        stream.seek(0)
        write_array_header_1_0(stream, header)
