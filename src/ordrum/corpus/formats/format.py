"""What a corpus format gives the builder, and the limits on what it may hold in memory."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, ClassVar, NamedTuple

from ordrum.errors import UserError
from ordrum.io.files import open_text
from ordrum.registry import FORMATS, Extension

if TYPE_CHECKING:
    import pandas as pd

    from ordrum.corpus.settings import CorpusSettings

LONGEST_RECORD = 16_000_000
# Text packs 3 to 6 times, and annotated XML up to about 40.
MAX_PACKING = 200
SAFE_BYTES = 64 << 20

BLOCK_CHARACTERS = 1_000_000
START_BYTES = 4096

Metadata = Mapping[str, Any]


def check_unpacked_size(path: Path, size: int) -> None:
    """Refuse a decompression bomb, by the size that it says it has."""
    if size > max(SAFE_BYTES, MAX_PACKING * path.stat().st_size):
        raise UserError(
            f"{path}: it unpacks to {size / 1e6:,.0f} MB or more, past the limit of {MAX_PACKING} "
            "times its own size. If it really is text, unpack it or save it uncompressed."
        )


def too_long(place: object, record: str) -> UserError:
    return UserError(
        f"{place}: the {record} is longer than the limit of {LONGEST_RECORD:,} characters. "
        "Divide it, or save it as plain text, which has no limit."
    )


class RecordLines(Iterator[str]):
    """The lines of a file whose records, such as rows, may each span several."""

    def __init__(self, path: Path, stream: IO[str], record: str) -> None:
        self._path, self._stream, self._record = path, stream, record
        self.number = 0
        """The number of the last line that was read."""
        self.start_record()

    def start_record(self) -> None:
        self.place = f"{self._path}, line {self.number + 1}"
        self._room = LONGEST_RECORD

    def __next__(self) -> str:
        line = self._stream.readline(self._room + 1)
        if not line:
            raise StopIteration
        if "\0" in line and not self.number:
            raise UnicodeError
        self.number += 1
        self._room -= len(line)
        if self._room < 0:
            raise too_long(self.place, self._record)
        return line


class Document(NamedTuple):
    """A text that no context window leaves, with what is known about it."""

    text: str | Sequence[str]
    """Running text, or tokens that are kept as they are."""
    metadata: Metadata = {}


NO_DOCUMENT = Document("")
"""A placeholder for a row that is left out, so that the rows after it keep their numbers."""


@dataclass(frozen=True)
class Documents:
    documents: list[Document]
    dump_file: Path | None = None
    """The Wikipedia dump that the documents come from, if any."""
    dropped: Counter[str] = field(default_factory=Counter)
    """The number of the dump's pages that were dropped, by reason."""
    are_rows: bool = False
    """Whether there is a document for every row of a table, or item of an iterable."""
    labels: "pd.Index | None" = None
    """The rows' labels, if the table stores an index."""
    unwanted: Sequence[int] = ()
    """The places of the rows that `where` has left out."""


class RunningText(NamedTuple):
    """Text in which a blank line ends a document. The next batch may go on with the last one."""

    text: str
    metadata: Metadata = {}
    """The metadata that all the text's documents share."""


Batch = RunningText | Documents | Callable[[], Documents]
"""The text that a worker gets at once. A function is called in the worker."""


class Format(Extension):
    """A kind of corpus file. A subclass gives `name`, `suffixes` and `documents`."""

    registry = FORMATS
    suffixes: ClassVar[Sequence[str]] = ()
    """The format's file suffixes, in lower case and under any compression, as `.xml`."""
    signature: ClassVar[re.Pattern[str] | None] = None
    """A pattern for the start of a file of this format, whatever its name."""
    has_lemmas: ClassVar[bool] = False

    def __init__(self, path: Path, settings: "CorpusSettings") -> None:
        self.path, self.settings = path, settings

    @classmethod
    def recognises(cls, suffix: str, start: str) -> bool:
        return suffix in cls.suffixes or bool(cls.signature and cls.signature.match(start))

    def open_text(self, newline: str | None = None) -> AbstractContextManager[IO[str]]:
        """Open the file as text, decompressed and in the corpus's `encoding`."""
        advice = ", or set `encoding`, such as windows-1252 or utf-16"
        return open_text(self.path, newline, self.settings.encoding or "utf-8", advice)

    def documents(self) -> Iterable[Document]:
        raise NotImplementedError

    def batches(self) -> Iterator[Batch]:
        """Yield the documents in batches. Override it if one can be too long to hold in memory."""
        return batched(self.documents())


def batched(documents: Iterable[Document], are_rows: bool = False) -> Iterator[Documents]:
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        # A token takes about as much memory as ten characters, and so does an empty document.
        size += 10 + len(document.text) * (1 if isinstance(document.text, str) else 10)
        size += sum(len(v) if isinstance(v, str | list) else 10 for v in document.metadata.values())
        if size >= BLOCK_CHARACTERS:
            yield Documents(batch, are_rows=are_rows)
            batch, size = [], 0
    if batch:
        yield Documents(batch, are_rows=are_rows)
