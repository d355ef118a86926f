"""From files, a Wikipedia or Python's own strings to a corpus folder."""

import os.path
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, nullcontext
from itertools import chain, repeat, zip_longest
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from ordrum.corpus import store
from ordrum.corpus.batches import file_batches
from ordrum.corpus.build import TextSource, build_corpus
from ordrum.corpus.encoder import encode_batches
from ordrum.corpus.formats.format import BLOCK_CHARACTERS, NO_DOCUMENT, Document, batched
from ordrum.corpus.formats.mediawiki import Extend, MediaWiki
from ordrum.corpus.selection import Selection
from ordrum.corpus.settings import CorpusSettings, TextSettings
from ordrum.corpus.store import counts_from_zero, given_table, records
from ordrum.corpus.wikipedia.dump import Dump
from ordrum.errors import UserError
from ordrum.io.files import plain_suffix
from ordrum.registry import FORMATS
from ordrum.settings import checked

if TYPE_CHECKING:
    import pandas as pd

FIRST_TEXTS = 100
"""The number of first texts that are checked for the wrong shape."""
MIN_MEAN_TOKENS = 1.5
"""The mean tokens a text below which the input is taken for a list of words."""
MAX_MEAN_WORDS = 3
"""The mean words a token from which the tokens are taken for unsplit sentences."""
MIN_SPACE_SHARE = 0.05
FILES_ADVICE = "Give files to `ordrum.train` or `Corpus.read`, as a pattern or a list of Paths."
UNSPLIT_ADVICE = (
    'Give each text as a string, as in frame["text"] with single brackets, or as a list of its '
    "tokens."
)

LARGE_BYTES = 10_000_000
MANY_TEXTS = 20
"""The number of one-word texts from which they are refused. Fewer may be a first try."""
_END = object()


def check_strings(texts: Sequence[str]) -> None:
    """Refuse strings of which most are names of files."""
    suffixes = {".txt", *(suffix for kind in FORMATS.values() for suffix in kind.suffixes)}
    names = [text for text in texts if _names_file(text, suffixes)]
    if names and 2 * len(names) >= len(texts):
        raise UserError(f"A list of strings is text, and {names[0]!r} names a file. {FILES_ADVICE}")


def _names_file(text: str, suffixes: set[str]) -> bool:
    name = text.strip()
    if "\n" in name or not any(map(str.isalnum, name)):
        return False
    # Unlike Path's, these raise no error for a name that is too long.
    exists = os.path.exists(os.path.expanduser(name.replace("\0", " ")))  # noqa: PTH110, PTH111
    # A longer text, or one with a link, may well end as a file's name does.
    is_path = len(name.split()) <= 2 and "://" not in name
    return exists or (is_path and plain_suffix(Path(name)) in suffixes)


def check_token_lists(texts: Sequence[Sequence[str]]) -> None:
    """Refuse lists whose items are whole sentences, or single characters."""
    tokens = [token for text in texts for token in text[:FIRST_TEXTS]]
    if not tokens:
        return
    limit = MIN_MEAN_TOKENS if len(tokens) == len(texts) else MAX_MEAN_WORDS
    if sum(len(token.split()) for token in tokens) >= limit * len(tokens):
        raise UserError(
            f"A list stands for tokens, and {max(tokens, key=len)[:60]!r} is not split into words. "
            f"{UNSPLIT_ADVICE} If it is meant as one token, join its words with _."
        )
    if max(map(len, tokens)) == 1 and tokens.count(" ") >= MIN_SPACE_SHARE * len(tokens):
        raise UserError(
            "A list stands for tokens, and these are the characters of a text, with its spaces. "
            "Give each text as a string, or as a list of its words."
        )


def check_lengths(tokens: int, documents: int, are_lists: bool = False) -> None:
    """Refuse documents of a single token, in which no word has a context."""
    if tokens < MIN_MEAN_TOKENS * documents:
        advice = "Give whole texts or sentences: [text], and not text.split()."
        raise UserError(
            f"The {documents:,} texts have {tokens:,} tokens in all, so hardly any word has a "
            f"neighbour to learn from. {UNSPLIT_ADVICE if are_lists else advice}"
        )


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
    (check_token_lists if are_lists else check_strings)(shown)
    recipe = "tokenised" if are_lists else "words"
    settings = checked(TextSettings, {"recipe": recipe, **keys})

    def check(selection: Selection) -> None:
        # A text that was split by mistake has no row of metadata for each word.
        if table is None and selection.documents_seen >= MANY_TEXTS:
            check_lengths(selection.tokens_seen, selection.documents_seen, are_lists)

    source = TextSource(batched(chain(first, documents), are_rows=True), "The texts", check=check)
    build_corpus(source, settings, files, threads, keep_text)
    return None if index is None or counts_from_zero(index) else index


def _first_documents(documents: Iterator[Document]) -> list[Document]:
    """Take enough documents to show their shape, but not many long ones."""
    first, texts, size = [], 0, 0
    for document in documents:
        first.append(document)
        texts, size = texts + bool(document.text), size + len(document.text)
        if texts == FIRST_TEXTS or size >= BLOCK_CHARACTERS:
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
                f"{FILES_ADVICE if isinstance(text, PathLike) else advice}"
            )
        yield Document(text if is_string else _tokens(number, text), row)


def _is_missing(text: Any) -> bool:
    """Whether a text is None, or what pandas puts in an empty cell."""
    is_nan = isinstance(text, float) and text != text
    return text is None or is_nan or type(text).__name__ == "NAType"


def _is_token_list(text: Any) -> bool:
    return isinstance(text, Iterable) and not isinstance(text, bytes | Mapping)


def _tokens(number: int, text: Iterable[Any]) -> list[str]:
    """Check a list of tokens and copy it, since a generator may use its list again."""
    tokens = list(text)
    if not all(map(isinstance, tokens, repeat(str))):
        wrong = next(token for token in tokens if not isinstance(token, str))
        advice = FILES_ADVICE if isinstance(wrong, PathLike) else UNSPLIT_ADVICE
        raise UserError(
            f"Text {number} has the token {wrong!r:.60}, and a token must be a string. {advice}"
        )
    return tokens
