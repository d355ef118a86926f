"""Reading and writing fastText's binary format, version 12."""

import io
import re
import struct
from collections.abc import Generator, Iterator
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING

import numpy as np

from ordrum.errors import UserError
from ordrum.io.files import DECOMPRESSORS
from ordrum.vectors.formats import (
    BATCH_ROWS,
    FASTTEXT_HEADER,
    FASTTEXT_MAGIC,
    Rows,
    check_dimensions,
    fasttext_header,
    open_vectors,
    truncated,
)
from ordrum.vectors.matrix import Matrix, map_matrix
from ordrum.vectors.ngrams import Ngrams

if TYPE_CHECKING:
    from ordrum.vectors.vectors import Vectors

_ENTRY = re.compile(rb"([^\0]*)\0.{9}", re.DOTALL)
_SHAPE = struct.Struct("<?2q")
_CHUNK_BYTES = 1 << 20
_LONGEST_NGRAM = 1000
_VERSION = 12
_LOSSES = {"hierarchical-softmax": 1, "negative-sampling": 2}
_ARCHITECTURES = {"cbow": 1, "skipgram": 2}
_UNRECORDED = {
    "architecture": "cbow",
    "loss": "negative-sampling",
    "subsample": 1e-5,
    "window": 5,
    "negatives": 5,
    "epochs": 15,
}
"""The settings to write in the header for vectors without a record. They change no vector."""
_ROWS_PER_CHUNK = 1 << 15


class FastTextFile:
    """A reader of a fastText .bin. It reads the words at once, and the vectors on demand."""

    def __init__(self, path: Path) -> None:
        header = fasttext_header(path)
        if header is None or header.version not in (11, 12):
            raise UserError(f"{path}: this is no fastText model of version 11 or 12.")
        check_dimensions(str(path), header.dim)
        self.path, self.dim = path, header.dim
        self.buckets = header.buckets if header.has_subwords else 0
        self.lengths = max(header.shortest, 1), header.longest
        with open_vectors(path) as stream:
            self._read(stream, FASTTEXT_HEADER.size)
            entries, size, rest = self._dictionary(stream, header.entries)
            quantised, *shape = _SHAPE.unpack_from(rest + stream.read(_SHAPE.size) + bytes(17))
        if quantised or header.pruned >= 0:
            raise UserError(f"{path}: the model is quantised. Give the .bin that it was made from.")
        expected = header.words + self.buckets
        if shape[0] < expected or shape[1] != self.dim or header.longest > _LONGEST_NGRAM:
            raise UserError(f"{path}: the file is truncated or damaged. Copy or fetch it again.")
        if self.lengths[0] > self.lengths[1]:
            self.buckets = 0
        self.words = entries[: header.words]
        self._start = FASTTEXT_HEADER.size + size + _SHAPE.size

    def rows(self) -> Generator[Rows, None, None]:
        """Yield the words' vectors in batches, each the mean of its own and its n-grams' rows."""
        start = 0
        for matrix in self._blocks(0, len(self.words)):
            words = self.words[start : start + len(matrix)]
            if self.ngrams:
                sums, counts = self.ngrams.sums([word.decode(errors="replace") for word in words])
                matrix = (matrix + sums) / (1 + counts)
            numbers = range(start + 1, start + len(words) + 1)
            yield Rows(words, matrix, f"{self.path}, word", numbers)
            start += len(words)

    @cached_property
    def ngrams(self) -> Ngrams | None:
        """The table of n-gram vectors, if the model has one. A compressed file is read whole."""
        if not self.buckets:
            return None
        offset, shape = self._start + 4 * self.dim * len(self.words), (self.buckets, self.dim)
        if self.path.is_file() and self.path.suffix.lower() not in (*DECOMPRESSORS, ".zip"):
            if self.path.stat().st_size < offset + 4 * self.buckets * self.dim:
                raise truncated(self.path)
            table = map_matrix(self.path, "r", offset, shape)
        else:
            values = bytearray()
            for block in self._blocks(len(self.words), self.buckets):
                values += block.tobytes()
            table = np.frombuffer(values, np.float32).reshape(shape)
        return Ngrams(self.lengths, self.buckets, table)

    def _blocks(self, first: int, count: int) -> Iterator[Matrix]:
        with open_vectors(self.path) as stream:
            self._skip(stream, self._start + 4 * self.dim * first)
            for start in range(0, count, BATCH_ROWS):
                yield self._matrix(stream, min(BATCH_ROWS, count - start))

    def _dictionary(self, stream: IO[bytes], count: int) -> tuple[list[bytes], int, bytes]:
        """Read the vocabulary. Return its words, its size in bytes, and what was read beyond it."""
        entries: list[bytes] = []
        data, at, size = b"", 0, 0
        while len(entries) < count:
            if entry := _ENTRY.match(data, at):
                entries.append(entry[1])
                at = entry.end()
            elif len(data) - at < _CHUNK_BYTES and (more := stream.read(_CHUNK_BYTES)):
                data, at, size = data[at:] + more, 0, size + at
            else:
                raise truncated(self.path)
        return entries, size + at, data[at:]

    def _matrix(self, stream: IO[bytes], rows: int) -> Matrix:
        return np.frombuffer(self._read(stream, 4 * self.dim * rows), "<f4").reshape(rows, -1)

    def _skip(self, stream: IO[bytes], size: int) -> None:
        if stream.seekable():
            stream.seek(size, io.SEEK_CUR)
        else:
            for start in range(0, size, _CHUNK_BYTES):
                self._read(stream, min(_CHUNK_BYTES, size - start))

    def _read(self, stream: IO[bytes], size: int) -> bytes:
        data = stream.read(size)
        if len(data) < size:
            raise truncated(self.path)
        return data


