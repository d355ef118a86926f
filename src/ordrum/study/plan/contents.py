"""Digests of users' files, so that a rule reruns when a file changes and not when it is touched."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ordrum.files import sha256

_QUICK_TO_READ = 1 << 18


def content_digest(files: Iterable[Path], notes: Path) -> str:
    """A large file is read again only if its size or times differ from its note in `notes`."""
    digests = hashlib.sha256()
    for file in files:
        # The job that reads the file says what is wrong with it.
        with suppress(PermissionError):
            digests.update(_digest(file, notes).encode())
    return digests.hexdigest()[:16]


def _digest(file: Path, notes: Path) -> str:
    status = file.stat()
    if status.st_size < _QUICK_TO_READ:
        return sha256(file)
    note = notes / hashlib.sha256(bytes(file.resolve())).hexdigest()[:32]
    # Unlike the modification time, the change time can't be set back by a copy.
    stamp = f" {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}\n"
    # The stamp comes last, so a note that is half written doesn't count.
    with suppress(OSError):
        if (noted := note.read_text(errors="replace")).endswith(stamp):
            return noted.removesuffix(stamp)
    digest = sha256(file)
    # A full or read-only disk only loses the shortcut.
    with suppress(OSError):
        notes.mkdir(parents=True, exist_ok=True)
        note.write_text(digest + stamp)
    return digest
