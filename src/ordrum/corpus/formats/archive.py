"""The files in a zip or tar archive, each unpacked only while it is read."""

import io
import lzma
import re
import shutil
import sys
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO, Any

from ordrum.corpus.formats import outputs
from ordrum.corpus.formats.format import check_unpacked_size
from ordrum.errors import OUT_OF_ROOM, UserError
from ordrum.io.archives import CHUNK_BYTES
from ordrum.io.files import is_vector_file, open_bytes, plain_suffix, reading
from ordrum.io.patterns import Copies, content_digest, is_system_file

# Before Python 3.12, Path itself can't be subclassed.
if sys.platform == "win32":
    from pathlib import WindowsPath as NativePath
else:
    from pathlib import PosixPath as NativePath

SUFFIXES = (".zip", ".tar")
_SUFFIX = re.compile(r"(?<=[^.])\.(?:zip|tgz|tbz2|txz|tar(?:\.(?:gz|bz2|xz))?)$", re.IGNORECASE)
_UTF8_NAME = 0x800


class Member(NativePath):
    """A path such as `texts.zip/1990/a.txt`, which opens a scratch copy of that file.

    The system deletes the copy when it is closed, so not even a kill leaves it behind.
    """

    scratch: IO[bytes]

    def open(self, mode: str = "r", buffering: int = -1, *text: Any, **keys: Any) -> Any:
        stream = io.BufferedReader(_Cursor(self.scratch))
        return stream if "b" in mode else io.TextIOWrapper(stream, *text, **keys)

    def __fspath__(self) -> str:
        if sys.platform == "win32":
            # This serves `stat`. To read the copy, use `open` above.
            return self.scratch.name
        # On macOS, whoever opens this path goes on from the scratch file's position.
        self.scratch.seek(0)
        return f"/dev/fd/{self.scratch.fileno()}"


class _Cursor(io.RawIOBase):
    """Reads a shared file from a position of its own."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._position = file, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._file.seek(self._position)
        self._position = self._file.seek(offset, whence)
        return self._position

    def readinto(self, buffer: Any) -> int:
        self._file.seek(self._position)
        count: int = self._file.readinto(buffer)  # type: ignore[attr-defined]
        self._position += count
        return count


def members(path: Path) -> Iterator[Member]:
    """Yield an archive's texts, without copies. Each can be read until the next is asked for."""
    survey, skipped = _Survey(path), list[Path]()
    copies = Copies(lambda member: survey.digests[member])
    for member in _texts(survey, skipped):
        if plain_suffix(member) in SUFFIXES:
            raise UserError(f"{member}: this is an archive in an archive. Unpack {path}.")
        copies.add(member, member.parent)
        if member not in copies.originals:
            yield member
    outputs.tell_skipped(skipped)
    copies.tell()


def member_digests(path: Path) -> dict[Path, str]:
    """Compute the `content_digest` of each text in an archive."""
    return _Survey(path).digests


def unpacked_path(path: Path) -> Path | None:
    """The file or folder that an archive usually unpacks to. Any other file gives None."""
    return path.with_name(_SUFFIX.sub("", path.name)) if _SUFFIX.search(path.name) else None


class _Survey:
    """What only a further pass over an archive tells. Most archives need none."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._outputs = outputs.Outputs(
            lambda file: file in self._listing, lambda record: self._listing.get(record, [])
        )

    def is_output(self, member: Member) -> bool:
        names = (*outputs.CORPUS_FILES, *outputs.CONTRAST_RECORDS)
        if member.name in names or member.suffix in (".tsv", ".svg", ".pdf"):
            return self._outputs.has_by_place(member)
        return outputs.has_vector_name(member)

    @cached_property
    def digests(self) -> dict[Path, str]:
        return {member: content_digest(member) for member in _texts(self, [])}

    @cached_property
    def _listing(self) -> dict[Path, list[str]]:
        """Every member, and for a contrast's record the files that it lists."""
        listing: dict[Path, list[str]] = {}
        with _entries(self.path) as entries:
            for member, stream in entries:
                listing[member] = []
                if member.name == outputs.CONTRAST_RECORD:
                    with _unpacked(member, stream), member.open("rb") as record:
                        listing[member] = outputs.contrast_files(record)
        return listing


def _texts(survey: _Survey, skipped: list[Path]) -> Iterator[Member]:
    """Yield the members unpacked, but add ordrum's own files to `skipped`."""
    with _entries(survey.path) as entries:
        for member, stream in entries:
            if not survey.is_output(member):
                with _unpacked(member, stream):
                    if not is_vector_file(member):
                        yield member
                        continue
            skipped.append(member)


@contextmanager
def _entries(path: Path) -> Iterator[Iterator[tuple[Member, IO[bytes]]]]:
    entries = _zip_entries(path) if plain_suffix(path) == ".zip" else _tar_entries(path)
    try:
        with reading(path):
            yield ((Member(path, *_parts(name)), stream) for name, stream in entries)
    except (
        zipfile.BadZipFile,
        tarfile.TarError,
        RuntimeError,
        zlib.error,
        lzma.LZMAError,
    ) as error:
        raise UserError(f"{path}: the archive is damaged or has a password ({error}).") from error


@contextmanager
def _unpacked(member: Member, stream: IO[bytes]) -> Iterator[None]:
    try:
        with tempfile.TemporaryFile(prefix="ordrum-") as member.scratch:
            shutil.copyfileobj(stream, member.scratch, CHUNK_BYTES)
            member.scratch.flush()
            yield
    except OSError as error:
        if error.errno in OUT_OF_ROOM:
            error.filename = tempfile.gettempdir()
        raise


def _parts(name: str) -> list[str]:
    return [part for part in PurePosixPath(name.replace("\\", "/")).parts if part.strip("./")]


def _is_wanted(name: str) -> bool:
    parts = _parts(name)
    return bool(parts) and not any(map(is_system_file, parts))


def _zip_entries(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    """By name, as a folder is read."""
    with open_bytes(path) as file, zipfile.ZipFile(file) as archive:
        entries = [e for e in archive.infolist() if not e.is_dir() and _is_wanted(e.filename)]
        check_unpacked_size(path, sum(entry.file_size for entry in entries))
        for entry in sorted(entries, key=_zip_name):
            with archive.open(entry) as stream:
                yield _zip_name(entry), stream


def _zip_name(entry: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 without saying so."""
    try:
        return entry.filename.encode("utf-8" if entry.flag_bits & _UTF8_NAME else "cp437").decode()
    except UnicodeError:
        return entry.filename


def _tar_entries(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    """As they are stored, since a compressed archive can only be read from its start."""
    with (
        open_bytes(path) as file,
        tarfile.open(fileobj=file, mode="r|", tarinfo=_Header) as archive,
    ):
        size = 0
        for entry in archive:
            check_unpacked_size(path, size := size + entry.size)
            if entry.isfile() and _is_wanted(entry.name) and (stream := archive.extractfile(entry)):
                yield entry.name, stream
        # A compressor's checksum comes last.
        file.read(CHUNK_BYTES)


class _Header(tarfile.TarInfo):
    """tarfile takes a damaged or missing header for the end of the archive."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> "_Header":
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise tarfile.ReadError(error) from error
