"""Saved pages on disk: a folder, a zip or tar archive, or one file."""

import tarfile
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from ordrum.errors import UserError
from ordrum.io.files import open_bytes, plain_suffix, reading

PAGE_SUFFIXES = (".html", ".htm", ".json")
TAR_SUFFIXES = (".tar", ".tgz")
LARGEST_PAGE = 8_000_000


def pages_in(folder: Path) -> list[Path]:
    """In the order of their names, from subfolders too."""
    files = sorted(folder.rglob("*"), key=str)
    return [file for file in files if _is_page(file.relative_to(folder)) and not file.is_dir()]


def read_pages(path: Path) -> Iterator[tuple[Path, str]]:
    """Each page's name and text. Nothing is unpacked to disk."""
    if path.suffix.lower() == ".zip" or plain_suffix(path) in TAR_SUFFIXES:
        members = _zip_members if path.suffix.lower() == ".zip" else _tar_members
        try:
            with reading(path):
                yield from members(path)
        # zipfile raises RuntimeError for a password, and for a method that it lacks.
        except (zipfile.BadZipFile, tarfile.TarError, RuntimeError) as error:
            raise UserError(f"{path}: the archive is damaged or unreadable ({error}).") from error
        return
    for file in pages_in(path) if path.is_dir() else [path]:
        with open_bytes(file) as stream:
            yield _page(file, stream)


def write_pages(stream: IO[bytes], pages: Iterable[tuple[str, bytes]]) -> None:
    """Write a zip archive without dates, so that the same pages give the same bytes."""
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in pages:
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


def _is_page(name: Path) -> bool:
    """wget names a page after its address: `f_saol.php?sok=hund`."""
    hidden = any(part.startswith(".") and part != ".." for part in name.parts)
    return not hidden and (plain_suffix(name) in PAGE_SUFFIXES or "f_saol.php" in name.name)


def _zip_members(path: Path) -> Iterator[tuple[Path, str]]:
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            if _is_page(Path(member.filename)) and not member.is_dir():
                with archive.open(member) as stream:
                    yield _page(Path(f"{path}/{member.filename}"), stream)


def _tar_members(path: Path) -> Iterator[tuple[Path, str]]:
    with tarfile.open(path) as archive:
        for member in archive:
            if member.isfile() and _is_page(Path(member.name)):
                stream = archive.extractfile(member)
                assert stream
                yield _page(Path(f"{path}/{member.name}"), stream)
        # tarfile takes a cut or damaged header for the end, where a whole archive has zeros.
        rest = archive.fileobj.read(LARGEST_PAGE) if archive.fileobj else b""
        if not rest or any(rest):
            raise tarfile.ReadError("it does not end as a tar archive does")


def _page(name: Path, stream: IO[bytes]) -> tuple[Path, str]:
    content = stream.read(LARGEST_PAGE + 1)
    if len(content) > LARGEST_PAGE:
        raise UserError(f"{name}: it is larger than {LARGEST_PAGE:,} bytes, so it is no SAOL page.")
    with reading(name):
        return name, content.decode("utf-8-sig")
