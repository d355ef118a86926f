"""Reading fastText's binary format: a dictionary, then a row for each word and n-gram bucket."""

import io
import re
import struct
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ordrum.errors import UserError
from ordrum.training.subwords import ngram_buckets
from ordrum.vectors.formats import FASTTEXT_HEADER, fasttext_header, open_vectors, truncated
from ordrum.vectors.rows import BATCH_ROWS, Matrix, Rows, check_dimensions

END_OF_LINE = "</s>"
_ENTRY = re.compile(rb"([^\0]*)\0.{9}", re.DOTALL)
_SHAPE = struct.Struct("<?2q")
_CHUNK_BYTES = 1 << 20
_LONGEST_NGRAM = 1000


def ngram_counts(words: Sequence[str], lengths: tuple[int, int], buckets: int) -> sparse.csr_array:
    """How many of each word's n-grams fall in each bucket."""
    hashed = ["" if word == END_OF_LINE else word for word in words]
    starts, members = ngram_buckets(hashed, lengths, buckets)
    counted = np.repeat([bool(word) for word in hashed], np.diff(starts)).astype(np.float32)
    return sparse.csr_array((counted, members, starts), shape=(len(words), buckets))


class FastTextFile:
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

    def rows(self) -> Iterator[Rows]:
        """A word's vector is the mean of its own row and those of its n-grams."""
        table = self._table() if self.buckets else None
        start = 0
        for matrix in self.blocks(0, len(self.words)):
            words = self.words[start : start + len(matrix)]
            if table is not None:
                spelled = [word.decode(errors="replace") for word in words]
                counts = ngram_counts(spelled, self.lengths, self.buckets)
                matrix = (matrix + counts @ table) / (1 + counts.sum(axis=1)[:, None])
            numbers = range(start + 1, start + len(words) + 1)
            yield Rows(words, matrix, f"{self.path}, word", numbers)
            start += len(words)

    def blocks(self, first: int, count: int) -> Iterator[Matrix]:
        with open_vectors(self.path) as stream:
            self._skip(stream, self._start + 4 * self.dim * first)
            for start in range(0, count, BATCH_ROWS):
                yield self._matrix(stream, min(BATCH_ROWS, count - start))

    def picked(self, rows: NDArray[np.int64]) -> Matrix:
        """Only these rows are read. They must be rising."""
        matrix = np.empty((len(rows), self.dim), np.float32)
        with open_vectors(self.path) as stream:
            self._skip(stream, self._start)
            for place, gap in enumerate(np.diff(rows, prepend=-1).tolist()):
                self._skip(stream, 4 * self.dim * (gap - 1))
                matrix[place] = self._matrix(stream, 1)
        return matrix

    def _table(self) -> Matrix:
        values = bytearray()
        for block in self.blocks(len(self.words), self.buckets):
            values += block.tobytes()
        return np.frombuffer(values, np.float32).reshape(self.buckets, self.dim)

    def _dictionary(self, stream: IO[bytes], count: int) -> tuple[list[bytes], int, bytes]:
        """The entries, their size in bytes, and what was read beyond them."""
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
