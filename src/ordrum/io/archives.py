"""Reading the files in a zip or tar archive, without unpacking them to disk."""

import tarfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

from ordrum.errors import UserError
from ordrum.io.files import CHUNK_BYTES, open_bytes, plain_suffix

ARCHIVE_SUFFIXES = (".zip", ".tar")
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # Flags of a zip archive's entry.


class ArchiveEntry(NamedTuple):
    """A file in an archive: its name, its unpacked size, and a function that opens it."""

    name: str
    """The file's path in the archive, with `/` between folders and with no `.` or `..`."""
    size: int
    open: Callable[[], IO[bytes]]

    @property
    def file_name(self) -> str:
        return self.name.rpartition("/")[2]


@contextmanager
def open_archive(path: Path) -> Iterator[Iterable[ArchiveEntry]]:
    """Yield an archive's files in their stored order. Any damage becomes a UserError.

    A .zip gives a list. Any other file is read as a tar archive, in one pass, so each entry can
    be opened only until the next is asked for.
    """
    try:
        with open_bytes(path) as file:
            yield _zip_entries(path, file) if plain_suffix(path) == ".zip" else _tar_entries(file)
    except (zipfile.BadZipFile, tarfile.TarError) as error:
        raise UserError(
            f"{path}: the archive is damaged ({error}). Copy or fetch it again."
        ) from error


def _clean_name(name: str) -> str:
    return "/".join(part for part in name.replace("\\", "/").split("/") if part.strip("."))


def _zip_entries(path: Path, file: IO[bytes]) -> list[ArchiveEntry]:
    def unreadable(cause: object) -> UserError:
        return UserError(f"{path}: the archive {cause}. Unpack it, and give what it held.")

    def open_entry(info: zipfile.ZipInfo) -> IO[bytes]:
        if info.flag_bits & _ENCRYPTED:
            raise unreadable("is encrypted with a password")
        try:
            return archive.open(info)
        except RuntimeError as error:
            raise unreadable(f"is damaged, or packed in an unknown way ({error})") from error

    try:
        archive = zipfile.ZipFile(file)
    except NotImplementedError as error:
        raise zipfile.BadZipFile(error) from error
    return [
        ArchiveEntry(name, info.file_size, partial(open_entry, info))
        for info in archive.infolist()
        if (name := _clean_name(_zip_name(info))) and not info.filename.endswith(("/", "\\"))
    ]


def _zip_name(info: zipfile.ZipInfo) -> str:
    """Decode an entry's name. macOS writes UTF-8 without saying so."""
    try:
        return info.filename.encode("utf-8" if info.flag_bits & _UTF8_NAME else "cp437").decode()
    except UnicodeError:
        return info.filename


def _tar_entries(file: IO[bytes]) -> Iterator[ArchiveEntry]:
    with tarfile.open(fileobj=file, mode="r|", tarinfo=_StrictTarInfo) as archive:
        for info in archive:
            if info.isfile() and (name := _clean_name(info.name)):
                extract: Any = partial(archive.extractfile, info)
                yield ArchiveEntry(name, info.size, extract)
        # Reading on also checks a compressor's checksum, which comes last.
        if archive.fileobj and b"ustar" in archive.fileobj.read(CHUNK_BYTES):
            raise tarfile.ReadError("more files follow its end mark")


class _StrictTarInfo(tarfile.TarInfo):
    """A tar header that fails if it is damaged or missing, which tarfile takes for the end."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> "_StrictTarInfo":
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise tarfile.ReadError(error) from error
