"""Opening XML and HTML, which say what their encoding is."""

import codecs
from contextlib import AbstractContextManager
from typing import IO

from ordrum.errors import UserError
from ordrum.files import open_bytes, open_text
from ordrum.formats.format import START_BYTES, Format


def declared_encoding(file: Format, is_html: bool = False) -> str | None:
    """That of the byte order mark, or else of the declaration."""
    from bs4.dammit import EncodingDetector

    with open_bytes(file.path) as stream:
        start, marked = EncodingDetector.strip_byte_order_mark(stream.read(START_BYTES))
    if not (name := marked or EncodingDetector.find_declared_encoding(start, is_html)):
        return None
    try:
        "a".encode(name)
    except LookupError:
        raise UserError(f"{file.path}: it declares the unknown encoding {name!r}.") from None
    name = codecs.lookup(name).name
    # Browsers read these as Windows-1252, and pages rely on it.
    return "windows-1252" if is_html and name in ("ascii", "iso8859-1") else name


def open_markup(file: Format, is_html: bool = False) -> AbstractContextManager[IO[str]]:
    if encoding := declared_encoding(file, is_html):
        return open_text(file.path, None, encoding, ", or correct the encoding that it declares")
    return file.open_text()
