"""Text as a vocabulary and token ids."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from ordrum.corpus import store
from ordrum.corpus.metadata import as_line, as_table, check_rows, records
from ordrum.errors import UserError
from ordrum.files import as_path, read_json, replacing, write_json, write_text
from ordrum.machine import thread_count
from ordrum.text.languages import UNDETERMINED
from ordrum.text.policy import TextPolicy
from ordrum.training.text import Text

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import NDArray

Files = str | PathLike[str] | Iterable[str | PathLike[str]]


@dataclass(frozen=True, eq=False, repr=False)
class Corpus(Text):
    """Text that is ready to train on, any number of times.

    The token ids are mapped from a file, so a corpus can be larger than memory.

    Attributes:
        words: The vocabulary, the most frequent word first.
        counts: How often each word occurs.
        ids: Each token's place in `words`.
        documents: Where each document starts in `ids`, and last where they end.
        statistics: The settings that it was read with, and its sizes.

    Example:
        >>> corpus = Corpus.from_texts(["En hund.", "En katt."], language="sv", min_count=1)
        >>> corpus.words, corpus.counts.tolist()
        (['en', 'hund', 'katt'], [2, 1, 1])
    """

    statistics: dict[str, Any]
    _metadata_lines: "NDArray[np.uint8] | None" = None
    _text: "NDArray[np.uint8] | None" = None
    _text_spans: "NDArray[np.int64] | None" = None

    @classmethod
    def read(
        cls,
        files: Files = (),
        language: str | None = None,
        *,
        keep_text: bool | None = None,
        threads: int | None = None,
        **keys: Any,
    ) -> Self:
        """Read files, or a Wikipedia.

        Args:
            files: A file, folder or glob pattern, or a list of them.
            language: A code such as `sv`. It chooses number words, lexicons and test sets.
            keep_text: Keep each document for `text`, in a temporary file. Left out, files are
                kept and a Wikipedia is not.
            threads: The worker processes. Left out, one for each core.
            **keys: The other keys of a study's corpus, such as `min_count`, `text_column` or
                `wikipedia="latest"`. Here the `recipe` is `words` unless it is given.

        Example:
            >>> _ = Path("talks.csv").write_text("year,speech\\n1994,Herr talman!\\n")
            >>> corpus = Corpus.read("talks.csv", "sv", text_column="speech", min_count=1)
            >>> corpus.words, corpus.metadata["year"].tolist()
            (['herr', 'talman'], ['1994'])
        """
        from ordrum.corpus.opening import read_source

        listed = list(files) if isinstance(files, Iterator) else files
        keys = {"recipe": "words", "files": listed, "language": language or UNDETERMINED, **keys}
        keep_text = not keys.get("wikipedia") if keep_text is None else keep_text
        return cls._built(partial(read_source, keys), keep_text, threads)

    @classmethod
    def from_texts(
        cls,
        texts: Iterable[str] | Iterable[Iterable[str]],
        language: str | None = None,
        *,
        metadata: Any = None,
        keep_text: bool = True,
        threads: int | None = None,
        **keys: Any,
    ) -> Self:
        """Read an iterable, once. Each item is a document.

        Args:
            texts: Strings, or lists of tokens, which are kept as they are.
            language: A code such as `sv`.
            metadata: A row for each text: a DataFrame, or anything that makes one.
            keep_text: Keep each document for `text`, in a temporary file.
            threads: The worker processes. Left out, one for each core.
            **keys: `min_count`, `recipe`, `keep_case`, `phrases`, `max_tokens` and `sample`.

        Example:
            >>> Corpus.from_texts([["New York", "!"], ["!"]], min_count=1).words
            ['!', 'New York']
        """
        from ordrum.corpus.reading import read_texts

        keys = {"language": language or UNDETERMINED, **keys}
        return cls._built(partial(read_texts, texts, metadata, keys), keep_text, threads)

    @classmethod
    def _built(
        cls, write: Callable[[bool, Path, int], None], keep_text: bool, threads: int | None
    ) -> Self:
        if not isinstance(keep_text, bool | np.bool_):
            raise UserError(f"keep_text: give True or False, not {keep_text!r}.")
        # A mapping outlives its file. On NFS, it keeps the folder from being removed.
        with tempfile.TemporaryDirectory(prefix="ordrum-", ignore_cleanup_errors=True) as folder:
            write(keep_text, Path(folder), thread_count(threads))
            return cls.load(folder)

    @classmethod
    def load(cls, folder: str | PathLike[str]) -> Self:
        """Open a folder that `save` or a study wrote."""
        folder = as_path(folder)
        for name in (store.VOCABULARY, store.IDS, store.DOCUMENTS, store.STATISTICS):
            if not (folder / name).is_file():
                raise UserError(f"{folder}: this is no saved corpus, since it lacks {name}.")
        try:
            vocabulary = store.read_vocabulary(folder / store.VOCABULARY)
            ids = np.load(folder / store.IDS, mmap_mode="r")
            documents = np.load(folder / store.DOCUMENTS, mmap_mode="r")
            text = spans = None
            if (folder / store.TEXT).exists() and (folder / store.TEXT_SPANS).exists():
                text = np.memmap(folder / store.TEXT, mode="r")
                spans = np.load(folder / store.TEXT_SPANS, mmap_mode="r")
        except (ValueError, EOFError) as error:
            raise UserError(f"{folder}: the corpus is damaged ({error}). Make it again.") from error
        counts = np.fromiter(vocabulary.values(), np.int64)
        # The kernels trust the ids, so files of different corpora must not get that far.
        fits = counts.sum() == len(ids) == documents[-1]
        if text is not None and spans is not None:
            fits &= spans.shape == (len(documents) - 1, 2) and spans[-1, 1] <= len(text)
        if not fits:
            raise UserError(f"{folder}: its files are not of one corpus. Make it again.")
        metadata = folder / store.METADATA
        return cls(
            list(vocabulary),
            counts,
            ids,
            documents,
            read_json(folder / store.STATISTICS),
            np.memmap(metadata, mode="r") if metadata.exists() else None,
            text,
            spans,
        )

    def save(self, folder: str | PathLike[str]) -> None:
        """Write the files that `load` opens."""
        folder = as_path(folder)
        taken = [name for name in store.FILES if (folder / name).exists()]
        if taken and not store.is_corpus(folder):
            raise UserError(f"{folder}: its {taken[0]} would be lost. Give another folder.")
        metadata = self._current_metadata_lines()
        rows = (f"{word}\t{count}\n" for word, count in self.vocabulary.items())
        write_text(folder / store.VOCABULARY, "".join(rows))
        for name in store.OPTIONAL:
            (folder / name).unlink(missing_ok=True)
        for name, array in (
            (store.IDS, self.ids),
            (store.DOCUMENTS, self.documents),
            (store.METADATA, metadata),
            (store.TEXT, self._text),
            (store.TEXT_SPANS, self._text_spans),
        ):
            if array is not None:
                with replacing(folder / name) as scratch, scratch.open("wb") as stream:
                    np.save(stream, array) if name.endswith(".npy") else array.tofile(stream)
        write_json(folder / store.STATISTICS, self.statistics)

    def text(self, document: int) -> str | None:
        """A document as it was written, or None if the corpus has not kept its text.

        A list of tokens is joined by spaces. `max_tokens` doesn't cut the last document's text
        where it cuts its tokens.

        Args:
            document: Its row in `metadata`, and its place in `documents`.

        Example:
            >>> Corpus.from_texts(["?", "En hund, 2 katter."], min_count=1).text(0)
            'En hund, 2 katter.'
        """
        count = len(self.documents) - 1
        if not isinstance(document, int | np.integer) or not -count <= document < count:
            raise UserError(f"document: give a number from 0 to {count - 1}, not {document!r}.")
        if self._text is None or self._text_spans is None:
            return None
        start, end = self._text_spans[int(document)]
        return self._text[start:end].tobytes().decode(errors="replace")

    @cached_property
    def metadata(self) -> "pd.DataFrame":
        """A row for each document that has a word of the vocabulary. You can change its columns."""
        return self._stored_metadata()

    def check_metadata(self) -> None:
        """Raise a UserError unless `metadata` still has a row for each document, in their order."""
        check_rows(self.metadata, len(self.documents) - 1)

    def _stored_metadata(self) -> "pd.DataFrame":
        lines = b"" if self._metadata_lines is None else self._metadata_lines.tobytes()
        return as_table(lines, len(self.documents) - 1)

    def _current_metadata_lines(self) -> "NDArray[np.uint8] | None":
        if "metadata" not in vars(self) or self.metadata.equals(self._stored_metadata()):
            return self._metadata_lines
        self.check_metadata()
        return np.frombuffer(b"".join(map(as_line, records(self.metadata))), np.uint8)

    @property
    def vocabulary(self) -> dict[str, int]:
        """Each word's count."""
        return dict(zip(self.words, self.counts.tolist(), strict=True))

    @property
    def policy(self) -> TextPolicy:
        """How its text became tokens. Lexicon, test and query words are spelled the same way."""
        keys = {key: self.statistics[key] for key in ("language", "recipe", "keep_case")}
        return TextPolicy(**keys, phrases=self.statistics.get("phrases", False))

    def __repr__(self) -> str:
        return (
            f"<Corpus of {len(self.ids):,} tokens, {len(self.words):,} words and "
            f"{len(self.documents) - 1:,} documents>"
        )
