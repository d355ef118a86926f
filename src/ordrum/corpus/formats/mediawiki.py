"""The articles of a MediaWiki XML dump, in runs of pages that any process can read."""

import codecs
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Self

from lxml import etree

from ordrum.corpus.formats.format import START_BYTES, Batch, Document, Documents, Format
from ordrum.corpus.formats.html import declared_encoding
from ordrum.corpus.wikipedia.templates import TEMPLATE_LANGUAGES
from ordrum.corpus.wikipedia.wikitext import FILE_AND_CATEGORY, Wiki, plain_text
from ordrum.errors import UserError
from ordrum.io.files import CHUNK_BYTES, decompress, open_bytes, open_text, reading
from ordrum.registry import register
from ordrum.text.numbers import SPELLERS

# A stream's header and the mark of its first block. Chance gives these once in 10^23 bytes.
STREAM_START = re.compile(rb"BZh[1-9]1AY&SY")
STREAM_START_BYTES = 10
SEARCH_BYTES = 1 << 16
END = sys.maxsize

Extend = Callable[[int], None]
"""A function that makes a file that is being fetched at least so long, or else whole."""

FILE_AND_CATEGORY_KEYS = ("6", "14")
LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
REDIRECT = re.compile(r"\s*+#(?:redirect|omdirigering)", re.IGNORECASE)
BOT_TEMPLATE = re.compile(r"\{\{\s*+(?i:(?:mall:|template:)?(?:robotskapad|lsjbot-algoritmnot))")
BOT_CATEGORY = re.compile(r"\[\[\s*+(?i:(?:kategori|category)\s*+:\s*+robotskapade)")
COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)

# Wikipedia allows 2 MiB of wikitext, and escaping makes that at most six times longer.
MAX_PAGE_BYTES = 16 << 20
JOB_XML_BYTES = 2 << 20
JOB_COMPRESSED_BYTES = 1 << 19
MAX_STREAM_BYTES = 16 << 20

ROOT = re.compile(r"(?:\s|<[?!][^>]*+>)*+<mediawiki[\s>]")
PAGE_START, PAGE_END, DUMP_END = b"<page", b"</page>", b"</mediawiki>"


def already_whole(_length: int) -> None:
    pass


def file_chunks(
    path: Path, start: int, end: int, extend: Extend = already_whole
) -> Iterator[bytes]:
    for offset in range(start, end, CHUNK_BYTES):
        if not (chunk := _read(path, offset, min(CHUNK_BYTES, end - offset), extend)):
            return
        yield chunk


def next_stream(path: Path, start: int, end: int, extend: Extend) -> int | None:
    """The offset of the first stream that begins in a range of bytes."""
    for offset in range(start, end, SEARCH_BYTES):
        if not (chunk := _read(path, offset, SEARCH_BYTES + STREAM_START_BYTES - 1, extend)):
            break
        if found := STREAM_START.search(chunk):
            return offset + found.start()
    return None


def _read(path: Path, offset: int, count: int, extend: Extend) -> bytes:
    extend(offset + count)
    with path.open("rb") as file:
        file.seek(offset)
        return file.read(count)


@dataclass(frozen=True)
class Namespaces:
    """A wiki's own namespace names, in lower case."""

    names: frozenset[str]
    file_and_category: frozenset[str]
    language: str | None
    """The wiki's language code, as the dump gives it."""

    @classmethod
    def from_header(cls, header: etree._Element) -> Self:
        by_key = {
            namespace.get("key"): namespace.text.lower()
            for namespace in header.iterfind(".//{*}namespace")
            if namespace.text
        }
        local = {by_key[key] for key in FILE_AND_CATEGORY_KEYS if key in by_key}
        return cls(frozenset(by_key.values()), FILE_AND_CATEGORY | local, header.get(LANGUAGE))


