"""Opening a vector file and telling its format, and the checks that all readers share."""

import os
import re
import struct
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal, NamedTuple

import numpy as np

from ordrum.errors import UserError
from ordrum.io.archives import ArchiveEntry, open_archive
from ordrum.io.files import DECOMPRESSORS, EDGES_SUFFIX, POLICY_SUFFIX, open_bytes, plain_suffix
from ordrum.vectors.matrix import Matrix

BATCH_ROWS = 2048
MAX_DIMENSIONS = 65_536
SIDECAR_SUFFIXES = EDGES_SUFFIX, POLICY_SUFFIX
BOM = b"\xef\xbb\xbf"
STORE_MAGIC = b"\x00ordrum\x01"
FASTTEXT_MAGIC = struct.pack("<i", 793712314)
FASTTEXT_HEADER = struct.Struct("<4xii24x4i12x2i12xq")
_SUPERVISED = 3
_HEAD_BYTES = 1 << 16
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_NOT_READ = {
    b"\x80": "a pickle, which can run code when it is loaded. In gensim, save the vectors with "
    "`save_word2vec_format`",
    b"\x93NUMPY": "a NumPy array, which has no words. Give the .vec file",
    b"PK\x03\x04": "a zip archive or an .npz. End its name in .zip or .npz",
    b"\x1f\x8b": "compressed with gzip. End its name in .gz",
    b"\xfd7zXZ": "compressed with xz. End its name in .xz",
    b"BZh91AY": "compressed with bzip2. End its name in .bz2",
    b"\xff\xfe": "UTF-16. Save it as UTF-8",
    b"\xfe\xff": "UTF-16. Save it as UTF-8",
    b"version https://git-lfs": "a Git LFS pointer. Fetch the file itself with `git lfs pull`",
}

VectorFormat = Literal["text", "word2vec", "fasttext", "store", "npz"]


class FastTextHeader(NamedTuple):
    """The settings and sizes at the start of a fastText .bin file."""

    version: int
    dim: int
    model: int
    buckets: int
    shortest: int
    longest: int
    entries: int
    words: int
    pruned: int

    @property
    def has_subwords(self) -> bool:
        # fastText itself ignores the n-gram lengths of a classifier of version 11.
        is_old_classifier = self.version == 11 and self.model == _SUPERVISED
        return self.buckets > 0 and self.longest > 0 and not is_old_classifier


@dataclass(frozen=True)
class Rows:
    """A batch of rows from a vector file, whose words are not yet decoded."""

    words: list[bytes]
    matrix: Matrix
    unit: str
    """The text that stands before a row's number in an error message, such as `a.vec, line`."""
    numbers: Sequence[int]

    def checked_words(self, skip_undecodable: bool = False) -> list[str | None]:
        """Check that all values are finite, and decode the words to NFC. A skipped word is None."""
        finite = np.isfinite(self.matrix).all(axis=1)
        if not finite.all():
            raise self._fault(int(finite.argmin()), "has a value that is not finite")
        words: list[str | None] = []
        for place, word in enumerate(self.words):
            try:
                words.append(unicodedata.normalize("NFC", word.decode()))
            except UnicodeDecodeError as error:
                if not skip_undecodable:
                    raise UserError(
                        f"{self.unit} {self.numbers[place]}: the word {word[:120]!r} is not UTF-8. "
                        "Save the file as UTF-8, or set `skip_undecodable: true` to leave such "
                        "words out."
                    ) from error
                words.append(None)
        return words

    def _fault(self, place: int, cause: str) -> UserError:
        return UserError(f"{self.unit} {self.numbers[place]}: {shown(self.words[place])} {cause}.")


def shown(text: bytes) -> str:
    return repr(text[:60].decode(errors="replace"))


def check_dimensions(place: str, dim: int) -> None:
    if not 0 < dim <= MAX_DIMENSIONS:
        raise UserError(f"{place}: {dim:,} dimensions; ordrum reads 1 to {MAX_DIMENSIONS:,}.")


@contextmanager
def open_vectors(path: Path) -> Iterator[IO[bytes]]:
    """Open a plain or compressed file, a zip archive of one file, or `archive.zip/member`."""
    if (archive := _archive(path)) is None:
        with open_bytes(path) as stream:
            yield stream
        return
    with open_archive(archive) as entries, _chosen(entries, archive, path).open() as stream:
        yield stream


