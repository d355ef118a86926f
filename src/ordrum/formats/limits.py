"""The limits on what a format holds in memory at once, and on what a file unpacks to."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO

from ordrum.errors import UserError

LONGEST_RECORD = 16_000_000
# Text packs 3 to 6 times, and annotated XML up to about 40.
MAX_PACKING = 200
SAFE_BYTES = 64 << 20


def check_unpacked_size(path: Path, size: int) -> None:
    """Refuse a decompression bomb, by the size that it says it has."""
    if size > max(SAFE_BYTES, MAX_PACKING * path.stat().st_size):
        raise UserError(
            f"{path}: it unpacks to {size / 1e6:,.0f} MB or more, past the limit of {MAX_PACKING} "
            "times its own size. If it really is text, unpack it or save it uncompressed."
        )


def too_long(place: object, record: str) -> UserError:
    return UserError(
        f"{place}: the {record} is longer than the limit of {LONGEST_RECORD:,} characters. "
        "Divide it, or save it as plain text, which has no limit."
    )


class RecordLines(Iterator[str]):
    """The lines of a file whose records, such as rows, may each span several."""

    def __init__(self, path: Path, stream: IO[str], record: str) -> None:
        self._path, self._stream, self._record = path, stream, record
        self.number = 0
        """Of the last line."""
        self.start_record()

    def start_record(self) -> None:
        self.place = f"{self._path}, line {self.number + 1}"
        self._room = LONGEST_RECORD

    def __next__(self) -> str:
        line = self._stream.readline(self._room + 1)
        if not line:
            raise StopIteration
        if "\0" in line and not self.number:
            raise UnicodeError
        self.number += 1
        self._room -= len(line)
        if self._room < 0:
            raise too_long(self.place, self._record)
        return line
