"""Keeping the text of each document as it was written."""

from collections.abc import Sequence
from pathlib import Path
from typing import IO

import numpy as np

from ordrum.corpus.store import growing_array

BLOCK_DOCUMENTS = 1 << 10


class TextWriter:
    """Takes the batches in order, and writes the text of the documents that are selected."""

    def __init__(self, text: IO[bytes], bounds: IO[bytes]) -> None:
        self._text, self._bounds = text, bounds
        self._start = 0
        """Of the open document. Its first word may come in a later batch, so it is written before
        anyone knows if it stays."""
        self._stays = False
        self._end_documents([0])

    def add(self, pieces: Sequence[bytes], selected: Sequence[int]) -> None:
        """`selected` numbers the pieces that have the first word of a selected document."""
        first, last = pieces[0], len(pieces) - 1
        self._text.write(first.lstrip(b"\n") if self._text.tell() == self._start else first)
        self._stays |= 0 in selected[:1]
        if last:
            self._close_document()
            whole = [pieces[number] for number in selected if 0 < number < last]
            self._text.write(b"".join([*whole, pieces[last]]))
            self._end_documents(list(map(len, whole)))
            self._stays = last in selected[-1:]

    def finish(self, remain: bytearray, spans: Path) -> None:
        """Write the spans of the documents that `remain` has a 1 for, and erase the others."""
        self._close_document()
        self._text.truncate()
        self._bounds.flush()
        bounds, remains = np.memmap(self._bounds, np.int64, "r"), np.frombuffer(remain, bool)
        with growing_array(spans, "<i8", 2) as append:
            for start in range(0, len(remains), BLOCK_DOCUMENTS):
                stays = remains[start : start + BLOCK_DOCUMENTS]
                numbers = start + np.arange(len(stays))
                block = np.column_stack([bounds[numbers], bounds[numbers + 1]])
                append(block[stays])
                # No call shows these, so nobody who shares the corpus would expect them in it.
                for begin, end in block[~stays].tolist():
                    self._text.seek(begin)
                    self._text.write(bytes(end - begin))

    def _close_document(self) -> None:
        if self._stays:
            self._end_documents([self._text.tell() - self._start])
        else:
            self._text.seek(self._start)

    def _end_documents(self, lengths: list[int]) -> None:
        self._bounds.write((self._start + np.cumsum(lengths, dtype=np.int64)).data)
        self._start += sum(lengths)
