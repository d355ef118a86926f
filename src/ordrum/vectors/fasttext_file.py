"""Reading fastText's binary format: a dictionary, then a row for each word and n-gram bucket."""

import io
import re
import struct
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import IO

import numpy as np

from ordrum.errors import UserError
from ordrum.files import DECOMPRESSORS
from ordrum.training.ngrams import Ngrams
from ordrum.vectors.formats import FASTTEXT_HEADER, fasttext_header, open_vectors, truncated
from ordrum.vectors.rows import BATCH_ROWS, Matrix, Rows, check_dimensions

_ENTRY = re.compile(rb"([^\0]*)\0.{9}", re.DOTALL)
_SHAPE = struct.Struct("<?2q")
_CHUNK_BYTES = 1 << 20
_LONGEST_NGRAM = 1000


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
        """Mapped from a plain file, and read whole from a compressed one."""
        if not self.buckets:
            return None
        offset, shape = self._start + 4 * self.dim * len(self.words), (self.buckets, self.dim)
        if self.path.is_file() and self.path.suffix.lower() not in (*DECOMPRESSORS, ".zip"):
            if self.path.stat().st_size < offset + 4 * self.buckets * self.dim:
                raise truncated(self.path)
            table = np.asarray(np.memmap(self.path, "<f4", "r", offset, shape))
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
