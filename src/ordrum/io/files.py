"""Reading files with clear errors, and writing them whole or not at all."""

import bz2
import codecs
import glob
import hashlib
import io
import json
import lzma
import os
import re
import shutil
import sys
import uuid
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any

from isal import igzip, isal_zlib

from ordrum.errors import OUT_OF_ROOM, UserError
from ordrum.system import LOCKS_OPEN_FILES

EDGES_SUFFIX = ".edges.tsv"
"""The suffix of the file beside vectors that has their edges."""
POLICY_SUFFIX = ".policy.json"
"""The suffix of the file beside vectors that has their text policy."""
VECTOR_SUFFIXES = (".vec", ".bin", ".npz")
_OUTDATED = ".outdated"
_LONGEST_STEM = 200
_DEVICE_NAME = re.compile(r"con|prn|aux|nul|(?:com|lpt)\d")  # No file on Windows can have one.
_IsalError: Any = isal_zlib.error  # Its stub calls it an instance.
LONGEST_LINE = 1_000_000
CHUNK_BYTES = 1 << 20
_NO_TEXT = (".zip", ".tar", ".7z", ".zst", ".pdf", ".docx", ".xlsx", ".ods", ".parquet")
_VECTOR_MAGIC = {".npz": b"PK\3\4", ".bin": b"\xba\x16\x4f\x2f"}  # The second is fastText's.
_PACKED_TAR = {".tgz": ".gz", ".tbz2": ".bz2", ".txz": ".xz"}

codecs.register_error("ordrum.nul", lambda error: ("\0", error.end))

Decompressor = Callable[[], bz2.BZ2Decompressor | lzma.LZMADecompressor]


def decompress(
    chunks: Iterable[bytes], kind: Decompressor = bz2.BZ2Decompressor
) -> Iterator[bytes]:
    """Decompress a series of bz2 or xz streams, in bounded pieces.

    `bz2.open` and `lzma.open` take a damaged stream after the first for the end of the file.
    """
    decompressor = kind()
    for chunk in chunks:
        while chunk or not (decompressor.needs_input or decompressor.eof):
            if decompressor.eof:
                decompressor = kind()
            yield decompressor.decompress(chunk, CHUNK_BYTES)
            chunk = decompressor.unused_data
    if not decompressor.eof:
        raise EOFError


def _open_streams(kind: Decompressor, file: IO[bytes]) -> IO[bytes]:
    return io.BufferedReader(_Decompressed(file, kind))


class _Decompressed(io.RawIOBase):
    def __init__(self, file: IO[bytes], kind: Decompressor) -> None:
        self._pieces = filter(None, decompress(iter(partial(file.read, CHUNK_BYTES), b""), kind))
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._pieces, b""))
        count = min(len(buffer), len(self._rest))
        buffer[:count], self._rest = self._rest[:count], self._rest[count:]
        return count


DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": igzip.open,  # Over three times as fast as gzip.
    ".bz2": partial(_open_streams, bz2.BZ2Decompressor),
    ".xz": partial(_open_streams, lzma.LZMADecompressor),
}


def plain_suffix(path: Path) -> str:
    """Return a file's suffix under any compression: `.xml` for `dump.XML.bz2`."""
    suffix = path.suffix.lower()
    if suffix in DECOMPRESSORS:
        return Path(path.stem).suffix.lower()
    return ".tar" if suffix in _PACKED_TAR else suffix


def _not_text(path: Path, encoding: str, advice: str = "") -> UserError:
    if (suffix := plain_suffix(path)) in _NO_TEXT:
        return UserError(
            f"{path}: a {suffix} file is no text. Unpack it or export it, as UTF-8 text that is "
            f"plain or compressed ({', '.join(DECOMPRESSORS)})."
        )
    line = _first_bad_line(path, encoding)
    return UserError(
        f"{path}: the text is not {encoding.upper()}{f' on line {line:,}' if line else ''}. "
        f"Save it as UTF-8{advice}."
    )


