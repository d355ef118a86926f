"""The packages that an installation may lack, and how to get each."""

import shlex
import sys
from collections.abc import Iterable
from importlib.util import find_spec

from ordrum.errors import UserError

REQUIREMENTS = {
    "torch": ["torch>=2.11"],
    "triton": ["triton>=3.6"],
    "gensim": ["gensim>=4.4"],
    "snakemake": ["snakemake>=9.27,<10", "snakemake-executor-plugin-slurm>=2.7.1"],
}
"""A remedy names these, since no package index has ordrum and its extras."""


def missing(packages: Iterable[str]) -> list[str]:
    """Those that are optional and not installed. None is imported."""
    return [name for name in packages if name in REQUIREMENTS and not find_spec(name)]


def remedy(package: str, python: str = sys.executable) -> str:
    """A sentence that ends in the command, if there is one."""
    if package == "gensim" and sys.version_info >= (3, 14):
        return "It can't be installed on Python 3.14 or later: use Python 3.11 to 3.13."
    if package == "triton" and sys.platform != "linux":
        return "It runs on Linux only."
    command = [python, "-m", "pip", "install", *REQUIREMENTS[package]]
    if package == "snakemake":
        # Its dependency immutables has no wheel for 3.14. This builds it as pure Python.
        command = ["CC=true", *command, "--no-cache-dir"]
    return f"Install it with: {shlex.join(command)}"


def unmet_need(user: str, packages: Iterable[str]) -> str | None:
    """The message for the first package that `user` lacks. torch brings triton along."""
    for name in missing(packages):
        return f"{user} needs {name}, which is not installed. {remedy(name)}"
    return None


def require(user: str, *packages: str) -> None:
    if message := unmet_need(user, packages):
        raise UserError(message)