def find_sidecar(path: Path, suffix: str) -> Path | None:
    """Find the file named as the vectors plus `suffix`, in their zip archive or beside them."""
    if archive := _archive(path):
        with open_archive(archive) as entries:
            name = _chosen(entries, archive, path).name + suffix
            if any(entry.name == name for entry in entries):
                return archive / name
    # The vectors may have been compressed or unpacked since.
    plain = path.with_suffix("") if path.suffix.lower() in DECOMPRESSORS else path
    former = [name for end in ("", *DECOMPRESSORS) if not os.path.exists(name := f"{plain}{end}")]  # noqa: PTH110
    names = (f"{name}{suffix}" for name in (path, *former))
    # Unlike Path's method, this takes a name that the suffix has made too long.
    return next(map(Path, filter(os.path.isfile, names)), None)


def _archive(path: Path) -> Path | None:
    """Find the zip archive that a path names or leads into, if there is one."""
    parts = (path, *path.parents)
    return next((part for part in parts if part.suffix.lower() == ".zip" and part.is_file()), None)


def _chosen(entries: Iterable[ArchiveEntry], archive: Path, path: Path) -> ArchiveEntry:
    """Pick the entry that `path` names, or the only one if `path` is the archive itself."""
    # macOS adds a hidden twin of each file.
    members = {entry.name: entry for entry in entries if not entry.file_name.startswith(".")}
    choices = [name for name in members if not name.endswith(SIDECAR_SUFFIXES)]
    is_only = len(choices) == 1 and path == archive
    name = choices[0] if is_only else path.relative_to(archive).as_posix()
    if name not in members:
        raise UserError(
            f"{archive}: choose one of its files: {', '.join(choices) or 'it has none'}. Set "
            f"`member`, or on the command line give {archive / 'FILE'}."
        )
    return members[name]


def format_of(path: Path) -> VectorFormat:
    """Tell a vector file's format by its content, since `.bin` can be word2vec's or fastText's."""
    head = _head(path)
    if head.startswith(STORE_MAGIC):
        return "store"
    if head.startswith(FASTTEXT_MAGIC):
        return "fasttext"
    if head.startswith(b"PK") and path.suffix.lower() == ".npz":
        return "npz"
    for start, cause in _NOT_READ.items():
        if head.startswith(start):
            raise UserError(f"{path}: the file is {cause}.")
    if head[257:263] in (b"ustar\0", b"ustar "):
        raise UserError(f"{path}: the file is a tar archive. Unpack it, and give the vector file.")
    line, _, rest = head.partition(b"\n")
    if shape := word2vec_header(line):
        numbers = rest.lstrip().partition(b"\n")[0].split()[-shape[1] :]
        is_text = len(numbers) == shape[1] and all(map(is_number, numbers))
        looks_binary = _CONTROL.search(rest) or plain_suffix(path) == ".bin"
        return "word2vec" if looks_binary and not is_text else "text"
    if b"\0" in line:
        raise UserError(
            f"{path}: the file is binary, and neither word2vec's format nor fastText's "
            "(version 11 or 12)."
        )
    return "text"


def word2vec_header(line: bytes) -> tuple[int, int] | None:
    """Parse a word2vec header into the numbers of words and dimensions. Other lines give None."""
    match line.removeprefix(BOM).split():
        case [count, dim] if count.isdigit() and dim.isdigit() and int(dim) > 0:
            return int(count), int(dim)
    return None


def is_number(text: bytes) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return b"_" not in text


def fasttext_header(path: Path) -> FastTextHeader | None:
    head = _head(path)
    if not head.startswith(FASTTEXT_MAGIC):
        return None
    if len(head) < FASTTEXT_HEADER.size:
        raise truncated(path)
    return FastTextHeader(*FASTTEXT_HEADER.unpack_from(head))


def truncated(path: Path) -> UserError:
    return UserError(f"{path}: the file is truncated. Copy or fetch it again.")


def _head(path: Path) -> bytes:
    with open_vectors(path) as stream:
        return stream.read(_HEAD_BYTES)
