"""The one exception for mistakes that a user can fix."""

import errno
from pathlib import Path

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
        return f"{error.filename or Path.cwd()}: {error.strerror}. Make room, and run again."
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return None
