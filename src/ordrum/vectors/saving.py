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
from ordrum.io.files import finish_saving, is_vector_file, plain_suffix
from ordrum.vectors.fasttext import write_fasttext
from ordrum.vectors.npz import write_npz
from ordrum.vectors.sidecars import replacing_vectors, write_edges, write_policy
from ordrum.vectors.word2vec import write_binary, write_text_format

if TYPE_CHECKING:
    from ordrum.vectors.vectors import Vectors

_COMPRESSORS: dict[str, Any] = {
    # Without a name or a date, the same vectors give the same bytes.
    ".gz": lambda stream: gzip.GzipFile("", "wb", 6, stream, mtime=0),
    ".bz2": partial(bz2.BZ2File, mode="wb"),
    ".xz": partial(lzma.LZMAFile, mode="wb"),
}
MAX_NAME_BYTES = 220
"""The longest name of a vector file. It leaves room for the sidecars' and scratch names."""
_UNWRITABLE = re.compile(r"[\0\t-\r ]|^$")


def check_name(path: Path) -> None:
    """Refuse an output path that chooses no format, can't be written, or holds a user's text."""
    if path.suffix.lower() != ".npz" and plain_suffix(path) not in (".vec", ".txt", ".bin"):
        raise UserError(f"{path}: end the name in .vec, .txt, .bin or .npz, to choose a format.")
    if len(os.fsencode(path.name)) > MAX_NAME_BYTES:
        raise UserError(f"{path}: give a name of at most {MAX_NAME_BYTES} bytes.")
    if path.is_dir():
        raise UserError(f"{path}: this is a folder.")
    if plain_suffix(path) == ".txt" and path.is_file() and not _is_replaceable(path):
        raise UserError(
            f"{path}: this file holds no vectors, and would be lost. Give another name."
        )
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise UserError(f"{path}: {folder} is no folder that you can write in.")


def _is_replaceable(path: Path) -> bool:
    return not path.stat().st_size or is_vector_file(path)


def finish_saving_vectors(path: Path) -> None:
    """Complete a save to `path` that was killed while its files were moved into place."""
    if 0 < len(os.fsencode(path.name)) <= MAX_NAME_BYTES:
        finish_saving(path)


def save_vectors(vectors: "Vectors", path: Path, threads: int) -> None:
    check_name(path)
    suffix = plain_suffix(path)
    word = next(filter(_UNWRITABLE.search, vectors.words), None)
    if suffix != ".npz" and word is not None:
        raise UserError(f"{path}: this format can't hold the word {word!r}. Save an .npz.")
    if not np.isfinite([vectors.matrix.min(initial=0), vectors.matrix.max(initial=0)]).all():
        raise UserError(f"{path}: the vectors have a value that is not finite.")
    with replacing_vectors(path) as scratch:
        _write(vectors, scratch, threads)
        if suffix != ".npz":
            write_policy(scratch, vectors.policy, scratch)
            write_edges(scratch, vars(vectors))


def _write(vectors: "Vectors", path: Path, threads: int) -> None:
    suffix = plain_suffix(path)
    with (
        path.open("wb") as file,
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