def _first_bad_line(path: Path, encoding: str) -> int | None:
    """Find the first line with a NUL or an undecodable byte. Counting lines earlier costs time."""
    line = 1
    with suppress(UserError), open_bytes(path) as stream, suppress(UnicodeError):
        text = io.TextIOWrapper(stream, encoding, "ordrum.nul")
        while block := text.read(LONGEST_LINE):
            before, found, _ = block.partition("\0")
            line += before.count("\n")
            if found:
                return line
    return None


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn what can go wrong while `path` is read into an error that names it."""
    try:
        yield
    except UnicodeDecodeError as error:
        raise _not_text(path, "utf-8") from error
    except EOFError as error:
        raise UserError(f"{path}: the archive is truncated. Copy or fetch it again.") from error
    except (zlib.error, _IsalError, lzma.LZMAError, OSError) as error:
        # The decompressors raise OSError without a number. A real one, such as a full disk,
        # need not be about this file.
        if getattr(error, "errno", None) is None:
            raise UserError(f"{path}: the archive is damaged ({error}).") from error
        raise


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """Open a file, plain or compressed as its suffix says."""
    suffix = path.suffix.lower()
    decompressed = DECOMPRESSORS.get(_PACKED_TAR.get(suffix, suffix), nullcontext)
    try:
        file = path.open("rb")
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}.") from error
    with reading(path), file, decompressed(file) as stream:
        yield stream


@contextmanager
def open_text(
    path: Path, newline: str | None = None, encoding: str = "utf-8", advice: str = ""
) -> Iterator[IO[str]]:
    """Open text, plain or compressed, with or without a BOM.

    A reader that meets a NUL raises UnicodeError, and so gets the message that names the line.
    """
    is_utf8 = codecs.lookup(encoding).name == "utf-8"
    with open_bytes(path) as stream:
        try:
            yield io.TextIOWrapper(stream, "utf-8-sig" if is_utf8 else encoding, newline=newline)
        except UnicodeError as error:
            raise _not_text(path, encoding, advice) from error


def refuse_utf8_as(encoding: str, start: bytes, path: Path, advice: str) -> None:
    """Refuse to read UTF-8 text in an 8-bit encoding, which would garble it without an error."""
    with suppress(UnicodeError):
        is_utf8 = not codecs.getincrementaldecoder("utf-8")().decode(start).isascii()
        if is_utf8 and not codecs.lookup(encoding).name.startswith("utf"):
            raise UserError(f"{path}: this is UTF-8, and would be read as {encoding}. {advice}")


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Yield each line with its number. Length is limited, so a file of another kind fails early."""
    with open_text(path) as stream:
        for number, line in enumerate(iter(partial(stream.readline, LONGEST_LINE + 1), ""), 1):
            if len(line.removesuffix("\n")) > LONGEST_LINE:
                raise UserError(
                    f"{path}, line {number}: it is longer than the limit of {LONGEST_LINE:,} "
                    "characters. Put each row on a line of its own."
                )
            yield number, line


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` only if the block ends well.

    It clears away what killed writers of `path` left. One that is still alive then fails, where
    with a fixed name it would rename this writer's unfinished file into place.
    """
    if path.is_dir():
        raise UserError(f"{path}: this is a folder. Give the name of a file.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError) as error:
        raise UserError(f"{path.parent}: a file is in the way of this folder.") from error
    for stray in path.parent.glob(f".{glob.escape(path.name)}.{'[0-9a-f]' * 8}.part"):
        _remove(stray)
    scratch = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.part")
    try:
        yield scratch
        _move(scratch, path)
    except OSError as error:
        # A write to a full disk names no file.
        if error.errno in OUT_OF_ROOM and not error.filename:
            error.filename = str(path)
        raise
    finally:
        _remove(scratch)


def _move(new: Path, path: Path) -> None:
    """Put a finished file in its place, or name the file that can't be replaced."""
    try:
        new.replace(path)
    except PermissionError as error:
        if not LOCKS_OPEN_FILES:
            raise
        raise UserError(
            f"{path}: it can't be replaced. Close any program that has it open, and try again."
        ) from error


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def replacing_together(main: Path, outdated: Iterable[str] = ()) -> Iterator[Path]:
    """Yield an empty folder, whose files replace those beside `main` all together or not at all.

    One rename commits them. If the process is killed while they are then moved into place,
    `finish_saving` moves the rest, so a reader calls that first. Other files are left alone.

    Args:
        main: The file that the others belong to, such as a record.
        outdated: Files of an earlier save, relative to `main`'s folder. Those that are not
            written again are removed.
    """
    finish_saving(main)
    try:
        with replacing(_committed(main)) as scratch:
            scratch.mkdir()
            yield scratch
            written = _files_under(scratch)
            for name in written:
                if (main.parent / name).is_dir():
                    raise UserError(f"{main.parent / name}: a folder is in the way of this file.")
                if (folder := (main.parent / name).parent).is_file():
                    raise UserError(f"{folder}: a file is in the way of this folder.")
            write_text(scratch / _OUTDATED, json.dumps(sorted(set(outdated) - set(written))))
    except OSError as error:
        if error.errno in OUT_OF_ROOM:
            # A record stands for its folder.
            error.filename = str(main.parent if main.suffix == ".json" else main)
        raise
    try:
        finish_saving(main)
    except KeyboardInterrupt:
        finish_saving(main)
        raise


def finish_saving(main: Path) -> None:
    """Move into place the files that `replacing_together` has committed, if any still wait."""
    committed, folder = _committed(main), main.parent
    if not committed.is_dir():
        return
    # Another reader may be doing the same.
    with suppress(FileNotFoundError):
        for name in json.loads((committed / _OUTDATED).read_text(encoding="utf-8")):
            _remove_outdated(folder, folder / name)
        (committed / _OUTDATED).unlink()
    for name in _files_under(committed):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileNotFoundError):
            _move(committed / name, folder / name)
    _remove(committed)


def _remove_outdated(folder: Path, file: Path) -> None:
    # The name comes from a file, which may come from someone else.
    if file.parent.resolve().is_relative_to(folder.resolve()):
        file.unlink(missing_ok=True)
        if file.parent != folder:
            with suppress(OSError):
                file.parent.rmdir()


def _committed(main: Path) -> Path:
    return main.with_name(f".{main.name}.new")


def _files_under(folder: Path) -> list[str]:
    return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file())


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")


def write_json(path: Path, content: dict[str, Any], version: int = 1) -> None:
    """Write a record, with the version of its format."""
    record = {"format": version, **content}
    write_text(path, json.dumps(record, ensure_ascii=False, indent=1, allow_nan=False) + "\n")


def read_json(path: Path, version: int = 1) -> dict[str, Any]:
    """Read what `write_json` wrote, unless it has a format that this release doesn't know."""
    with open_text(path) as stream:
        try:
            record: dict[str, Any] = json.load(stream)
        except json.JSONDecodeError as error:
            raise UserError(f"{path}: the file is damaged ({error}). Delete it.") from error
    found = record.pop("format", None) if isinstance(record, dict) else None
    if found != version:
        raise UserError(
            f"{path}: it has format {found}, and this ordrum reads format {version}. "
            "Delete it, and run again."
        )
    return record


def is_vector_file(path: Path) -> bool:
    """Whether the file has vectors, by its name or, for a .txt, by its start."""
    suffix = plain_suffix(path)
    return suffix in VECTOR_SUFFIXES or (suffix == ".txt" and starts_as_vectors(path))


def starts_as_vectors(path: Path) -> bool:
    """Whether a file starts as the vectors do that ordrum saves under such a name."""
    with suppress(UserError, ValueError), open_bytes(path) as stream:
        first = stream.readline(100)
        if not (header := re.fullmatch(rb"\d+ (\d+)\s*", first)):
            return first.startswith(_VECTOR_MAGIC.get(plain_suffix(path), ()))
        if plain_suffix(path) == ".bin":
            return True
        numbers = list(map(float, stream.readline(4 << 20).split()[1:]))
        return len(numbers) == int(header[1]) > 0
    return False


def edges_beside(vectors: Path) -> Path:
    return vectors.with_name(vectors.name + EDGES_SUFFIX)


def new_stem(name: str, taken: set[str]) -> str:
    """Turn a name into a file stem that is safe in paths and LaTeX, and add it to `taken`.

    It differs from those taken, also where letter case is ignored.
    """
    safe = re.sub(r"[\W_]+", "-", name.lower()).strip("-")
    stem = base = safe.encode()[:_LONGEST_STEM].decode(errors="ignore") or "unnamed"
    number = 1
    while stem in taken or (sys.platform == "win32" and _DEVICE_NAME.fullmatch(stem)):
        number += 1
        stem = f"{base}-{number}"
    taken.add(stem)
    return stem


def as_path(value: object) -> Path:
    """Convert a caller's argument to a Path with `~` expanded, or raise a UserError."""
    if not isinstance(value, str | os.PathLike):
        raise UserError(f"Give a path, not {type(value).__name__}.")
    return Path(value).expanduser()


def check_format(record: Path, version: int = 1) -> None:
    """Refuse a table or array whose record has another format. One made by hand has no record."""
    if record.exists():
        read_json(record, version)


def sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
