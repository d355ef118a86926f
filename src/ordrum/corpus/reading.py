"""From files, a Wikipedia or Python's own strings to a corpus folder."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, nullcontext
from itertools import chain, repeat, zip_longest
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from ordrum.corpus import shapes, store
from ordrum.corpus.batches import file_batches
from ordrum.corpus.build import TextSource, build_corpus
from ordrum.corpus.metadata import counts_from_zero, given_table, records
from ordrum.corpus.selection import Selection
from ordrum.corpus.settings import CorpusSettings, TextSettings
from ordrum.corpus.workers import encode_batches
from ordrum.errors import UserError
from ordrum.formats.format import BLOCK_CHARACTERS, NO_DOCUMENT, Document, batched
from ordrum.formats.mediawiki import MediaWiki
from ordrum.formats.wiki.streams import Extend
from ordrum.settings.explain import checked
from ordrum.wikipedia.dump import Dump

if TYPE_CHECKING:
    import pandas as pd

LARGE_BYTES = 10_000_000
MANY_TEXTS = 20
"""Fewer texts of one word each may be meant, as in a first try."""
_END = object()


def read_files(
    files: Sequence[Path],
    settings: CorpusSettings,
    target: Path | store.CorpusFileSet,
    threads: int,
    dump: Dump | None = None,
    keep_text: bool = False,
) -> None:
    """Write the corpus of these files, which may be those of a `dump`, to a folder or files."""
    names = ", ".join(map(str, files[:3])) or "No files"
    origin = f"{names} and {len(files) - 3} more" if len(files) > 3 else names
    formats = Counter[str]()
    batches = file_batches(files, settings, dump is None, formats)
    size = sum(file.stat().st_size for file in files if file.is_file())
    is_large = size > LARGE_BYTES and not settings.max_tokens
    source = TextSource(batches, origin, dump, is_large, formats)
    with store.saving(target) if isinstance(target, Path) else nullcontext(target) as written:
        build_corpus(source, settings, written, threads, keep_text)


def last_file_needed(
    settings: CorpusSettings, threads: int, files: Iterator[tuple[Path, Extend]]
) -> Path | None:
    """The file of a dump in which `max_tokens` is reached, found by reading as the build will."""
    selection = Selection(settings)
    batches = (b for path, extend in files for b in MediaWiki(path, settings).batches(extend))
    with closing(encode_batches(batches, settings.policy, threads)) as encoded:
        for batch in encoded:
            selection.take(batch)
            if selection.is_full:
                return batch.dump_file
    return None


def read_texts(
    texts: Iterable[Any],
    metadata: Any,
    keys: Mapping[str, Any],
    keep_text: bool,
    files: store.CorpusFileSet,
    threads: int,
) -> "pd.Index | None":
    """Write the corpus of an iterable of strings or token lists, and return its index if any."""
    if isinstance(texts, str | bytes | Mapping) or hasattr(texts, "columns"):
        raise UserError(
            f"Give texts, such as one column of a table, and not a {type(texts).__name__}."
        )
    if not isinstance(texts, Iterable):
        raise UserError(f"Give an iterable of texts, not {texts!r}. Files go to `Corpus.read`.")
    is_series = hasattr(texts, "iloc")
    table, index = None, cast("pd.Series", texts).index if is_series else None
    if metadata is not None:
        table, index = given_table(metadata, texts)
    documents = _documents(texts, table)
    first = _first_documents(documents)
    if not first:
        raise UserError("There are no texts. A generator is empty once it has been read.")
    shown: list[Any] = [document.text for document in first if document.text]
    are_lists = any(isinstance(text, list) for text in shown)
    (shapes.check_token_lists if are_lists else shapes.check_strings)(shown)
    recipe = "tokenised" if are_lists else "words"
    settings = checked(TextSettings, {"recipe": recipe, **keys})

    def check(selection: Selection) -> None:
        # A text that was split by mistake has no row of metadata for each word.
        if table is None and selection.documents_seen >= MANY_TEXTS:
            shapes.check_lengths(selection.tokens_seen, selection.documents_seen, are_lists)

    source = TextSource(batched(chain(first, documents), are_rows=True), "The texts", check=check)
    build_corpus(source, settings, files, threads, keep_text)
    return None if index is None or counts_from_zero(index) else index


def _first_documents(documents: Iterator[Document]) -> list[Document]:
    """Take enough documents to show their shape, but not many long ones."""
    first, texts, size = [], 0, 0
    for document in documents:
        first.append(document)
        texts, size = texts + bool(document.text), size + len(document.text)
        if texts == shapes.FIRST_TEXTS or size >= BLOCK_CHARACTERS:
            break
    return first


def _documents(texts: Iterable[Any], table: "pd.DataFrame | None") -> Iterator[Document]:
    if table is None:
        rows: Iterable[tuple[Any, Any]] = ((text, {}) for text in texts)
    else:
        rows = zip_longest(texts, records(table), fillvalue=_END)
    are_strings = None
    for number, (text, row) in enumerate(rows):
        if text is _END or row is _END:
            more = "rows" if text is _END else "texts"
            raise UserError(f"`metadata` needs a row for each text, and there are more {more}.")
        if _is_missing(text):
            yield NO_DOCUMENT
            continue
        is_string = isinstance(text, str)
        are_strings = is_string if are_strings is None else are_strings
        if is_string != are_strings or not (is_string or _is_token_list(text)):
            advice = "Give either strings or lists of tokens."
            raise UserError(
                f"Text {number} is of type {type(text).__name__}. "
                f"{shapes.FILES_ADVICE if isinstance(text, PathLike) else advice}"
            )
        yield Document(text if is_string else _tokens(number, text), row)


def _is_missing(text: Any) -> bool:
    """None, or what pandas puts in an empty cell."""
    is_nan = isinstance(text, float) and text != text
    return text is None or is_nan or type(text).__name__ == "NAType"


def _is_token_list(text: Any) -> bool:
    return isinstance(text, Iterable) and not isinstance(text, bytes | Mapping)


def _tokens(number: int, text: Iterable[Any]) -> list[str]:
    """A copy, since a generator may use its list again."""
    tokens = list(text)
    if not all(map(isinstance, tokens, repeat(str))):
        wrong = next(token for token in tokens if not isinstance(token, str))
        advice = shapes.FILES_ADVICE if isinstance(wrong, PathLike) else shapes.UNSPLIT_ADVICE
        raise UserError(
            f"Text {number} has the token {wrong!r:.60}, and a token must be a string. {advice}"
        )
    return tokens
