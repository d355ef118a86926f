"""Reading archives of several streams without losing any.

`bz2.open` and `lzma.open` take a damaged stream after the first for the end of the file.
"""

import bz2
import io
import lzma
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import IO, Any

CHUNK_BYTES = 1 << 20

Decompressor = Callable[[], bz2.BZ2Decompressor | lzma.LZMADecompressor]


def decompress(
    chunks: Iterable[bytes], kind: Decompressor = bz2.BZ2Decompressor
) -> Iterator[bytes]:
    """Decompress whole streams, in bounded pieces."""
    decompressor = kind()
    for chunk in chunks:
        while chunk or not (decompressor.needs_input or decompressor.eof):
            if decompressor.eof:
                decompressor = kind()
            yield decompressor.decompress(chunk, CHUNK_BYTES)
            chunk = decompressor.unused_data
    if not decompressor.eof:
        raise EOFError


def open_streams(kind: Decompressor, file: IO[bytes]) -> IO[bytes]:
    return io.BufferedReader(_Decompressed(file, kind))


class _Decompressed(io.RawIOBase):
    def __init__(self, file: IO[bytes], kind: Decompressor) -> None:
        self._pieces = filter(None, decompress(iter(partial(file.read, CHUNK_BYTES), b""), kind))
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._pieces, b""))
        count = min(len(buffer), len(self._rest))
        buffer[:count], self._rest = self._rest[:count], self._rest[count:]
        return count
