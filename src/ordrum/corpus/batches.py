"""From files to batches of text: each file's format, its name as metadata, and `where`."""

import json
import logging
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from pathlib import Path

from ordrum.corpus import encoder
from ordrum.corpus.formats import archive
from ordrum.corpus.formats.csv import Csv
from ordrum.corpus.formats.format import (
    NO_DOCUMENT,
    Batch,
    Document,
    Documents,
    Format,
    Metadata,
    RunningText,
)
from ordrum.corpus.formats.table import TableFormat
from ordrum.corpus.formats.text import PlainText
from ordrum.corpus.settings import CorpusSettings
from ordrum.corpus.where import Filter, file_names
from ordrum.errors import UserError
from ordrum.io.archives import ARCHIVE_SUFFIXES
from ordrum.io.files import DECOMPRESSORS, open_bytes, plain_suffix, refuse_utf8_as
from ordrum.registry import FORMATS

_EXPORT = "Export its text as UTF-8."
_TABLE = "Save it as CSV, JSON Lines or Parquet."
_UNPACK = "Unpack it, and name what it held."
_LEAVE_OUT = "Leave it out, with a pattern such as texts/*.txt."

# Its name, its suffixes, how it starts, and the advice.
UNSUPPORTED = [
    ("PDF", ".pdf", r"%PDF-\d", "Extract its text first, as with pdftotext."),
    ("RTF", ".rtf", r"\{\\rtf\d", "Save it as .docx or as UTF-8 text."),
    ("PostScript", ".ps .eps", "%!PS", _EXPORT),
    ("an old Word file", ".doc", None, "Save it as .docx."),
    ("an Excel file of another kind than .xlsx", ".xls .xlsb .xlsm", None, "Save it as .xlsx."),
    ("OpenDocument text", ".odt .fodt", None, "Save it as .docx."),
    ("a presentation", ".ppt .pptx .odp", None, _EXPORT),
    ("an Apple iWork file", ".pages .numbers", None, "Export it as .docx or .xlsx."),
    ("an e-book", ".epub .mobi .azw3 .djvu", None, _EXPORT),
    ("a web archive", ".warc .wet .mht .mhtml .webarchive", r"WARC/\d\.\d", _EXPORT),
    ("e-mail", ".eml .mbox .msg", None, _EXPORT),
    ("LaTeX", ".tex", None, _EXPORT),
    ("subtitles", ".srt .vtt", r"WEBVTT\s|1\n\d\d:\d\d:\d\d,\d{3} --> ", _EXPORT),
    ("a notebook", ".ipynb", None, _LEAVE_OUT),
    ("a database", ".sqlite .db", "SQLite format 3\0", _TABLE),
    ("a data file", ".feather .arrow .pkl .pickle .rds .rdata .sav .dta .npy .npz", None, _TABLE),
    ("a 7z, RAR or Zstandard archive", ".7z .rar .zst", None, _UNPACK),
    ("a picture", ".png .jpg .jpeg .gif .tif .tiff .webp .svg", None, _LEAVE_OUT),
    ("a style sheet or script", ".css .js", None, _LEAVE_OUT),
    (
        "a zip archive under another name",
        "",
        "PK\x03\x04",
        "Give it its suffix: .zip, .docx, .xlsx.",
    ),
]
_BY_SUFFIX = {suffix: kind for kind in UNSUPPORTED for suffix in kind[1].split()}
_SIGNATURES = re.compile("|".join(f"({signature or '(?!)'})" for _, _, signature, _ in UNSUPPORTED))

logger = logging.getLogger(__name__)

# A treebank's comments can run to many kB.
HEAD_BYTES = 1 << 16
_COLUMNS = re.compile(r"(?:#.*+\n|\s)*+(?:\S[^\t\n]*+\t\S.*+\n++){3}")


def refuse_unsupported(path: Path, suffix: str, start: str) -> None:
    """Raise the error that names the file's format, if its suffix or its start is a known one."""
    found = _SIGNATURES.match(start)
    if kind := _BY_SUFFIX.get(suffix) or (found and UNSUPPORTED[(found.lastindex or 1) - 1]):
        hint = "" if found else " If it is plain text, set `format` to `text`."
        raise UserError(f"{path}: this is {kind[0]}, which ordrum doesn't read. {kind[3]}{hint}")


