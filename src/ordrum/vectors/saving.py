"""Writing vectors in the format that a file's name asks for."""

import bz2
import gzip
import lzma
import re
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ordrum.errors import UserError
from ordrum.files import plain_suffix, replacing
from ordrum.vectors.fasttext_write import write_fasttext
from ordrum.vectors.npz import write_npz
from ordrum.vectors.write import write_binary, write_text_format

if TYPE_CHECKING:
    from ordrum.vectors.vectors import Vectors

_COMPRESSORS: dict[str, Any] = {
    # Without a name or a date, the same vectors give the same bytes.
    ".gz": lambda stream: gzip.GzipFile("", "wb", 6, stream, mtime=0),
    ".bz2": partial(bz2.BZ2File, mode="wb"),
    ".xz": partial(lzma.LZMAFile, mode="wb"),
}
_SEPARATOR = re.compile(r"[\0\t-\r ]")


def check_name(path: Path) -> None:
    """Refuse a name that chooses no format."""
    if path.suffix.lower() != ".npz" and plain_suffix(path) not in (".vec", ".txt", ".bin"):
        raise UserError(f"{path}: end the name in .vec, .txt, .bin or .npz, to choose a format.")
    if path.is_dir():
        raise UserError(f"{path}: this is a folder.")


def save_vectors(vectors: "Vectors", path: Path, threads: int) -> None:
    check_name(path)
    suffix = plain_suffix(path)
    if suffix != ".npz" and (word := next(filter(_SEPARATOR.search, vectors.words), None)):
        raise UserError(f"{path}: this format can't hold the space in {word!r}. Save an .npz.")
    with (
        replacing(path) as scratch,
        scratch.open("wb") as file,
        _COMPRESSORS.get(path.suffix.lower(), nullcontext)(file) as stream,
    ):
        if suffix == ".npz":
            write_npz(stream, vectors)
        elif suffix != ".bin":
            write_text_format(stream, vectors.words, vectors.matrix, threads)
        elif vectors.ngrams:
            write_fasttext(stream, vectors, vectors.ngrams)
        else:
            write_binary(stream, vectors.words, vectors.matrix)
