"""From batches of text to word ids, in one process or several."""

import multiprocessing
import os
import re
import signal
import sys
import threading
import time
from array import array
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, groupby, islice
from multiprocessing.context import SpawnContext, SpawnProcess
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ordrum.corpus.formats.format import Batch, Documents, Metadata, RunningText
from ordrum.corpus.interner import NEWLINE, WHITE_SPACE, Interner
from ordrum.errors import UserError
from ordrum.text.phrases import AFTER_STOP
from ordrum.text.policy import STOP, TextPolicy

_WIDE_SPACES = "|".join(filter(str.isspace, map(chr, range(0x80, 0x3001)))).encode()
BLANK_LINES = re.compile(rb"\n(?:[\s\x1c-\x1f]|%b)*\n" % _WIDE_SPACES)

BREAK = 0
"""The id that stands between documents."""
_END = 1
"""The id that ends a line, or the tokens of a chunk."""
_STOP = 2
"""The id of punctuation, if the policy has phrases."""
# UTF-8 has no such bytes, so no text can be mistaken for them.
BREAK_MARK = b"\xff"
_END_MARK = b"\xfe"
_BREAK_LINE, _END_LINE = b"\n%b\n" % BREAK_MARK, b"\n%b\n" % _END_MARK

Ids = NDArray[np.int32]

CACHE_BYTES = 400_000_000
"""The memory for all the workers' caches. Two shares are spare, for tables that are growing."""
SMALL_TEXT_SECONDS = 0.5
"""How long a text is read before the kernel is loaded and workers are started."""
FORKS = sys.platform == "linux"
"""Whether workers are forked, which is quickest. Windows can't fork, and on macOS it is unsafe."""
MAX_SPAWNED = 61  # Windows allows no more in a pool.


@dataclass(frozen=True)
class Packed:
    texts: list[bytes]
    """The batch's documents in UTF-8, or else its one running text."""
    metadata: list[Metadata]
    are_tokens: list[bool] | None = None
    """Whether each document is finished tokens, one on a line. None for a running text."""
    dump_file: Path | None = None
    dropped: Counter[str] = field(default_factory=Counter)


EncodingJob = Packed | Callable[[], Documents]


def pack(batch: RunningText | Documents) -> Packed:
    if isinstance(batch, RunningText):
        return Packed([batch.text.encode(errors="replace")], [batch.metadata])
    texts = [document.text for document in batch.documents]
    return Packed(
        [(t if isinstance(t, str) else token_lines(t)).encode(errors="replace") for t in texts],
        [document.metadata for document in batch.documents],
        [not isinstance(text, str) for text in texts],
        batch.dump_file,
        batch.dropped,
    )


def token_lines(tokens: Sequence[str]) -> str:
    lines = "\n".join(tokens)
    if lines.count("\n") >= len(tokens):
        for token in tokens:
            if "\n" in token and token.strip():
                raise UserError(
                    f"The token {token!r} has a line break, which no vocabulary can hold."
                )
    return lines


@dataclass(frozen=True)
class Encoded:
    """A batch in its encoder's own ids, with the words that this encoder has not sent before."""

    encoder: int
    is_compiled: bool
    first_new_id: int
    new_words: bytes
    """The words that the encoder has not sent before, one on a line."""
    ids: Ids
    """The id of each token. If the policy has phrases, an id may have AFTER_STOP added."""
    ends_with_stop: bool
    articles: int
    dropped: Counter[str]
    dump_file: Path | None
    metadata: list[Mapping[str, Any]]
    """The metadata of the document after each BREAK. Empty if none has any."""
    texts: list[bytes]
    """The raw text before the first BREAK and after each, if it is to be kept."""


