"""A MediaWiki XML dump as jobs that can be read in any process, each a run of whole pages."""

import codecs
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path

from lxml import etree

from ordrum.archives import CHUNK_BYTES, decompress
from ordrum.errors import UserError
from ordrum.files import open_bytes, open_text, reading
from ordrum.formats.format import START_BYTES, Batch, Document, Documents, Format
from ordrum.formats.markup import declared_encoding
from ordrum.formats.wiki.pages import Namespaces, articles
from ordrum.formats.wiki.streams import END, Extend, already_whole, file_chunks, next_stream
from ordrum.registry import register

# Wikipedia allows 2 MiB of wikitext, and escaping makes that at most six times longer.
MAX_PAGE_BYTES = 16 << 20
JOB_XML_BYTES = 2 << 20
JOB_COMPRESSED_BYTES = 1 << 19
MAX_STREAM_BYTES = 16 << 20

ROOT = re.compile(r"(?:\s|<[?!][^>]*+>)*+<mediawiki[\s>]")
PAGE_START, PAGE_END, DUMP_END = b"<page", b"</page>", b"</mediawiki>"


@dataclass(frozen=True)
class DumpJob:
    path: Path
    namespaces: Namespaces
    pages: bytes | range = field(repr=False)
    """XML, or where in the file its bz2 streams lie."""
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
    """The jobs in file order. A fault is raised here or by `read_articles`, when it is reached.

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
