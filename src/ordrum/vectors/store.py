"""A parsed vector file, which each task maps into memory instead of parsing it again.

After a header come the words' rows, the rows of any n-gram buckets, the edges that shaped the
vectors, a line with the words as JSON, and one with the lexicons that the edges came from.
"""

import json
import struct
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ordrum.errors import UserError
from ordrum.files import replacing
from ordrum.training.ngrams import Ngrams
from ordrum.vectors.formats import STORE_MAGIC
from ordrum.vectors.units import Matrix

_HEADER = struct.Struct("<8s6q8x")
_ROWS_PER_CHUNK = 1 << 14


def write_store(
    path: Path,
    batches: Iterable[tuple[list[str], Matrix]],
    ngrams: Ngrams | None = None,
    edges_of: Callable[[list[str]], Mapping[str, Any]] = lambda _: {},
) -> tuple[int, int]:
    """Write the store, and return the number of words and of dimensions.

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
    """The fields of `Vectors`."""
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
    rows = np.asarray(np.memmap(path, "<f4", "c", _HEADER.size, (count + buckets, dim)))
    ngrams = Ngrams((shortest, longest), buckets, rows[count:]) if buckets else None
    shaped = {"edges": joined, "lexicons": lexicons}
    return {"words": words, "matrix": rows[:count], "ngrams": ngrams, **shaped}
