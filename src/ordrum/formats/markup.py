"""Decoding XML and HTML: the encoding that they declare, and their entities."""

import codecs
import html
import re
from contextlib import AbstractContextManager
from typing import IO

from ordrum.errors import UserError
from ordrum.files import open_bytes, open_text, refuse_utf8_as
from ordrum.formats.format import BLOCK_CHARACTERS, START_BYTES, Format

_ENTITY = re.compile(r"&#?\w{1,32};")


def without_entities(text: str) -> str:
    """Decode only those with a semicolon, so that `&copy=1` in an address stays."""
    return _ENTITY.sub(lambda found: html.unescape(found[0]), text) if "&" in text else text


def declared_encoding(file: Format, is_html: bool = False) -> str | None:
    """That of the byte order mark, or else of the declaration, which for HTML `encoding` beats."""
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