def articles(
    pages: Iterable[etree._Element], namespaces: Namespaces, keep_bots: bool, language: str
) -> tuple[list[str], Counter[str]]:
    kept = []
    knows_templates = (namespaces.language or language) in TEMPLATE_LANGUAGES
    wiki = Wiki(namespaces.file_and_category, knows_templates, language in SPELLERS)
    dropped: Counter[str] = Counter()
    for page in pages:
        revisions = page.findall("{*}revision")
        wikitext = revisions[-1].findtext("{*}text", "") if revisions else ""
        if not _in_main_namespace(page, namespaces):
            dropped["not an article"] += 1
        elif page.find("{*}redirect") is not None or REDIRECT.match(wikitext):
            dropped["redirect"] += 1
        elif not keep_bots and _written_by_bot(wikitext):
            dropped["bot-written"] += 1
        elif prose := plain_text(wikitext, wiki):
            kept.append(prose)
        else:
            dropped["no prose"] += 1
    return kept, dropped


def _in_main_namespace(page: etree._Element, namespaces: Namespaces) -> bool:
    if number := page.findtext("{*}ns"):
        return number.strip() == "0"
    # Dumps from before 2012 give only the title.
    prefix, colon, _ = page.findtext("{*}title", "").partition(":")
    return not (colon and prefix.lower() in namespaces.names)


def _written_by_bot(wikitext: str) -> bool:
    return _has_bot_mark(wikitext) and _has_bot_mark(COMMENT.sub("", wikitext))


def _has_bot_mark(wikitext: str) -> bool:
    return bool(BOT_TEMPLATE.search(wikitext) or BOT_CATEGORY.search(wikitext))


@dataclass(frozen=True)
class DumpJob:
    path: Path
    namespaces: Namespaces
    pages: bytes | range = field(repr=False)
    """The pages as XML, or the range of the file in which their bz2 streams lie."""
    ends_dump: bool = False
    """Whether these streams are the last, and so have to close the dump."""


@register
class MediaWiki(Format):
    name = "mediawiki"
    signature = ROOT
    rank = 1

    def batches(self, extend: Extend = already_whole) -> Iterator[Batch]:
        # A dump that is still being fetched is Wikimedia's, and so UTF-8.
        declared = declared_encoding(self) if extend is already_whole else "utf-8"
        for job in dump_jobs(self.path, extend, declared or self.settings.encoding or "utf-8"):
            yield partial(_documents, job, self.settings.keep_bots, self.settings.language)


def _documents(job: DumpJob, keep_bots: bool, language: str) -> Documents:
    texts, dropped = read_articles(job, keep_bots, language)
    return Documents(list(map(Document, texts)), job.path, dropped)


def dump_jobs(
    path: Path, extend: Extend = already_whole, encoding: str = "utf-8"
) -> Iterator[DumpJob]:
    """Cut a dump into jobs in file order. A fault is raised when a reader reaches it.

    So the bytes that `extend` was asked for are enough to give the same jobs again.
    """
    with reading(path):
        if codecs.lookup(encoding).name != "utf-8":
            yield from _sequential_jobs(path, _transcoded_chunks(path, encoding))
        elif layout := _multistream_layout(path, extend):
            yield from _stream_jobs(path, *layout, extend)
        else:
            yield from _sequential_jobs(path, _xml_chunks(path, extend))


def read_articles(
    job: DumpJob, keep_bots: bool, language: str = "sv"
) -> tuple[list[str], Counter[str]]:
    """The prose of each article, and the number of other pages by the reason to drop them."""
    with reading(job.path):
        return articles(_pages(job), job.namespaces, keep_bots, language)


def _starts_as_dump(start: bytes) -> bool:
    return ROOT.match(codecs.getincrementaldecoder("utf-8-sig")().decode(start)) is not None


def _is_bz2_file(path: Path) -> bool:
    return path.suffix.lower() == ".bz2" and path.is_file()


def _multistream_layout(path: Path, extend: Extend) -> tuple[Namespaces, int] | None:
    """The namespaces and where the pages start, if the streams are cut between pages.

    Those of a parallel compressor such as pbzip2 are cut anywhere.
    """
    if not _is_bz2_file(path):
        return None
    pages_start = next_stream(path, 1, CHUNK_BYTES, extend)
    second_end = pages_start and next_stream(path, pages_start + 1, MAX_STREAM_BYTES, extend)
    if not pages_start or not second_end:
        return None
    if not (
        _ends_with(path, 0, pages_start, b"</siteinfo>")
        and _ends_with(path, pages_start, second_end, PAGE_END)
    ):
        return None
    return _namespaces(path, b"".join(decompress(file_chunks(path, 0, pages_start)))), pages_start


