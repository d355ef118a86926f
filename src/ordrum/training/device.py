"""Choosing where a job computes, so that jobs on one machine take turns on each GPU."""

import logging
import os
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Literal

from ordrum.errors import UserError
from ordrum.system import missing, remedy

logger = logging.getLogger(__name__)

Device = Literal["cpu", "cuda", "auto"]

LOCKS = Path(tempfile.gettempdir() if sys.platform == "win32" else "/tmp")
"""The folder for GPU lock files. TMPDIR won't do, since it can differ between a machine's jobs."""
SECONDS_BETWEEN_TRIES = 1.0
INSTALLING_TORCH = "https://pytorch.org/get-started/locally/"


class _UnusableGpu(Exception):
    """No GPU can be used. The message gives the cause, and then any remedy."""


class _NoGpu(_UnusableGpu):
    """The machine has no GPU, which is too common to deserve a warning."""


@contextmanager
def claimed_device(wanted: Device) -> Iterator[str]:
    """Yield "cpu" or the name of a working GPU, such as "cuda:0", that no other job of ours uses.

    It waits while every GPU is taken. The claim ends with the block, or with the process.
    """
    with ExitStack() as stack:
        try:
            device = "cpu" if wanted == "cpu" else stack.enter_context(_claimed_gpu())
        except _UnusableGpu as cause:
            if wanted == "cuda":
                raise UserError(
                    f"`device: cuda` needs a GPU, but {cause}\nTo do without, use `auto` or `cpu`."
                ) from cause
            level = logging.INFO if isinstance(cause, _NoGpu) else logging.WARNING
            logger.log(level, f"`device: auto` takes the CPU, since {cause}")
            device = "cpu"
        yield device


@contextmanager
def _claimed_gpu() -> Iterator[str]:
    # Only torch can tell whether there is a GPU, so this always deserves a warning.
    if missing(["torch"]):
        raise _UnusableGpu(f"torch is not installed. {remedy('torch')}")
    import torch

    # `is_available` would hide the cause. And until this has run, torch may count MIG cards that
    # it can't use.
    try:
        torch.cuda.init()
    except AssertionError as error:
        raise _NoGpu("this build of torch has no CUDA.") from error
    except RuntimeError as error:
        raise _diagnosis(error) from error
    with _first_free([_lock_file(i) for i in range(torch.cuda.device_count())]) as index:
        device = f"cuda:{index}"
        try:
            torch.ones(1, device=device).item()
        except RuntimeError as error:
            raise _diagnosis(error, device) from error
        # torch 2.13 gives outer products, as in attention over one token, to Triton and so to gcc.
        overrides = getattr(torch.backends, "python_native", None)
        with torch.cuda.device(index), overrides.triton.disabled() if overrides else nullcontext():
            try:
                yield device
            finally:
                torch.cuda.empty_cache()


def _diagnosis(error: RuntimeError, device: str | None = None) -> _UnusableGpu:
    """Explain a CUDA error by its message, since torch has no class for any of the causes."""
    import torch

    message, cuda = str(error), str(torch.version.cuda)
    wheel = f"torch=={torch.__version__.partition('+')[0]}"
    if "no NVIDIA driver" in message or "No CUDA GPUs" in message:
        return _NoGpu("this job sees no GPU.")
    if "driver on your system is too old" in message:
        advice = "Update it to 525 or later."
        if not cuda.startswith("12."):
            advice = (
                f"Update it to 580 or later, or with 525 or later install {wheel}+cu126 "
                f"(+cu129 for a Blackwell card), as {INSTALLING_TORCH} shows."
            )
        return _UnusableGpu(f"the NVIDIA driver is too old for torch's CUDA {cuda}. {advice}")
    if "no kernel image" in message:
        gpu = torch.cuda.get_device_properties(device)
        return _UnusableGpu(
            f"torch's build for CUDA {cuda} has no code for the {gpu.name}, of compute capability "
            f"{gpu.major}.{gpu.minor}. Install {wheel}+{'cu126' if gpu.major < 10 else 'cu129'}, "
            f"as {INSTALLING_TORCH} shows."
        )
    return _UnusableGpu(f"CUDA failed to start: {message.splitlines()[0].rstrip('.')}.")


def _lock_file(index: int) -> Path:
    """Name a GPU's lock file by its UUID, since its index depends on CUDA_VISIBLE_DEVICES."""
    import torch

    # A MIG slice may report its card's UUID. Its own is the one that made it visible.
    visible = dict(enumerate(os.environ.get("CUDA_VISIBLE_DEVICES", "").split(",")))
    uuid = visible.get(index, "").strip().replace("/", "-")
    if not uuid.startswith("MIG-"):
        uuid = str(torch.cuda.get_device_properties(index).uuid)
    return LOCKS / f"ordrum-gpu-{uuid}.lock"


@contextmanager
def _first_free(locks: Sequence[Path]) -> Iterator[int]:
    """Wait until one of the lock files is free, hold it in the block, and yield its index."""
    with ExitStack() as stack:
        descriptors = []
        for lock in locks:
            descriptors.append(_open_for_all_users(lock))
            stack.callback(os.close, descriptors[-1])
        if (index := _lock_one(descriptors)) is None:
            logger.info("Waiting for a GPU that another job is using.")
        while index is None:
            time.sleep(SECONDS_BETWEEN_TRIES)
            index = _lock_one(descriptors)
        yield index


def _open_for_all_users(lock: Path) -> int:
    # In a sticky folder Linux refuses a plain O_CREAT on another user's file.
    with suppress(FileExistsError):
        lock.touch(exist_ok=False)
        lock.chmod(0o444)
    return os.open(lock, os.O_RDONLY | getattr(os, "O_NOFOLLOW", 0))


def _lock_one(descriptors: Sequence[int]) -> int | None:
    """Lock the first of some open files that is free, and return its index."""
    for index, descriptor in enumerate(descriptors):
        with suppress(BlockingIOError, PermissionError):
            # filelock would need the right to write in another user's file.
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return index
    return None