def file_batches(
    files: Sequence[Path],
    settings: CorpusSettings,
    with_names: bool = True,
    formats: Counter[str] | None = None,
) -> Iterator[Batch]:
    """Yield the files' batches in order. `with_names` gives each document `file` and `folder`.

    `formats` counts the files of each format as they are opened.
    """
    where, counts = Filter(settings.where), Counter[str]() if formats is None else formats
    for reader in _readers(files, settings):
        counts[reader.name] += 1
        names = file_names(reader.path) if with_names else {}
        for batch in reader.batches():
            if isinstance(batch, RunningText):
                if where.keeps(metadata := _merged(batch.metadata, names)):
                    yield RunningText(batch.text, metadata)
            elif isinstance(batch, Documents):
                named = _named(batch, names)
                yield _filtered(named, where) if settings.where else named
            elif where.keeps(names):
                read = partial(_read_named, batch, names)
                if isinstance(reader.path, archive.Member):
                    # A member's copy is gone before a worker gets to it.
                    yield replace(read(), dump_file=Path(*reader.path.parts))
                elif encoder.FORKS or reader.batches.__module__.startswith("ordrum."):
                    yield read
                else:
                    # A spawned worker can't import a plug-in.
                    yield read()
    where.check()
    if with_names and set(counts) - {PlainText.name}:
        logger.info(f"Files by format: {', '.join(f'{k} {n:,}' for k, n in counts.items())}.")


def _readers(files: Sequence[Path], settings: CorpusSettings) -> Iterator[Format]:
    kinds = list(FORMATS.values())
    of_tables = {
        suffix for kind in kinds if issubclass(kind, TableFormat) for suffix in kind.suffixes
    }
    lacks_table = {*of_tables, *ARCHIVE_SUFFIXES}.isdisjoint(map(plain_suffix, files))
    for file in files:
        for path in archive.members(file) if plain_suffix(file) in ARCHIVE_SUFFIXES else [file]:
            kind = _format(path, settings, kinds)
            if settings.text_column and lacks_table and kind is PlainText and not settings.format:
                raise UserError(
                    f"{path}: `text_column` is set, but by its name this is plain text. "
                    "Set `format` to `csv` if it is CSV or TSV."
                )
            if settings.lemmas and not kind.has_lemmas:
                raise UserError(
                    f"{path}: `lemmas` is set, but only CoNLL-U, vertical files and Språkbanken's "
                    "formats have lemmas."
                )
            yield kind(path, settings)


def _format(path: Path, settings: CorpusSettings, kinds: list[type[Format]]) -> type[Format]:
    if path.suffix.lower() in DECOMPRESSORS and path.is_file() and not path.stat().st_size:
        raise UserError(f"{path}: the archive is empty. Copy or fetch it again.")
    with open_bytes(path) as stream:
        head = stream.read(HEAD_BYTES)
    # Only to tell the format, so that an error about the encoding comes from the right reader.
    start = head.decode(json.detect_encoding(head), "replace").replace("\r\n", "\n")
    suffix = "" if settings.format else plain_suffix(path)
    if settings.format:
        kind = FORMATS[settings.format]
    else:
        kind = next(kind for kind in kinds if kind.recognises(suffix, start))
        # Spreadsheets save a table as .txt too.
        if kind is PlainText and Csv.starts_as_table(start, settings.text_column or "text"):
            kind = Csv
    if settings.encoding and not start.lstrip().startswith("<"):
        refuse_utf8_as(settings.encoding, head, path, "Save all the files in one encoding.")
    if suffix not in kind.suffixes:
        refuse_unsupported(path, suffix, start if kind is PlainText else "")
    if kind is PlainText and not settings.format and _COLUMNS.match(start):
        logger.warning(
            f"{path}: tabs divide its lines into columns, and all of them are read as text. Set "
            "`format` to `conllu`, to `csv` with `text_column`, or to `text` if that is right."
        )
    return kind


def _merged(metadata: Metadata, names: Metadata) -> Metadata:
    """Add the file's names to metadata, unless a table has its own column `file` or `folder`."""
    return {**metadata, **names, **metadata} if metadata else names


def _named(batch: Documents, names: Metadata) -> Documents:
    named = [
        d if d is NO_DOCUMENT else Document(d.text, _merged(d.metadata, names))
        for d in batch.documents
    ]
    return replace(batch, documents=named)


def _filtered(batch: Documents, where: Filter) -> Documents:
    keeps = [d is NO_DOCUMENT or where.keeps(d.metadata) for d in batch.documents]
    if not batch.are_rows:
        return replace(batch, documents=list(compress(batch.documents, keeps)))
    rows = [d if kept else NO_DOCUMENT for d, kept in zip(batch.documents, keeps, strict=True)]
    return replace(batch, documents=rows, unwanted=[n for n, kept in enumerate(keeps) if not kept])


def _read_named(read: Callable[[], Documents], names: Metadata) -> Documents:
    return _named(read(), names)
