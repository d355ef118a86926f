"""Keeping the text of each document as it was written."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import IO

import numpy as np

from ordrum.corpus.formats.format import Batch, Documents
from ordrum.corpus.selection import Selection
from ordrum.corpus.store import growing_array
from ordrum.text.policy import TextPolicy

BLOCK_DOCUMENTS = 1 << 10
# A block ends where no token goes on, as one may after a hyphen or a digit.
_BLOCK = re.compile(r".{1,500}.*?(?:[^-\u2010\u00ad\s0-9]\s|\Z)", re.DOTALL)
_LINE = re.compile(".+")
_SIGNS = re.compile(r"[^\w\s]{0,9}")


class TextWriter:
    """Takes the batches in order, and writes the text of the documents that are selected."""

    def __init__(self, text: IO[bytes], bounds: IO[bytes]) -> None:
        self._text, self._bounds = text, bounds
        self._start = 0
        """Where the open document starts. It is written before anyone knows whether it stays."""
        self._stays = False
        self._end_documents([0])

    def add(self, pieces: Sequence[bytes], selected: Sequence[int]) -> None:
        """Write a batch's pieces. `selected` numbers those with a selected document's first
        word."""
        first, last = pieces[0], len(pieces) - 1
        self._text.write(first.lstrip(b"\n") if self._text.tell() == self._start else first)
        self._stays |= 0 in selected[:1]
        if last:
            self._close_document()
            whole = [pieces[number] for number in selected if 0 < number < last]
            self._text.write(b"".join([*whole, pieces[last]]))
            self._end_documents(list(map(len, whole)))
            self._stays = last in selected[-1:]

    def finish(self, remain: bytearray, spans: IO[bytes]) -> None:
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


def cut_texts(
    pieces: list[bytes], batch: Batch, selection: Selection, policy: TextPolicy
) -> list[bytes]:
    """Cut the pieces of the batch that reached `max_tokens` after the last token that is kept."""
    last = int(np.flatnonzero(selection.taken)[-1])
    count = int(selection.taken[last])
    given = batch.documents[last - 1].text if isinstance(batch, Documents) else ""
    if isinstance(given, str):
        text = pieces[last].decode()
        text = text[: _end_of_tokens(text, count, policy)]
    else:
        text = " ".join([token for token in given if token.strip()][:count])
    return [*pieces[:last], text.encode(errors="replace")]


def _end_of_tokens(text: str, count: int, policy: TextPolicy) -> int:
    """Where the first `count` tokens end, with any signs right after them."""
    drops_lone_tokens = policy.recipe == "fasttext"
    for block in (_LINE if drops_lone_tokens else _BLOCK).finditer(text):
        tokens = policy.tokens(block[0])
        if drops_lone_tokens and len(tokens) == 1:
            continue
        if len(tokens) >= count:
            end = block.start() + _shortest_start(block[0], tokens[:count], policy)
            signs = _SIGNS.match(text, end)
            return signs.end() if signs and not policy.tokens(signs[0]) else end
        count -= len(tokens)
    return len(text)


def _shortest_start(text: str, tokens: list[str], policy: TextPolicy) -> int:
    """How many characters it takes to give the text's first tokens."""
    ends = range(len(text))
    return bisect_left(ends, True, key=lambda n: policy.tokens(text[:n])[: len(tokens)] == tokens)
