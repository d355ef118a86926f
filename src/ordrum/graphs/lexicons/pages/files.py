"""Reading and writing saved SAOL pages: a folder, a zip or tar archive, or one file."""

import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from ordrum.errors import UserError
from ordrum.io.archives import ARCHIVE_SUFFIXES, open_archive
from ordrum.io.files import open_bytes, plain_suffix, reading

PAGE_SUFFIXES = (".html", ".htm", ".json")
LARGEST_PAGE = 8_000_000


def pages_in(folder: Path) -> list[Path]:
    """List the saved pages in a folder and its subfolders, sorted by name."""
    files = sorted(folder.rglob("*"), key=Path.as_posix)
    return [file for file in files if _is_page(file.relative_to(folder)) and not file.is_dir()]


def read_pages(path: Path) -> Iterator[tuple[Path, str]]:
    """Yield the name and text of each page in a folder, an archive or a single file."""
    if plain_suffix(path) in ARCHIVE_SUFFIXES:
        with open_archive(path) as entries:
            for entry in entries:
                if _is_page(Path(entry.name)):
                    with entry.open() as stream:
                        yield _page(path / entry.name, stream)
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
    """Tell by its name whether a file is a page, which wget may call `f_saol.php?sok=hund`."""
    hidden = any(part.startswith(".") and part != ".." for part in name.parts)
    return not hidden and (plain_suffix(name) in PAGE_SUFFIXES or "f_saol.php" in name.name)


def _page(name: Path, stream: IO[bytes]) -> tuple[Path, str]:
    content = stream.read(LARGEST_PAGE + 1)
    if len(content) > LARGEST_PAGE:
        raise UserError(f"{name}: it is larger than {LARGEST_PAGE:,} bytes, so it is no SAOL page.")
    with reading(name):
        return name, content.decode("utf-8-sig")