class ChunkCache:
    """A cache of the word ids of each chunk of text between white space."""

    def __init__(self, separators: bytes, words: Interner, spell: Callable[[bytes], bytes]) -> None:
        """Start empty. `spell` turns a chunk on each line into a line for each token and each
        end."""
        self.chunks, self._words, self._spell = Interner(separators), words, spell
        self.chunks.add(_BREAK_LINE + _END_LINE)
        self._values = array("i", [BREAK, _END])
        """Each chunk's only id. If it has none or several, ~ the place where their list ends."""
        self._lists = array("i")
        """The ids of the chunks that have none or several, each list followed by its length."""

    @property
    def memory(self) -> int:
        return self.chunks.memory + 4 * (len(self._values) + len(self._lists))

    def ids(self, text: bytes) -> Ids:
        known = self.chunks.size
        chunks = self.chunks.add(text)
        self._learn(self._words.add(self._spell(self.chunks.lines(known))))
        ids = np.frombuffer(self._values, np.int32).take(chunks)
        lists, listed = np.frombuffer(self._lists, np.int32), np.flatnonzero(ids < 0)
        ends = ~ids[listed]
        lengths = lists[ends]
        members = lists[np.repeat(ends - np.cumsum(lengths), lengths) + np.arange(lengths.sum())]
        return np.insert(
            ids[ids >= 0], np.repeat(listed - np.arange(len(listed)), lengths), members
        )

    def _learn(self, spelled: Ids) -> None:
        """Take the ids of the new chunks, with an _END after those of each."""
        ends = np.flatnonzero(spelled == _END)
        lengths = np.diff(ends, prepend=-1) - 1
        is_list = lengths != 1
        places = len(self._lists) - 1 + np.cumsum((lengths + 1) * is_list)
        self._values.frombytes(np.where(is_list, ~places, spelled[ends - 1]).astype("i").tobytes())
        spelled[ends] = lengths
        self._lists.frombytes(spelled[np.repeat(is_list, lengths + 1)].tobytes())


class Encoder:
    def __init__(self, policy: TextPolicy, cache_bytes: int, keep_text: bool) -> None:
        self._policy, self._cache_bytes, self._keep_text = policy, cache_bytes, keep_text
        self._is_compiled = False
        self._forget()

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the encoder without its cache, so that a spawned worker starts at once."""
        return Encoder, (self._policy, self._cache_bytes, self._keep_text)

    def compile(self) -> None:
        self._is_compiled = True
        for interner in (self._words, self._running.chunks, self._given.chunks):
            interner.compile()

    def resend_words(self) -> None:
        self._sent_ids = self._sent_size = 0

    def encode(self, job: EncodingJob) -> Encoded:
        if self._words.memory + self._running.memory + self._given.memory > self._cache_bytes:
            self._forget()
        batch = job if isinstance(job, Packed) else pack(job())
        if batch.are_tokens is None:
            texts = BLANK_LINES.split(batch.texts[0])
            ids = self._text_ids(_BREAK_LINE.join(texts))
            # The next batch starts with the last character again.
            texts[-1] = texts[-1].decode()[:-1].encode() if self._keep_text else b""
        else:
            ids = self._document_ids(batch.texts, batch.are_tokens)
            documents = zip(batch.texts, batch.are_tokens, strict=True)
            written = (t.replace(NEWLINE, b" ") if is_tokens else t for t, is_tokens in documents)
            texts = [b"", *written, b""] if self._keep_text else []
        ends_with_stop = False
        if self._policy.phrases:
            ids, ends_with_stop = flag_stops(ids, _STOP)
        first_new_id, new_words = self._sent_ids, self._words.lines(self._sent_size)
        self._sent_ids, self._sent_size = len(self._words), self._words.size
        return Encoded(
            os.getpid(),
            self._is_compiled,
            first_new_id,
            new_words.replace(_END_MARK, BREAK_MARK),
            ids,
            ends_with_stop,
            len(batch.texts) if batch.dump_file else 0,
            batch.dropped,
            batch.dump_file,
            batch.metadata,
            texts if self._keep_text else [],
        )

    def _document_ids(self, texts: list[bytes], kinds: list[bool]) -> Ids:
        """Encode documents, with a BREAK before each and one after the last."""
        parts, rest = [], iter(texts)
        for are_tokens, run in groupby(kinds):
            text = _BREAK_LINE.join([b"", *islice(rest, len(list(run)))]) + NEWLINE
            parts.append(self._given.ids(text) if are_tokens else self._text_ids(text))
        return np.concatenate([*parts, np.full(1, BREAK, np.int32)])

    def _text_ids(self, text: bytes) -> Ids:
        text = self._policy.join_chunks(text, provisional=True)
        if self._policy.recipe != "fasttext":
            return self._running.ids(text)
        ids = self._running.ids(text.replace(NEWLINE, _END_LINE))
        stays = ids == _STOP
        stays[~stays] = _in_longer_lines(ids[~stays])
        return ids[stays]

    def _forget(self) -> None:
        self._words = Interner(NEWLINE)
        self._words.add(_BREAK_LINE + _END_LINE + STOP.encode())
        self._running = ChunkCache(WHITE_SPACE, self._words, partial(_spelled, self._policy))
        self._given = ChunkCache(NEWLINE, self._words, _as_given)
        self.resend_words()
        if self._is_compiled:
            self.compile()


def _spelled(policy: TextPolicy, chunks: bytes) -> bytes:
    lines = policy.spell_chunks(chunks.decode()).encode()
    return lines.replace(NEWLINE, _END_LINE).replace(b" ", NEWLINE)


def _as_given(tokens: bytes) -> bytes:
    """Put the user's own tokens each on a line, leaving out those that are only white space."""
    lines = (token if token.strip() else "" for token in tokens.decode().split("\n"))
    return "\n".join(lines).encode().replace(NEWLINE, _END_LINE)


