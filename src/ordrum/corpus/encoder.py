"""From batches of text to word ids, in one process or several."""

import multiprocessing
import os
import re
import threading
from collections import Counter, deque
from collections.abc import Generator, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ordrum.corpus.batches import Batch
from ordrum.errors import UserError
from ordrum.formats.mediawiki import read_articles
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


class Encoder(dict[bytes, bytes]):
    """Maps a chunk of text to its packed ids, tokenising it only the first time."""

    def __init__(self, policy: TextPolicy, keep_bots: bool, cache_bytes: int) -> None:
        self._policy = policy
        self._keep_bots = keep_bots
        self._cache_bytes = cache_bytes
        self._forget()

    def encode(self, batch: Batch) -> Encoded:
        if self._bytes_used > self._cache_bytes:
            self._forget()
        first_new_id = len(self._packed_ids) + 1
        articles: list[str] = []
        dropped: Counter[str] = Counter()
        if isinstance(batch, str):
            documents = _BLANK_LINES.split(batch)
        else:
            articles, dropped = read_articles(batch, self._keep_bots)
            documents = ["", *articles, ""]
        ids = self._ids(documents)
        newest_first = islice(reversed(self._packed_ids), len(self._packed_ids) + 1 - first_new_id)
        new_words = list(newest_first)[::-1]
        file = None if isinstance(batch, str) else batch.path
        return Encoded(os.getpid(), first_new_id, new_words, ids, len(articles), dropped, file)

    def __missing__(self, chunk: bytes) -> bytes:
        packed_ids = self._packed_ids
        parts = []
        for token in self._policy.chunk_tokens(chunk.decode()):
            word = token.encode()
            packed = packed_ids.get(word)
            if packed is None:
                packed = packed_ids[word] = _pack(len(packed_ids) + 1)
            parts.append(packed)
        self._bytes_used += _ENTRY_BYTES + 2 * len(chunk)
        self[chunk] = ids = b"".join(parts)
        return ids

    def _ids(self, documents: list[str]) -> NDArray[np.int32]:
        text = (b"\n%b\n" % _BREAK_CHUNK).join(document.encode() for document in documents)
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


def _pack(word_id: int) -> bytes:
    return word_id.to_bytes(4, "little", signed=True)


def _without_one_token_lines(ids: NDArray[np.int32]) -> NDArray[np.int32]:
    ends = ids == _LINE_END
    alone = np.zeros_like(ends)
    alone[1:-1] = ends[:-2] & ends[2:] & (ids[1:-1] != BREAK)
    return ids[~(ends | alone)]


def encode_batches(
    batches: Iterator[Batch], policy: TextPolicy, keep_bots: bool, workers: int
) -> Generator[Encoded, None, None]:
    """Each batch's result or error, in order, however far the workers have read ahead."""
    encoder = Encoder(policy, keep_bots, CACHE_BYTES // workers)
    if workers == 1:
        yield from map(encoder.encode, batches)
        return
    # Other start methods run the main script again, and a Snakemake script has no guard.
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
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A pool's workers would otherwise outlive a killed job, and hold its scratch file."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _encode_in_worker(batch: Batch) -> Encoded:
    return _worker_encoder.encode(batch)
