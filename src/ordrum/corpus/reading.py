"""From files, a Wikipedia or Python's own strings to a corpus folder."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from itertools import chain, repeat, zip_longest
from pathlib import Path
from typing import Any

from ordrum.corpus.batches import file_batches
from ordrum.corpus.build import build_corpus
from ordrum.corpus.metadata import records
from ordrum.corpus.selection import Selection
from ordrum.corpus.settings import CorpusSettings, TextSettings
from ordrum.corpus.workers import encode_batches
from ordrum.errors import UserError
from ordrum.formats.format import Document, batched
from ordrum.formats.mediawiki import MediaWiki
from ordrum.formats.wiki.streams import Extend
from ordrum.settings.explain import checked
from ordrum.wikipedia.dump import Dump

logger = logging.getLogger(__name__)

LARGE_BYTES = 10_000_000
_END = object()


def read_files(
    files: Sequence[Path],
    settings: CorpusSettings,
    folder: Path,
    threads: int,
    dump: Dump | None = None,
    keep_text: bool = False,
) -> None:
    """Write the corpus of these files, which may be those of a `dump`."""
    names = ", ".join(map(str, files[:3])) or "No files"
    origin = f"{names} and {len(files) - 3} more" if len(files) > 3 else names
    formats = Counter[str]()
    batches = file_batches(files, settings, dump is None, formats)
    size = sum(file.stat().st_size for file in files if file.is_file())
    is_large = size > LARGE_BYTES and not settings.max_tokens
    build_corpus(batches, origin, settings, folder, threads, dump, keep_text, is_large, formats)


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
    folder: Path,
    threads: int,
) -> None:
    """Write the corpus of an iterable, whose first item tells if it has strings or token lists."""
    if isinstance(texts, str | bytes | Mapping) or hasattr(texts, "columns"):
        raise UserError(
            f"Give texts, such as one column of a table, and not a {type(texts).__name__}."
        )
    if not isinstance(texts, Iterable):
        raise UserError(f"Give an iterable of texts, not {texts!r}. Files go to `Corpus.read`.")
    documents = _documents(texts, metadata)
    first = next(documents, None)
    if first is None:
        raise UserError("There are no texts. A generator is empty once it has been read.")
    recipe = "words" if isinstance(first.text, str) else "tokenised"
    settings = checked(TextSettings, {"recipe": recipe, **keys})
    batches = batched(chain([first], documents))
    build_corpus(batches, "The texts", settings, folder, threads, keep_text=keep_text)


def _documents(texts: Iterable[Any], metadata: Any) -> Iterator[Document]:
    if metadata is None:
        rows: Iterable[tuple[Any, Any]] = ((text, {}) for text in texts)
    else:
        rows = zip_longest(texts, records(metadata), fillvalue=_END)
    missing, are_strings = 0, None
    for number, (text, row) in enumerate(rows):
        if text is _END or row is _END:
            more = "rows" if text is _END else "texts"
            raise UserError(f"`metadata` needs a row for each text, and there are more {more}.")
        if _is_missing(text):
            missing += 1
            continue
        is_string = isinstance(text, str)
        are_strings = is_string if are_strings is None else are_strings
        if is_string != are_strings or not (is_string or _is_token_list(text)):
            raise UserError(
                f"Text {number} is of type {type(text).__name__}. Give either strings or lists of "
                "tokens."
            )
        yield Document(text if is_string else _tokens(number, text), row)
    if missing:
        logger.warning(f"{missing:,} texts are missing values, and were left out.")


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
        raise UserError(f"Text {number} has the token {wrong!r}, and a token must be a string.")
    return tokens