def _ends_with(path: Path, start: int, end: int, tag: bytes) -> bool:
    tail = b""
    for chunk in decompress(file_chunks(path, start, end)):
        tail = (tail + chunk)[-100:]
    return tail.rstrip().endswith(tag)


def _stream_jobs(
    path: Path, namespaces: Namespaces, start: int, extend: Extend
) -> Iterator[DumpJob]:
    while end := next_stream(path, start + JOB_COMPRESSED_BYTES, END, extend):
        yield DumpJob(path, namespaces, range(start, end))
        start = end
    yield DumpJob(path, namespaces, range(start, path.stat().st_size), ends_dump=True)


def _sequential_jobs(path: Path, chunks: Iterator[bytes]) -> Iterator[DumpJob]:
    start = b""
    while len(start) < START_BYTES and (chunk := next(chunks, None)) is not None:
        start += chunk
    if not _starts_as_dump(start[:START_BYTES]):
        raise UserError(f"{path}: this is not a MediaWiki XML dump.")
    runs = _runs_of_pages(path, chain([start], chunks), ends_dump=True)
    header, page_start, rest = next(runs).partition(PAGE_START)
    namespaces = _namespaces(path, header)
    for xml in chain([page_start + rest], runs):
        yield DumpJob(path, namespaces, xml)


def _xml_chunks(path: Path, extend: Extend) -> Iterator[bytes]:
    if _is_bz2_file(path):
        yield from decompress(file_chunks(path, 0, END, extend))
    else:
        with open_bytes(path) as stream:
            yield from iter(partial(stream.read, CHUNK_BYTES), b"")


def _transcoded_chunks(path: Path, encoding: str) -> Iterator[bytes]:
    with open_text(path, "", encoding) as stream:
        yield from map(str.encode, iter(partial(stream.read, CHUNK_BYTES), ""))


def _runs_of_pages(path: Path, chunks: Iterable[bytes], ends_dump: bool) -> Iterator[bytes]:
    """Cut XML between pages, and check that it ends where it should."""
    xml = bytearray()
    whole = 0
    for chunk in chunks:
        unsearched = max(len(xml) - len(PAGE_END), whole)
        xml += chunk
        page_end = xml.find(PAGE_END, unsearched)
        if (page_end if page_end >= 0 else len(xml)) - whole > MAX_PAGE_BYTES:
            raise UserError(
                f"{path}: a page has more than {MAX_PAGE_BYTES >> 20} MiB of XML, which is the "
                "limit. Use a dump of current pages, not of their history."
            )
        if page_end >= 0:
            whole = xml.rfind(PAGE_END) + len(PAGE_END)
        if whole >= JOB_XML_BYTES:
            yield bytes(xml[:whole])
            del xml[:whole]
            whole = 0
    rest = bytes(xml).rstrip()
    if ends_dump and not rest.endswith(DUMP_END):
        raise UserError(
            f"{path}: the dump is truncated or damaged: it does not end with </mediawiki>. "
            "Copy or fetch it again."
        )
    yield rest.removesuffix(DUMP_END) if ends_dump else rest


def _pages(job: DumpJob) -> Iterator[etree._Element]:
    if isinstance(job.pages, range):
        chunks = decompress(file_chunks(job.path, job.pages.start, job.pages.stop))
        runs: Iterable[bytes] = _runs_of_pages(job.path, chunks, job.ends_dump)
    else:
        runs = [job.pages]
    for xml in runs:
        yield from _parse(job.path, b"<mediawiki>" + xml).iter("{*}page")


def _namespaces(path: Path, header: bytes) -> Namespaces:
    return Namespaces.from_header(_parse(path, header.lstrip()))


def _parse(path: Path, unclosed: bytes) -> etree._Element:
    try:
        parser = etree.XMLParser(encoding="utf-8", huge_tree=True, resolve_entities=False)
        return etree.fromstring(unclosed + DUMP_END, parser)
    except etree.XMLSyntaxError as error:
        unclosed.decode()  # A wrong encoding has a message of its own.
        # The parser's line numbers count from the start of the job, and would mislead.
        cause = re.sub(r",? line \d+(, column \d+)?", "", error.msg).strip()
        raise UserError(f"{path}: the XML is damaged ({cause}).") from error
