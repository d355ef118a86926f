"""Encoding the batches of a text, in one process or several."""

import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import chain

from ordrum.corpus.encoder import Encoded, Encoder
from ordrum.corpus.packing import EncodingJob, pack
from ordrum.errors import UserError
from ordrum.formats.format import Batch
from ordrum.text.policy import TextPolicy

CACHE_BYTES = 400_000_000
"""Shared out among the workers. Two shares are spare, for the tables that are growing."""
SMALL_TEXT_SECONDS = 0.5
"""A text that is done by then is spared loading the kernel and starting workers."""


def encode_batches(
    batches: Iterator[Batch],
    policy: TextPolicy,
    workers: int,
    keep_text: bool = False,
    is_large: bool = False,
) -> Generator[Encoded, None, None]:
    """Each batch's result or error, in order, however far the workers have read ahead."""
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


def _in_workers(encoder: Encoder, jobs: Iterator[EncodingJob], workers: int) -> Iterator[Encoded]:
    # Other start methods run the main script again, and a user's script may have no guard.
    pool = ProcessPoolExecutor(
        workers, multiprocessing.get_context("fork"), _start_worker, (encoder,)
    )
    running: deque[Future[Encoded]] = deque()
    try:
        for future in _submit(pool, jobs):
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


def _submit(pool: ProcessPoolExecutor, jobs: Iterator[EncodingJob]) -> Iterator[Future[Encoded]]:
    try:
        for job in jobs:
            yield pool.submit(_encode_in_worker, job)
    except UserError as error:
        failed: Future[Encoded] = Future()
        failed.set_exception(error)
        yield failed


_worker_encoder: Encoder


def _start_worker(encoder: Encoder) -> None:
    global _worker_encoder
    _worker_encoder = encoder
    encoder.resend_words()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent stops the pool.
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A pool's workers would otherwise outlive a killed job, and hold its scratch file."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _encode_in_worker(job: EncodingJob) -> Encoded:
    return _worker_encoder.encode(job)
