"""Writing vectors in the format that a file's name asks for."""

import bz2
import gzip
import lzma
import os
import re
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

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
_UNWRITABLE = re.compile(r"[\0\t-\r ]|^$")


def check_name(path: Path) -> None:
    """Refuse a name that chooses no format, or can't be written."""
    if path.suffix.lower() != ".npz" and plain_suffix(path) not in (".vec", ".txt", ".bin"):
        raise UserError(f"{path}: end the name in .vec, .txt, .bin or .npz, to choose a format.")
    if path.is_dir():
        raise UserError(f"{path}: this is a folder.")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise UserError(f"{path}: {folder} is no folder that you can write in.")


def save_vectors(vectors: "Vectors", path: Path, threads: int) -> None:
    check_name(path)
    suffix = plain_suffix(path)
    word = next(filter(_UNWRITABLE.search, vectors.words), None)
    if suffix != ".npz" and word is not None:
        raise UserError(f"{path}: this format can't hold the word {word!r}. Save an .npz.")
    if not np.isfinite([vectors.matrix.min(initial=0), vectors.matrix.max(initial=0)]).all():
        raise UserError(f"{path}: the vectors have a value that is not finite.")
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
