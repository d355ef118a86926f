"""Where downloads lie, and fetching them outside a study."""

import hashlib
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

from platformdirs import user_cache_path

from ordrum.errors import UserError
from ordrum.io.files import DECOMPRESSORS

if TYPE_CHECKING:
    from ordrum.io.downloads.sources import Checksum

VECTORS = "vectors"


def is_url(file: str) -> bool:
    return "://" in file


def place_of(url: str, kind: str) -> Path:
    """Choose the path among the downloads for a user's URL of vectors, or of a task's data."""
    # The query can choose the file, so it counts. It can hold a secret, so it isn't shown.
    digest = hashlib.sha256(url.encode()).hexdigest()[:16]
    path = PurePosixPath(unquote(urlsplit(url).path))
    if kind == VECTORS:
        # Windows allows none of these in a name, and would take a backslash for a folder.
        name = re.sub(r'[\\<>:"|?*]', "_", path.name) if sys.platform == "win32" else path.name
        return Path(kind, digest, name.strip(".") or kind)
    suffix = path.suffix.lower()
    return Path(kind, digest + suffix * (suffix in (*DECOMPRESSORS, ".zip")))


def user_downloads() -> Path:
    # Messages name this variable, which platformdirs ignores on Windows.
    if sys.platform == "win32" and (chosen := os.environ.get("XDG_CACHE_HOME")):
        return Path(chosen, "ordrum/downloads")
    try:
        return user_cache_path("ordrum") / "downloads"
    except RuntimeError:  # The user has no home folder.
        return Path(".cache/ordrum/downloads").resolve()


@contextmanager
def cache_errors_explained() -> Iterator[None]:
    """Add the remedy to an error from writing in the user's folder of downloads."""
    try:
        yield
    except (OSError, UserError) as error:
        cause = error if isinstance(error, OSError) else error.__cause__
        if isinstance(cause, OSError) and cause.filename:
            file, downloads = Path(cause.filename), user_downloads()
            if file.is_relative_to(downloads) or downloads.is_relative_to(file):
                raise UserError(
                    f"{file}: {cause.strerror}. To keep downloads elsewhere, set XDG_CACHE_HOME "
                    "to a folder that you can write in."
                ) from cause
        raise


def user_mirror() -> str | None:
    return os.environ.get("ORDRUM_MIRROR") or None


@cache_errors_explained()
def fetched_source(name: str) -> Path:
    """Return the path of a known source in the user's cache folder, and download it if needed."""
    from ordrum.io.downloads.download import fetch_source

    fetch_source(name, user_downloads() / name, user_mirror())
    return user_downloads() / name


@cache_errors_explained()
def fetched_file(file: str, kind: str, checksum: "Checksum | None" = None) -> Path:
    """Return a user's own path as it is, or download their URL and return that file."""
    if not is_url(file):
        return Path(file).expanduser()
    from ordrum.io.downloads.download import download

    target = user_downloads() / place_of(file, kind)
    download(file, target, checksum=checksum, mirror=user_mirror())
    return target
