"""A web page as one document, and the decoding of any HTML or XML."""

import codecs
import html
import re
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from typing import IO

from ordrum.corpus.formats.format import (
    BLOCK_CHARACTERS,
    LONGEST_RECORD,
    START_BYTES,
    Document,
    Format,
    too_long,
)
from ordrum.errors import UserError
from ordrum.io.files import open_bytes, open_text, refuse_utf8_as
from ordrum.registry import register

_ENTITY = re.compile(r"&#?\w{1,32};")

HIDDEN = {"title", "script", "style", "template", "noscript", "nav", "select", "iframe"}
VOID = {"area", "embed", "source", "track", "wbr", "input", "img", "br", "hr", "link", "meta"}
INLINE = {"a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "dfn", "em", "font"}


def without_entities(text: str) -> str:
    """Decode the HTML entities that end in a semicolon, so that `&copy=1` in an address stays."""
    return _ENTITY.sub(lambda found: html.unescape(found[0]), text) if "&" in text else text


def declared_encoding(file: Format, is_html: bool = False) -> str | None:
    """Find a file's encoding by its byte order mark or declaration. For HTML, `encoding` wins."""
    from bs4.dammit import EncodingDetector

    size = BLOCK_CHARACTERS if is_html else START_BYTES
    with open_bytes(file.path) as stream:
        start, marked = EncodingDetector.strip_byte_order_mark(stream.read(size))
    # A page that was saved from a browser or a scraper often keeps a declaration that is untrue.
    stated = file.settings.encoding if is_html else None
    if not (name := marked or stated or EncodingDetector.find_declared_encoding(start, is_html)):
        return None
    try:
        "a".encode(name)
    except LookupError:
        raise UserError(f"{file.path}: it declares the unknown encoding {name!r}.") from None
    name = codecs.lookup(name).name
    if is_html and not marked:
        refuse_utf8_as(name, start, file.path, "Set `encoding` to utf-8.")
    # Browsers read these as Windows-1252, and pages rely on it.
    return "windows-1252" if is_html and name in ("ascii", "iso8859-1") else name


def open_markup(file: Format, is_html: bool = False) -> AbstractContextManager[IO[str]]:
    if encoding := declared_encoding(file, is_html):
        return open_text(file.path, None, encoding, ", or correct the encoding that it declares")
    return file.open_text()


HIDDEN |= {"svg", "math", "rt", "rp", "xml", "del"}
INLINE |= {"i", "ins", "kbd", "mark", "nobr", "q", "rb", "ruby", "s", "samp", "small", "span"}
INLINE |= {"strike", "strong", "sub", "time", "tt", "u", "var", "wbr"}


@register
class Html(Format):
    name = "html"
    suffixes = (".html", ".htm", ".xhtml")
    signature = re.compile(
        r"(?:\s|<!--.*?-->|<\?[^>]*+>)*+<(?:!doctype\s++)?html[\s>]", re.IGNORECASE | re.DOTALL
    )
    rank = 3

    def documents(self) -> Iterator[Document]:
        with open_markup(self, is_html=True) as stream:
            page = stream.read(LONGEST_RECORD + 1)
            if "\0" in page:
                raise UnicodeError
        if len(page) > LONGEST_RECORD:
            raise too_long(self.path, "page")
        yield Document(visible_text(page.removeprefix("\ufeff")))


def visible_text(page: str) -> str:
    from lxml import etree

    parser = etree.HTMLParser(target=_VisibleText(), encoding="utf-8", huge_tree=True)
    parser.feed(page.encode(errors="replace") + b"\n")
    return str(parser.close())


class _VisibleText:
    """A target for lxml's parser that collects a line of visible text for each block."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._hidden_depth = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == "main" and "hidden" not in attributes:
            self._hidden_depth = 0  # A menu above it may have been left open.
        if self._hidden_depth or tag in HIDDEN or ("hidden" in attributes and tag not in VOID):
            self._hidden_depth += 1
        else:
            self._divide(tag)

    def end(self, tag: str) -> None:
        if self._hidden_depth:
            self._hidden_depth -= 1
        else:
            self._divide(tag)

    def data(self, text: str) -> None:
        if not self._hidden_depth:
            self._pieces.append(text.replace("\n", " "))

    def close(self) -> str:
        return "".join(self._pieces)

    def _divide(self, tag: str) -> None:
        if tag not in INLINE:
            self._pieces.append(" " if tag == "sup" else "\n")