def write_fasttext(stream: IO[bytes], vectors: "Vectors", ngrams: Ngrams) -> None:
    """Write a fastText .bin from which a reader composes exactly the rows of `vectors.matrix`."""
    settings = _UNRECORDED | vectors.record.get("settings", {})
    (words, dim), counts = vectors.matrix.shape, vectors.frequencies
    min_count, word_ngrams, update_rate = int(counts.min()), 1, 100
    stream.write(FASTTEXT_MAGIC + struct.pack("<i", _VERSION))
    stream.write(struct.pack("<3i", dim, settings["window"], settings["epochs"]))
    stream.write(struct.pack("<3i", min_count, settings["negatives"], word_ngrams))
    stream.write(
        struct.pack("<2i", _LOSSES[settings["loss"]], _ARCHITECTURES[settings["architecture"]])
    )
    stream.write(struct.pack("<4i", ngrams.buckets, *ngrams.lengths, update_rate))
    stream.write(struct.pack("<d", settings["subsample"]))

    labels, not_pruned = 0, -1
    stream.write(struct.pack("<3i", words, words, labels))
    stream.write(struct.pack("<2q", int(counts.sum()), not_pruned))
    for word, count in zip(vectors.words, counts.tolist(), strict=True):
        stream.write(word.encode() + struct.pack("<xqx", count))

    stream.write(struct.pack("<x2q", words + ngrams.buckets, dim))
    for start in range(0, words, _ROWS_PER_CHUNK):
        # A word's vector is the mean of its own row and its n-grams' rows.
        sums, parts = ngrams.sums(vectors.words[start : start + _ROWS_PER_CHUNK])
        own = (parts + 1) * vectors.matrix[start : start + _ROWS_PER_CHUNK] - sums
        stream.write(own.astype("<f4").tobytes())
    for start in range(0, ngrams.buckets, _ROWS_PER_CHUNK):
        stream.write(ngrams.block(start, start + _ROWS_PER_CHUNK).astype("<f4").tobytes())

    stream.write(struct.pack("<x2q", words, dim))
    context = vectors.sides.get("context", np.zeros((words, 0), np.float32))
    for start in range(0, words, _ROWS_PER_CHUNK):
        # One of several joined trainings can have fewer dimensions than the whole.
        rows = context[start : start + _ROWS_PER_CHUNK]
        stream.write(np.pad(rows, ((0, 0), (0, dim - rows.shape[1]))).astype("<f4").tobytes())
