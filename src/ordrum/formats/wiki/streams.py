"""Finding and decompressing the streams of a multistream bz2 file, without its index."""

import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from ordrum.archives import CHUNK_BYTES

# A stream's header and the mark of its first block. Chance gives these once in 10^23 bytes.
STREAM_START = re.compile(rb"BZh[1-9]1AY&SY")
STREAM_START_BYTES = 10
SEARCH_BYTES = 1 << 16
END = sys.maxsize

Extend = Callable[[int], None]
"""Makes a file that is being fetched at least this long, or else whole."""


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
