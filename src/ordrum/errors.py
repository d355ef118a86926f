"""The one exception for mistakes that a user can fix."""

import errno
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

OUT_OF_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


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
