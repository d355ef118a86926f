"""ordrum's own files of vectors: the .npz, and the store that a study's tasks map into memory.

A store has a header, the words' rows, the rows of any n-gram buckets, the edges that shaped the
vectors, a line with the words as JSON, and one with the lexicons that the edges came from.
"""

import json
import struct
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import numpy as np

from ordrum.errors import UserError
from ordrum.io.files import replacing
from ordrum.text.policy import TextPolicy
from ordrum.vectors.formats import STORE_MAGIC
from ordrum.vectors.matrix import Matrix, map_matrix
from ordrum.vectors.ngrams import Ngrams, PooledNgrams

if TYPE_CHECKING:
    from ordrum.vectors.vectors import Vectors

FORMAT, POOLED_FORMAT = 1, 2
"""The versions of an .npz. The second has n-grams without a table, and is used only for them."""
_HEADER = struct.Struct("<8s6q8x")
_ROWS_PER_CHUNK = 1 << 14


def write_npz(stream: IO[bytes], vectors: "Vectors") -> None:
    """Write vectors as an .npz. Training times are left out, so a rerun gives the same bytes."""
    ngrams, is_pooled = vectors.ngrams, isinstance(vectors.ngrams, PooledNgrams)
    about = {
        "format": POOLED_FORMAT if is_pooled else FORMAT,
        "words": vectors.words,
        "policy": vectors.policy.as_record(),
        "settings": vectors.record.get("settings"),
        "ngrams": ngrams and [*ngrams.lengths, ngrams.buckets],
        "lexicons": sorted(vectors.lexicons),
    }
    arrays: dict[str, Any] = {"word": vectors.matrix, **vectors.sides}
    arrays |= {
        "exported": None if arrays["word"] is vectors.matrix else vectors.matrix,
        "counts": vectors.counts,
        "edges": vectors.edges,
        "about": np.frombuffer(json.dumps(about).encode(), np.uint8),
    }
    if ngrams and not is_pooled:
        arrays |= {"ngrams": ngrams.rows, "buckets": ngrams.used, "transform": ngrams.transform}
    np.savez(stream, allow_pickle=False, **{k: a for k, a in arrays.items() if a is not None})


def read_npz(path: Path, with_sides: bool = True) -> dict[str, Any]:
    """Read an .npz into the keyword arguments of `Vectors`."""
    with _opened(path) as (saved, about):
        names = ("word", "context") if with_sides else ()
        sides = {name: saved[name] for name in names if name in saved}
        shown = "exported" if "exported" in saved else "word"
        fields = {
            "words": about["words"],
            "matrix": sides[shown] if shown in sides else saved[shown],
            "policy": TextPolicy(**about["policy"]),
            "counts": saved.get("counts"),
            "record": {"settings": about["settings"]} if about["settings"] else {},
            "sides": sides,
            "edges": saved["edges"],
            "lexicons": frozenset(about.get("lexicons", ())),
        }
        if about["ngrams"]:
            shortest, longest, buckets = about["ngrams"]
            if about["format"] == POOLED_FORMAT:
                pooled = fields["matrix"], None, None, fields["words"]
                fields["ngrams"] = PooledNgrams((shortest, longest), buckets, *pooled)
            else:
                tables = saved["ngrams"], saved.get("buckets"), saved.get("transform")
                fields["ngrams"] = Ngrams((shortest, longest), buckets, *tables)
        return fields


def read_npz_policy(path: Path) -> TextPolicy:
    """Read the text policy of an .npz, without loading its matrices."""
    with _opened(path) as (_, about):
        return TextPolicy(**about["policy"])


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Any, dict[str, Any]]]:
    """Open an .npz, and yield its arrays, which are read on demand, and its JSON metadata."""
    try:
        with path.open("rb") as stream, np.load(stream) as saved:
            if "about" not in saved:
                raise UserError(f"{path}: this .npz has no words. Give the .vec file.")
            about = json.loads(saved["about"].tobytes())
            if about["format"] not in (FORMAT, POOLED_FORMAT):
                raise UserError(f"{path}: it has format {about['format']}. Upgrade ordrum.")
            yield saved, about
    except (zipfile.BadZipFile, EOFError, ValueError, KeyError) as error:
        raise UserError(f"{path}: the file is damaged, or no .npz ({error}).") from error


def write_store(
    path: Path,
    batches: Iterable[tuple[list[str], Matrix]],
    ngrams: Ngrams | None = None,
    edges_of: Callable[[list[str]], Mapping[str, Any]] = lambda _: {},
) -> tuple[int, int]:
    """Write vectors as a store, and return the number of words and of dimensions.

    `edges_of` takes the words, and gives any `edges` and `lexicons`.
    """
    words: list[str] = []
    dim, (buckets, lengths) = 0, (ngrams.buckets, ngrams.lengths) if ngrams else (0, (0, 0))
    with replacing(path) as scratch, scratch.open("wb") as stream:
        stream.seek(_HEADER.size)
        for some, matrix in batches:
            stream.write(matrix.astype("<f4", copy=False).tobytes())
            words += some
            dim = matrix.shape[1]
        for start in range(0, buckets, _ROWS_PER_CHUNK):
            assert ngrams
            stream.write(ngrams.block(start, start + _ROWS_PER_CHUNK).tobytes())
        shaped = edges_of(words)
        edges = np.asarray(shaped.get("edges", ()), "<i8")
        stream.write(edges.tobytes())
        for names in (words, sorted(shaped.get("lexicons", ()))):
            stream.write(json.dumps(names, ensure_ascii=False).encode() + b"\n")
        stream.seek(0)
        stream.write(_HEADER.pack(STORE_MAGIC, len(words), dim, buckets, *lengths, len(edges)))
    return len(words), dim


def read_store(path: Path) -> dict[str, Any]:
    """Map a store into memory, and return the keyword arguments of `Vectors`."""
    try:
        with path.open("rb") as stream:
            header = _HEADER.unpack(stream.read(_HEADER.size))
            _, count, dim, buckets, shortest, longest, edges = header
            stream.seek(_HEADER.size + 4 * dim * (count + buckets))
            joined = np.frombuffer(stream.read(16 * edges), "<i8").reshape(edges, 2)
            words = json.loads(stream.readline())
            lexicons = frozenset(json.loads(stream.readline() or "[]"))
    except (struct.error, ValueError) as error:
        raise UserError(f"{path}: the file is damaged. Delete it, and run again.") from error
    # Copy-on-write, so that a caller may change the rows, as with those of any other file.
    rows = map_matrix(path, "c", _HEADER.size, (count + buckets, dim))
    ngrams = Ngrams((shortest, longest), buckets, rows[count:]) if buckets else None
    shaped = {"edges": joined, "lexicons": lexicons}
    return {"words": words, "matrix": rows[:count], "ngrams": ngrams, **shaped}
