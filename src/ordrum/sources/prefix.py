"""Downloading only a prefix of a large file, and more of it on demand."""

from functools import partial
from pathlib import Path

from ordrum.sources.download import Download, IntegrityError, os_errors_reported
from ordrum.sources.transfer import BLOCK, discard_partial

MIN_STEP = 4 << 20
GROWTH = 1.1


class PrefixDownload:
    """A private `copy` of the start of a download, whose whole `size` may be known.

    The bytes come through the target's partial file, which other runs share and may complete,
    rename or start over at any time.
    """

    def __init__(self, download: Download, copy: Path, size: int | None) -> None:
        self.copy, self.origin = copy, download.target.name
        self._download, self._size = download, size
        self._length, self._complete = 0, False
        copy.write_bytes(b"")

    def extend(self, length: int) -> None:
        """Make the copy at least this long. At the end of the file, check and keep all of it."""
        if self._complete or length <= self._length:
            return
        # Fixed steps: a second reader that needs no more than the first asks for no more.
        step = MIN_STEP
        while step < length:
            step = max(step + MIN_STEP, int(step * GROWTH))
        download = self._download
        if self._size is None or step < self._size:
            with download.locked():
                if not download.target.exists() and download.fetch(partial(self._take, step), step):
                    return
        record = download.complete()
        with os_errors_reported(self.copy):
            self._append(download.target, record.size)
        self._complete = True

    def discard(self) -> None:
        with self._download.locked():
            discard_partial(self._download.target)

    def _take(self, length: int, path: Path, size: int | None, origin: str) -> bool:
        """Copy up to `length` from `path`. False if that calls for the whole file."""
        if size is not None and self._size not in (None, size):
            raise IntegrityError(
                f"{origin}: the file has {size:,} bytes instead of {self._size:,}, so it is "
                "damaged or another version."
            )
        self.origin = origin
        if size is None or length < size:
            self._append(path, length)
        return self._length == length

    def _append(self, source: Path, length: int) -> None:
        with source.open("rb") as reader, self.copy.open("ab") as writer:
            reader.seek(self._length)
            while block := reader.read(max(0, min(BLOCK, length - self._length))):
                self._length += writer.write(block)
