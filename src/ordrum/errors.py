"""Mistakes that a user can fix, and suggestions of what was meant."""

import errno
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path
from unicodedata import normalize

OUT_OF_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

_MAX_LISTED = 25


class UserError(Exception):
    """A mistake in a setting, a file or a query. The message names it, and the cause."""


class UnknownWordError(UserError, KeyError):
    """A word has no vector. It is also a KeyError, since `vectors[word]` raises it."""

    __str__ = Exception.__str__


def cause_of(error: BaseException) -> str | None:
    """The message to show in place of a traceback, unless the error is a bug."""
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, MemoryError):
        return f"ordrum ran out of memory. {error}"
    if isinstance(error, OSError) and error.errno in OUT_OF_ROOM:
        if error.filename:
            return f"{error.filename}: {error.strerror}. Make room, and run again."
        return (
            f"{error.strerror}. Make room in the temporary folder, {tempfile.gettempdir()}, and "
            "where the output goes. Then run again."
        )
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return None


@contextmanager
def writing_temporary_files() -> Iterator[None]:
    """Name the temporary folder if the block runs out of room, since a write names no file."""
    try:
        yield
    except OSError as error:
        if error.errno not in OUT_OF_ROOM or error.filename not in (None, tempfile.gettempdir()):
            raise
        raise UserError(
            f"{tempfile.gettempdir()}: {error.strerror}. Make room in this temporary folder, or "
            "set TMPDIR to another."
        ) from error


def nearest(wrong: object, valid: Iterable[str]) -> str:
    """Suggest the nearest valid spelling in a sentence, or else list the valid ones."""
    spellings = {name.lower(): name for name in valid}
    if close := get_close_matches(str(wrong).lower(), spellings, n=1, cutoff=0.55):
        return f"Did you mean {spellings[close[0]]!r}?"
    if 0 < len(spellings) <= _MAX_LISTED:
        return f"Choose from {', '.join(sorted(spellings.values()))}."
    return ""


def nearest_path(wrong: Path) -> str:
    """Suggest a correction of the first part of a path that doesn't exist."""
    missing = next((part for part in [*reversed(wrong.parents), wrong] if not part.exists()), wrong)
    names = [path.name for path in missing.parent.glob("*")]
    if missing.name not in names and normalize("NFC", missing.name) in (
        normalize("NFC", name) for name in names
    ):
        return (
            f"On disk, the accents of {missing.name!r} are in another Unicode form, as after a "
            "copy to or from macOS. Paste the name from there, or rename it."
        )
    if close := get_close_matches(missing.name, names, n=1):
        fixed = missing.with_name(close[0]) / wrong.relative_to(missing)
        return f"Did you mean {str(fixed)!r}?" if fixed != wrong else ""
    return "" if wrong.is_absolute() else f"Paths start from {Path.cwd()}."
