"""Finished work, kept under a digest of all that it was made from."""

import hashlib
import json
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from isal.isal_zlib import crc32

from ordrum.errors import UserError
from ordrum.io.files import read_json, replacing, write_json


def digest_of(*parts: object) -> str:
    """Compute a digest of some JSON values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


class Cache:
    """A folder of finished work, keyed by `made_from` and by each call's own key."""

    def __init__(self, folder: Path, *made_from: object) -> None:
        self.folder, self._made_from = folder, made_from

    def within(self, *made_from: object) -> "Cache":
        return Cache(self.folder, *self._made_from, *made_from)

    def key(self, *key: object) -> str:
        return digest_of(self._made_from, key)

    def value(self, compute: Callable[[], Any], *key: object) -> Any:
        """Return a small JSON value from the cache, or else compute and keep it."""
        entry = self.folder / f"{self.key(*key)}.json"
        if not entry.exists():
            write_json(entry, {"value": compute()})
        return read_json(entry)["value"]

    def files(self, outputs: Sequence[Path], write: Callable[[], object]) -> bool:
        """Put the outputs back and return True, or else call `write` and keep what it wrote.

        Only the latest entry is kept, as hard links, which take no space.
        """
        kept = [self.folder / "kept" / output.name for output in outputs]
        entry = self.folder / "kept/entry"
        with suppress(FileNotFoundError, UserError):
            if read_json(entry) == self._entry(kept):
                for link, output in zip(kept, outputs, strict=True):
                    output.unlink(missing_ok=True)
                    with replacing(output) as scratch:
                        scratch.hardlink_to(link)
                return True
        write()
        shutil.rmtree(entry.parent, ignore_errors=True)
        entry.parent.mkdir(parents=True)
        # A file system without hard links only loses the shortcut.
        with suppress(OSError):
            for link, output in zip(kept, outputs, strict=True):
                link.hardlink_to(output)
            write_json(entry, self._entry(kept))
        return False

    def _entry(self, kept: Sequence[Path]) -> dict[str, Any]:
        """Describe kept files, so that an edit to an output that shares their content is
        noticed."""
        return {"key": self.key(), "checksums": list(map(_checksum, kept))}


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as stream:
        while block := stream.read(1 << 22):
            checksum = crc32(block, checksum)
    return checksum
