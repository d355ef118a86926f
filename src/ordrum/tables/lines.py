"""From a small file to its lines: text in any usual encoding, or a spreadsheet."""

import logging
import re
import unicodedata
import zipfile
from collections.abc import Iterator
from functools import partial
from itertools import filterfalse
from pathlib import Path, PurePosixPath

from ordrum.errors import UserError
from ordrum.files import LONGEST_LINE, open_bytes, reading
from ordrum.tables.sheets import SHEETS, sheet_rows

logger = logging.getLogger(__name__)

MAX_BYTES = 256 << 20
_CHUNK_BYTES = 4 * (LONGEST_LINE + 1)
_NOT_DATA = re.compile(r"\.|readme|licen[cs]e|copying", re.IGNORECASE)


def read_lines(path: Path, encoding: str = "utf-8") -> list[str]:
    """In NFC. A spreadsheet has tabs between its cells. `encoding` is the expected one."""
    from bs4 import UnicodeDammit

    content = bytearray()
    for chunk in _chunks(path):
        content += chunk
        if len(content) > MAX_BYTES:
            raise UserError(f"{path}: it is past the limit of {MAX_BYTES >> 20} MiB of text.")
        if len(chunk) >= _CHUNK_BYTES and b"\n" not in chunk and b"\r" not in chunk:
            break
    decoded = UnicodeDammit(bytes(content), user_encodings=[encoding, "windows-1252"])
    text, found = decoded.unicode_markup or "", decoded.original_encoding or encoding
    if "\0" in text or not found.startswith(("utf-", "windows-1252")):
        raise UserError(
            f"{path}: it is no text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8 or .xlsx."
        )
    text = unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")
    lines = text.split("\n")
    if len(longest := max(lines, key=len)) > LONGEST_LINE:
        raise UserError(
            f"{path}, line {lines.index(longest) + 1}: it is longer than the limit of "
            f"{LONGEST_LINE:,} characters. Put each row on a line of its own."
        )
    if found == "windows-1252" != encoding:
        line = next(filterfalse(str.isascii, lines), "")
        example = " ".join(re.findall(r"\w{0,20}[^\0-\x7f]\w{0,20}", line)[:3])
        logger.warning(
            f"{path}: it is not UTF-8, so it is read as Windows-1252: {example!r}. If that looks "
            "wrong, save it as UTF-8."
        )
    return lines


def _chunks(path: Path) -> Iterator[bytes]:
    if path.suffix.lower() in SHEETS:
        for cells in sheet_rows(path):
            line = "\t".join(map(_as_tsv, cells))
            yield f"{line}\n".encode()
    elif path.suffix.lower() == ".zip":
        try:
            with reading(path), zipfile.ZipFile(path) as archive:
                names = [name for name in archive.namelist() if _is_data(name)]
                if len(names) != 1:
                    raise UserError(
                        f"{path}: it holds {len(names)} files. Unpack it, and name one."
                    )
                with archive.open(names[0]) as stream:
                    yield from iter(partial(stream.read, _CHUNK_BYTES), b"")
        except (zipfile.BadZipFile, RuntimeError) as error:
            raise UserError(f"{path}: the archive is damaged or locked ({error}).") from error
    else:
        with open_bytes(path) as stream:
            yield from iter(partial(stream.read, _CHUNK_BYTES), b"")


def _as_tsv(cell: str) -> str:
    cell = re.sub(r"[\t\r\n]+", " ", cell)
    return '"' + cell.replace('"', '""') + '"' if '"' in cell else cell


def _is_data(name: str) -> bool:
    return not name.endswith("/") and not _NOT_DATA.match(PurePosixPath(name).name)
