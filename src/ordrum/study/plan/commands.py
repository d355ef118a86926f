"""The params of a rule's command that say where things are, and so must rerun nothing."""

import os
import re
import shlex
import sys
from collections.abc import Callable
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

from ordrum import launch

Param = Callable[[Any, Any], str]

_MAY_HOLD_A_SECRET = re.compile(r"://.*[@?#]", re.DOTALL)
_numbers = count(1)


class Commands:
    def __init__(self, scripts: Path, *, in_conda: bool) -> None:
        self._scripts = scripts
        # A virtual environment can come before an activated conda environment on the PATH.
        self._python = '"$CONDA_PREFIX/bin/python" -s' if in_conda else shlex.quote(sys.executable)

    def __call__(self, script: str, *, long: bool = False) -> Param:
        """The start of a command, already quoted. A `long` one may pass the system's limits."""
        arguments = shlex.join(["-P", launch.__file__, str(self._scripts / script)])
        if long:
            # The limits hold for programs, and not for the shell's functions or its printf.
            piped = rf"""printf '%s\0' "$@" | {self._python} {arguments} {launch.PIPED}"""
            return untracked(f"job() {{ {piped}; }}; job")
        return untracked(f"{self._python} {arguments}")


def untracked(value: str | Path) -> Param:
    """Snakemake doesn't compare a param between runs if its function takes `input`."""
    return lambda wildcards, input: str(value)


def address(text: str | Callable[[Any], str] | None) -> Param:
    """Untracked, and kept out of the command if it may hold a password or a token."""
    return lambda wildcards, input: _hidden(text(wildcards) if callable(text) else text or "")


@cache
def _hidden(text: str) -> str:
    if not _MAY_HOLD_A_SECRET.search(text):
        return text
    name = f"{launch.HIDDEN}{next(_numbers)}"
    os.environ[name] = text
    return name
