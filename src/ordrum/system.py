"""What the machine offers this process: cores, memory, installed packages and progress bars."""

import atexit
import gc
import io
import math
import os
import re
import shlex
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from numbers import Integral
from pathlib import Path, PurePosixPath
from typing import Any

from ordrum.errors import UserError

MAX_THREADS = 1024
OWN_CGROUPS, CGROUP_ROOT = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
LOCKS_OPEN_FILES = sys.platform == "win32"
"""Whether the system refuses to replace or delete a file that is open or mapped."""
QUIET = "ORDRUM_NO_PROGRESS"
"""The environment variable that hides progress bars when it is set."""
REQUIREMENTS = {
    "torch": ["torch>=2.11"],
    "triton": ["triton>=3.6"],
    "gensim": ["gensim>=4.4"],
    "model2vec": ["model2vec>=0.13"],
    **{name: ["bokeh>=3.9", "openTSNE>=1.0.4"] for name in ("bokeh", "openTSNE")},
    "sentence_transformers": ["sentence-transformers>=3.4"],
    "snakemake": ["snakemake>=9.27,<10"],
    "snakemake_executor_plugin_slurm": ["snakemake-executor-plugin-slurm>=2.7.1"],
}
"""What pip must install for each optional package, by the name that it is imported as."""
_ALLOCATIONS_PER_COLLECTION = 200_000  # Python's own number is 700.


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
    """Return the most memory that this process has held at once, in megabytes."""
    if sys.platform == "linux":
        # Here `ru_maxrss` would start from the size of the parent process.
        [kilobytes] = re.findall(rb"VmHWM:\s*(\d+)", Path("/proc/self/status").read_bytes())
        peak = int(kilobytes) * 1024
    elif sys.platform == "win32":
        import psutil

        peak = psutil.Process().memory_info().peak_wset
    else:
        import resource

        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 1e6


def thread_count(threads: int | None) -> int:
    """Check the number of threads that a caller gave. None gives one for each usable core."""
    if threads is not None and not (isinstance(threads, Integral) and 1 <= threads <= MAX_THREADS):
        raise UserError(f"threads: give a whole number from 1 to {MAX_THREADS:,}, not {threads!r}.")
    return int(threads or usable_cores())


@contextmanager
def collector_paused() -> Iterator[None]:
    """Turn off garbage collection in the block, to speed up work that makes many objects."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def set_up_process() -> None:
    """Set up output and garbage collection for a process that runs nothing but ordrum.

    Files and pipes get UTF-8, since the local encoding may lack a word's letters. Garbage is
    collected seldom and not at exit, which saves a third of a second.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            if stream.isatty():
                stream.reconfigure(errors="backslashreplace")
            else:
                stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    atexit.register(_skip_last_collections)


def _skip_last_collections() -> None:
    # Triton, which torch may load, prints a page of warnings about what is not collected.
    if "triton" not in sys.modules:
        gc.freeze()


def missing(packages: Iterable[str]) -> list[str]:
    """List the optional packages among `packages` that are not installed, without importing any."""
    return [name for name in packages if name in REQUIREMENTS and not find_spec(name)]


def remedy(package: str, python: str = sys.executable) -> str:
    """Tell the user how to install an optional package, or why it can't be installed."""
    if package == "gensim" and sys.version_info >= (3, 14):
        return "It can't be installed on Python 3.14 or later: use Python 3.11 to 3.13."
    if package == "triton" and sys.platform != "linux":
        return "It runs on Linux only."
    command = [python, "-m", "pip", "install", *REQUIREMENTS[package]]
    if sys.platform == "win32":
        # cmd.exe knows no single quotes.
        quoted = (f'"{part}"' if re.search("[ <>]", part) else part for part in command)
        return f"Install it with: {' '.join(quoted)}"
    if package == "snakemake":
        # Its dependency immutables has no wheel for 3.14. This builds it as pure Python.
        command = ["CC=true", *command, "--no-cache-dir"]
    return f"Install it with: {shlex.join(command)}"


def unmet_need(user: str, packages: Iterable[str]) -> str | None:
    """Say that the feature called `user` needs a missing package, or return None if none is.

    Only the first is named, since installing torch brings triton along.
    """
    for name in missing(packages):
        return f"{user} needs {name}, which is not installed. {remedy(name)}"
    return None


def require(user: str, *packages: str) -> None:
    """Raise a UserError if the feature called `user` needs a package that is not installed."""
    if message := unmet_need(user, packages):
        raise UserError(message)


def progress_bar(description: str, total: float | None, unit: str, initial: float = 0) -> Any:
    """Make a tqdm progress bar, which is drawn only on a terminal or in a notebook."""
    with warnings.catch_warnings():
        # Without ipywidgets, tqdm warns that it draws its plain bar.
        warnings.simplefilter("ignore")
        from tqdm.auto import tqdm

    is_seen = sys.stderr.isatty() or "ipykernel" in sys.modules
    return tqdm(
        desc=description,
        total=total,
        initial=initial,
        unit=unit,
        unit_scale=unit in (" tokens", " words", "B"),
        leave=False,
        disable=not is_seen or QUIET in os.environ,
    )
