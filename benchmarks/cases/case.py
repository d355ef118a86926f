"""What a case is, and what its sides have in common."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Self

CHECKOUT = Path(__file__).resolve().parents[2]
OURS, RELEASE, LATEST = "ordrum", "0.1.0", "0.2.0"
RELEASE_COMMITS = {RELEASE: "ff27b09", LATEST: "1a41723"}
THREADS = len(os.sched_getaffinity(0))
"""Only for use inside a side. The process that lists the cases still sees every core."""
SEED = object()
"""As an argument, it becomes the number of the repeat."""

Figures = dict[str, float]
"""`seconds` and `cpu` where they are known, and anything else that is worth comparing."""
Side = partial[Figures]
"""Runs in an empty folder, in a process of its own."""


@dataclass(frozen=True)
class Input:
    """As an argument, it becomes the path that `make` wrote, in this run or an earlier one."""

    name: str
    make: partial[Any]
    """Takes that path first."""
    by: str = OURS


@dataclass(frozen=True)
class Case:
    name: str
    ours: Side
    others: dict[str, Side] | None = None
    """By peer. One whose name starts with a release gets that release as its `ordrum`."""
    target: tuple[str, float] | None = None
    """Whom it should beat, and by how many times."""

    @property
    def group(self) -> str:
        return self.name.partition("/")[0]

    @property
    def sides(self) -> dict[str, Side]:
        return {OURS: self.ours, **(self.others or {})}

    def for_target(self) -> Self:
        return replace(self, others={self.target[0]: self.sides[self.target[0]]})


def timed(function: Callable[..., Any], *arguments: Any, **keys: Any) -> tuple[Any, Figures]:
    """A call's result, and its seconds on the clock and on all processors."""
    clock, cpu = time.perf_counter(), sum(os.times()[:4])
    result = function(*arguments, **keys)
    return result, {"seconds": time.perf_counter() - clock, "cpu": sum(os.times()[:4]) - cpu}


def with_path(folder: Path, side: Side) -> Figures:
    """Run a side with a folder's packages in place of the installed ones."""
    sys.path.insert(0, str(folder))
    return side()


def python(*arguments: object, **variables: str) -> Figures:
    """Time a whole process, with its start."""
    command = [sys.executable, "-P", *map(str, arguments)]
    return timed(subprocess.run, command, check=True, env=os.environ | variables)[1]


command = partial(python, "-c", "from ordrum.cli.main import app; app()")
"""The `ordrum` command of whichever release the side has."""
