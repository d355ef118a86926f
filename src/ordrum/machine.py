"""What this process may use, and what it has used."""

import os
import re
import resource
import sys
from pathlib import Path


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
