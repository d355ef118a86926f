"""A job's stamp: digests of the settings, code and inputs that its outputs were made from."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from ordrum.cache import digest_of
from ordrum.errors import UserError
from ordrum.files import read_json, sha256, write_json
from ordrum.lexicons.pages.files import pages_in

_QUICK_TO_READ = 1 << 18


class Stamp(NamedTuple):
    key: str
    """Of the settings and the code."""
    inputs: list[str]

    @classmethod
    def load(cls, path: Path) -> Self | None:
        try:
            return cls(**read_json(path))
        except (UserError, TypeError):
            return None

    def save(self, path: Path) -> None:
        write_json(path, self._asdict())


def content_digest(path: Path, notes: Path) -> str:
    """Of a file or a folder of pages. A large file is read again only if its status changes."""
    if path.is_dir():
        return digest_of([content_digest(file, notes) for file in pages_in(path)])
    # The job that reads the file says what is wrong with it.
    with suppress(PermissionError, FileNotFoundError):
        return _digest(path, notes)
    return ""


def _digest(file: Path, notes: Path) -> str:
    status = file.stat()
    if status.st_size < _QUICK_TO_READ:
        return sha256(file)
    note = notes / hashlib.sha256(bytes(file.resolve())).hexdigest()[:32]
    # Unlike the modification time, the change time can't be set back by a copy.
    state = f" {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}\n"
    # The state comes last, so a note that is half written doesn't count.
    with suppress(OSError):
        if (noted := note.read_text(errors="replace")).endswith(state):
            return noted.removesuffix(state)
    digest = sha256(file)
    # A full or read-only disk only loses the shortcut.
    with suppress(OSError):
        notes.mkdir(parents=True, exist_ok=True)
        note.write_text(digest + state)
    return digest
