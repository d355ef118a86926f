"""What this process may use, and what it has used."""

import math
import os
import re
import resource
import sys
from collections.abc import Iterator
from contextlib import suppress
from numbers import Integral
from pathlib import Path, PurePosixPath

from ordrum.errors import UserError

MAX_THREADS = 1024
OWN_CGROUPS, CGROUP_ROOT = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def usable_cores() -> int:
    """Count the cores that a scheduler or a container's CPU quota leaves to this process."""
    if sys.platform == "linux":
        return min(len(os.sched_getaffinity(0)), MAX_THREADS, *_cpu_quotas())
    return os.cpu_count() or 1


def _cpu_quotas() -> Iterator[int]:
    """Yield the quota of this process's cgroup and of each above it, rounded up to whole cores."""
    lines = os.fsdecode(OWN_CGROUPS.read_bytes()).splitlines() if OWN_CGROUPS.exists() else []
    for line in lines:
        _, controllers, name = line.split(":", 2)
        if not controllers:  # Version 2.
            root, files = CGROUP_ROOT, ["cpu.max"]
        elif "cpu" in controllers.split(","):
            root, files = CGROUP_ROOT / "cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"]
        else:
            continue
        own = PurePosixPath(name.lstrip("/"))
        # A container sees only its own part of the tree. No quota is `max`, -1 or no file.
        for group in (own, *own.parents):
            with suppress(OSError, ValueError):
                text = b" ".join((root / group / file).read_bytes() for file in files)
                quota, period = map(int, text.split())
                if quota > 0:
                    yield math.ceil(quota / period)


def peak_memory_mb() -> float:
    """On Linux, `ru_maxrss` starts from the size of the parent process."""
    if sys.platform != "linux":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    [kilobytes] = re.findall(rb"VmHWM:\s*(\d+)", Path("/proc/self/status").read_bytes())
    return int(kilobytes) * 1024 / 1e6


def thread_count(threads: int | None) -> int:
    """The threads that a caller gave, or else one for each core."""
    if threads is not None and not (isinstance(threads, Integral) and 1 <= threads <= MAX_THREADS):
        raise UserError(f"threads: give a whole number from 1 to {MAX_THREADS:,}, not {threads!r}.")
    return int(threads or usable_cores())
