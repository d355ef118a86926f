"""What a corpus format gives the builder."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from ordrum.files import plain_suffix
from ordrum.registry import FORMATS, Extension

if TYPE_CHECKING:
    from ordrum.corpus.settings import CorpusSettings

BLOCK_CHARACTERS = 1_000_000


class Document(NamedTuple):
    """A text that no context window leaves, with what is known about it."""

    text: str | Sequence[str]
    """Running text, or tokens that are kept as they are."""
    metadata: Mapping[str, Any] = {}


@dataclass(frozen=True)
class Documents:
    documents: list[Document]
    dump_file: Path | None = None
    """The dump whose articles these are."""
    dropped: Counter[str] = field(default_factory=Counter)
    """The dump's other pages, by the reason to drop them."""


Batch = str | Documents | Callable[[], Documents]
"""A worker's share: running text in which a blank line ends a document, whole documents, or a
function that reads them in the worker."""


class Format(Extension):
    """A kind of corpus file. A subclass gives `name`, `suffixes` and `documents`."""

    registry = FORMATS
    suffixes: ClassVar[Sequence[str]] = ()
    """In lower case, under any compression: `.xml` for `dump.XML.bz2`."""
    has_lemmas: ClassVar[bool] = False

    def __init__(self, path: Path, settings: "CorpusSettings") -> None:
        self.path, self.settings = path, settings

    def is_recognised(self) -> bool:
        return plain_suffix(self.path) in self.suffixes

    def documents(self) -> Iterable[Document]:
        raise NotImplementedError

    def batches(self) -> Iterator[Batch]:
        """A format whose documents can be too long to hold gives its own."""
        return batched(self.documents())


def batched(documents: Iterable[Document]) -> Iterator[Documents]:
    batch, size = [], 0
    for document in documents:
        batch.append(document)
        # A token takes about as much memory as ten characters, and so does an empty document.
        size += 10 + len(document.text) * (1 if isinstance(document.text, str) else 10)
        if size >= BLOCK_CHARACTERS:
            yield Documents(batch)
            batch, size = [], 0
    if batch:
        yield Documents(batch)
