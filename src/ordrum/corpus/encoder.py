"""From batches of text to word ids, in one process or several."""

import multiprocessing
import os
import re
import signal
import threading
from collections import Counter, deque
from collections.abc import Generator, Iterator, Mapping, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ordrum.errors import UserError
from ordrum.formats.format import Batch, Document, Documents, RunningText
from ordrum.text.policy import TextPolicy

BREAK = 0
"""The id that stands between documents. Words count from 1."""
CACHE_BYTES = 400_000_000
"""Shared out among the workers."""
_LINE_END = -1
_ENTRY_BYTES = 220
_BLANK_LINES = re.compile(r"\n\s*\n")
# UTF-8 has no such bytes, so no text can be mistaken for them.
_BREAK_CHUNK = b"\xff"
_LINE_END_CHUNK = b"\xfe"


@dataclass(frozen=True)
class Encoded:
    """A batch in its encoder's own ids, with the words that this encoder has not sent before."""

    encoder: int
    first_new_id: int
    new_words: list[bytes]
    ids: NDArray[np.int32]
    articles: int
    dropped: Counter[str]
    dump_file: Path | None
    metadata: list[Mapping[str, Any]]
    """Of the document after each BREAK. Empty if none has any."""
    texts: list[bytes]
    """If they are asked for: the text before the first BREAK, and after each."""


class Encoder(dict[bytes | str, bytes]):
    """Maps a chunk of text (bytes) or a finished token (str) to its packed ids."""

    def __init__(self, policy: TextPolicy, cache_bytes: int, keep_text: bool) -> None:
        self._keep_text = keep_text
        self._policy = policy
        self._cache_bytes = cache_bytes
        self._forget()

    def encode(self, batch: Batch) -> Encoded:
        if self._bytes_used > self._cache_bytes:
            self._forget()
        first_new_id = len(self._packed_ids) + 1
        if isinstance(batch, RunningText):
            texts = _BLANK_LINES.split(batch.text)
            read, ids = Documents([]), self._text_ids(texts)
            metadata = [batch.metadata] * len(texts)
            texts[-1] = texts[-1][:-1]  # The next batch starts with this white space.
        else:
            read = batch() if callable(batch) else batch
            ids = self._document_ids(read.documents)
            metadata = [document.metadata for document in read.documents]
            given = (document.text for document in read.documents if self._keep_text)
            texts = ["", *(t if isinstance(t, str) else " ".join(t) for t in given), ""]
        newest_first = islice(reversed(self._packed_ids), len(self._packed_ids) + 1 - first_new_id)
        return Encoded(
            os.getpid(),
            first_new_id,
            list(newest_first)[::-1],
            ids,
            len(read.documents) if read.dump_file else 0,
            read.dropped,
            read.dump_file,
            metadata if any(metadata) else [],
            [text.encode(errors="replace") for text in texts] if self._keep_text else [],
        )

    def __missing__(self, chunk: bytes | str) -> bytes:
        packed_ids = self._packed_ids
        parts = []
        tokens = (
            self._policy.chunk_tokens(chunk.decode())
            if isinstance(chunk, bytes)
            else _as_given(chunk)
        )
        for token in tokens:
            word = token.encode(errors="replace")
            packed = packed_ids.get(word)
            if packed is None:
                packed = packed_ids[word] = _pack(len(packed_ids) + 1)
            parts.append(packed)
        self._bytes_used += _ENTRY_BYTES + 2 * len(chunk)
        self[chunk] = ids = b"".join(parts)
        return ids

    def _document_ids(self, documents: Sequence[Document]) -> NDArray[np.int32]:
        """With a BREAK before each document, and one after the last."""
        texts = [document.text for document in documents]
        running = [text for text in texts if isinstance(text, str)]
        if len(running) == len(texts):
            return self._text_ids(["", *running, ""])
        lists = (self._policy.tokens(text) if isinstance(text, str) else text for text in texts)
        packed = (b"".join(map(self.__getitem__, tokens)) for tokens in [(), *lists, ()])
        return np.frombuffer(_pack(BREAK).join(packed), "<i4")

    def _text_ids(self, documents: list[str]) -> NDArray[np.int32]:
        encoded = (document.encode(errors="replace") for document in documents)
        text = (b"\n%b\n" % _BREAK_CHUNK).join(encoded)
        by_line = self._policy.recipe == "fasttext"
        if by_line:
            text = text.replace(b"\n", b" %b " % _LINE_END_CHUNK)
        packed = b"".join(map(self.__getitem__, self._policy.chunks(text)))
        ids = np.frombuffer(packed, "<i4")
        return _without_one_token_lines(ids) if by_line else ids

    def _forget(self) -> None:
        self.clear()
        self.update({_BREAK_CHUNK: _pack(BREAK), _LINE_END_CHUNK: _pack(_LINE_END)})
        self._packed_ids: dict[bytes, bytes] = {}
        self._bytes_used = 0


def _as_given(token: str) -> list[str]:
    """A token from the user's own tokeniser. White space alone is no word."""
    if "\n" in token and token.strip():
        raise UserError(f"The token {token!r} has a line break, which no vocabulary can hold.")
    return [token] if token.strip() else []


def _pack(word_id: int) -> bytes:
    return word_id.to_bytes(4, "little", signed=True)


def _without_one_token_lines(ids: NDArray[np.int32]) -> NDArray[np.int32]:
    ends = ids == _LINE_END
    alone = np.zeros_like(ends)
    alone[1:-1] = ends[:-2] & ends[2:] & (ids[1:-1] != BREAK)
    return ids[~(ends | alone)]


def encode_batches(
    batches: Iterator[Batch], policy: TextPolicy, workers: int, keep_text: bool = False
) -> Generator[Encoded, None, None]:
    """Each batch's result or error, in order, however far the workers have read ahead."""
    encoder = Encoder(policy, CACHE_BYTES // workers, keep_text)
    # A worker of the caller's own pool may start no processes.
    if workers == 1 or multiprocessing.current_process().daemon:
        yield from map(encoder.encode, batches)
        return
    # Other start methods run the main script again, and a user's script may have no guard.
    pool = ProcessPoolExecutor(
        workers, multiprocessing.get_context("fork"), _start_worker, (encoder,)
    )
    running: deque[Future[Encoded]] = deque()
    try:
        for future in _submit(pool, batches):
            running.append(future)
            if len(running) > 2 * workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    except BrokenProcessPool:
        raise UserError(
            "a worker that read the corpus was killed, most likely for lack of memory. "
            "Give the job more memory, or fewer cores."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _submit(pool: ProcessPoolExecutor, batches: Iterator[Batch]) -> Iterator[Future[Encoded]]:
    try:
        for batch in batches:
            yield pool.submit(_encode_in_worker, batch)
    except UserError as error:
        failed: Future[Encoded] = Future()
        failed.set_exception(error)
        yield failed


_worker_encoder: Encoder


def _start_worker(encoder: Encoder) -> None:
    global _worker_encoder
    _worker_encoder = encoder
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent stops the pool.
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A pool's workers would otherwise outlive a killed job, and hold its scratch file."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _encode_in_worker(batch: Batch) -> Encoded:
    return _worker_encoder.encode(batch)
