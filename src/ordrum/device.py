"""Choosing where a job computes, so that jobs on one machine take turns on each GPU."""

import fcntl
import logging
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Literal

from ordrum.errors import UserError

Device = Literal["cpu", "cuda", "auto"]

LOCKS = Path("/tmp")
"""Not TMPDIR, which can differ between the jobs of one machine."""
SECONDS_BETWEEN_TRIES = 1.0


@contextmanager
def claimed_device(wanted: Device) -> Iterator[str]:
    """Yield "cpu" or the name of a GPU, such as "cuda:0", that no other job of ours is using.

    It waits while every GPU is taken. The claim ends with the block, or with the process.
    """
    if wanted == "cpu":
        yield "cpu"
        return
    import torch

    if not torch.cuda.is_available():
        if wanted == "cuda":
            cause = (
                "this job sees none" if torch.version.cuda else "this build of torch has no CUDA"
            )
            raise UserError(f"`device: cuda` needs a GPU, but {cause}. Use `auto` or `cpu`.")
        yield "cpu"
        return
    # An index means another GPU to a job with another CUDA_VISIBLE_DEVICES.
    uuids = [torch.cuda.get_device_properties(i).uuid for i in range(torch.cuda.device_count())]
    with (
        _first_free([LOCKS / f"ordrum-gpu-{uuid}.lock" for uuid in uuids]) as index,
        torch.cuda.device(index),
    ):
        try:
            yield f"cuda:{index}"
        finally:
            torch.cuda.empty_cache()


@contextmanager
def _first_free(locks: Sequence[Path]) -> Iterator[int]:
    with ExitStack() as stack:
        descriptors = []
        for lock in locks:
            descriptors.append(_open_for_all_users(lock))
            stack.callback(os.close, descriptors[-1])
        if (index := _lock_one(descriptors)) is None:
            logging.getLogger(__name__).info("Waiting for a GPU that another job is using.")
        while index is None:
            time.sleep(SECONDS_BETWEEN_TRIES)
            index = _lock_one(descriptors)
        yield index


def _open_for_all_users(lock: Path) -> int:
    # In a sticky folder Linux refuses a plain O_CREAT on another user's file.
    with suppress(FileExistsError):
        lock.touch(exist_ok=False)
        lock.chmod(0o444)
    return os.open(lock, os.O_RDONLY | os.O_NOFOLLOW)


def _lock_one(descriptors: Sequence[int]) -> int | None:
    for index, descriptor in enumerate(descriptors):
        with suppress(BlockingIOError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return index
    return None