def flag_stops(ids: Ids, stop: int) -> tuple[Ids, bool]:
    """Remove each `stop`, and add AFTER_STOP to the next word. Also say if one came last."""
    is_stop = ids == stop
    stops, words = np.flatnonzero(is_stop), ids[~is_stop]
    nexts = stops - np.arange(len(stops))
    nexts = nexts[nexts < len(words)]
    words[nexts[words[nexts] != BREAK]] |= AFTER_STOP
    return words, bool(is_stop[-1:].any())


def _in_longer_lines(ids: Ids) -> NDArray[np.bool_]:
    """Mark the tokens that share their line with another. Line ends are not marked."""
    ends = ids == _END
    alone = np.zeros_like(ends)
    alone[1:-1] = ends[:-2] & ends[2:] & (ids[1:-1] != BREAK)
    return ~(ends | alone)


def encode_batches(
    batches: Iterator[Batch],
    policy: TextPolicy,
    workers: int,
    keep_text: bool = False,
    is_large: bool = False,
) -> Generator[Encoded, None, None]:
    """Yield each batch's ids or error in order, however far the workers have read ahead."""
    jobs = (batch if callable(batch) else pack(batch) for batch in batches)
    encoder, seconds = Encoder(policy, CACHE_BYTES // (workers + 2), keep_text), 0.0
    for job in jobs:
        if is_large or seconds >= SMALL_TEXT_SECONDS:
            encoder.compile()
            # A worker of the caller's own pool may start no processes.
            if workers > 1 and not multiprocessing.current_process().daemon:
                yield from _in_workers(encoder, chain([job], jobs), workers)
                return
        start = time.thread_time()
        encoded = encoder.encode(job)
        seconds += time.thread_time() - start
        yield encoded


class _SpawnedWorker(SpawnProcess):
    """A new Python process that doesn't run the user's script, which may lack a main guard."""

    def start(self) -> None:
        main, path = sys.modules["__main__"], sys.path
        # The child copies both from this process. A study's job has ordrum outside its path.
        sys.modules["__main__"] = ModuleType("__main__")
        sys.path = [*path, str(Path(__file__).parents[2])]
        try:
            super().start()
        finally:
            sys.modules["__main__"], sys.path = main, path


class _SpawnContext(SpawnContext):
    Process = _SpawnedWorker


def _in_workers(encoder: Encoder, jobs: Iterator[EncodingJob], workers: int) -> Iterator[Encoded]:
    context = multiprocessing.get_context("fork") if FORKS else _SpawnContext()
    workers = workers if FORKS else min(workers, MAX_SPAWNED)
    pool = ProcessPoolExecutor(workers, context, _start_worker, (encoder,))
    running: deque[Callable[[], Encoded]] = deque()
    try:
        for wait in _submit(pool, jobs):
            running.append(wait)
            if len(running) > 2 * workers:
                yield running.popleft()()
        while running:
            yield running.popleft()()
    except BrokenProcessPool:
        raise UserError(
            "a worker that read the corpus was killed, most likely for lack of memory. "
            "Give the job more memory, or fewer cores."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _submit(
    pool: ProcessPoolExecutor, jobs: Iterator[EncodingJob]
) -> Iterator[Callable[[], Encoded]]:
    """Start each job, and yield a function that waits for its result."""
    try:
        for job in jobs:
            if isinstance(job, Packed):
                # The metadata stay here, since a worker may lack the classes of their values.
                future = pool.submit(_encode_in_worker, replace(job, metadata=[]))
                yield partial(_with_metadata, future, job.metadata)
            else:
                yield pool.submit(_encode_in_worker, job).result
    except UserError as error:
        failed: Future[Encoded] = Future()
        failed.set_exception(error)
        yield failed.result


def _with_metadata(future: Future[Encoded], metadata: list[Metadata]) -> Encoded:
    return replace(future.result(), metadata=metadata)


_worker_encoder: Encoder


def _start_worker(encoder: Encoder) -> None:
    global _worker_encoder
    _worker_encoder = encoder
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent stops the pool.
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    encoder.compile()
    encoder.resend_words()


def _exit_with_parent() -> None:
    """End this worker when its parent ends, so that it can't outlive a killed job."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _encode_in_worker(job: EncodingJob) -> Encoded:
    return _worker_encoder.encode(job)
