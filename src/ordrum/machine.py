"""What this process may use, and what it has used."""

import os
import re
import resource
import sys
from numbers import Integral
from pathlib import Path

from ordrum.errors import UserError


def usable_cores() -> int:
    """Those that a scheduler or container has left to this process."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def peak_memory_mb() -> float:
    """On Linux, `ru_maxrss` starts from the size of the parent process."""
    if sys.platform != "linux":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    [kilobytes] = re.findall(rb"VmHWM:\s*(\d+)", Path("/proc/self/status").read_bytes())
    return int(kilobytes) * 1024 / 1e6


def thread_count(threads: int | None) -> int:
    """The threads that a caller gave, or else one for each core."""
    if threads is not None and (not isinstance(threads, Integral) or threads < 1):
        raise UserError(f"threads: give a whole number of 1 or more, not {threads!r}.")
    return int(threads or usable_cores())
