"""A finished model's files, kept where Snakemake doesn't delete them.

Snakemake reruns training whenever a graph or corpus is rebuilt, even to the same bytes. Hard links
cost no space, and let such a job finish at once.
"""

import shutil
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ordrum.files import replacing, write_text

_STAMP = "key.txt"


def keep(folder: Path, key: str, outputs: Sequence[Path]) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    # A file system without hard links only loses the shortcut.
    with suppress(OSError):
        for output in outputs:
            (folder / output.name).hardlink_to(output)
        write_text(folder / _STAMP, _stamp(folder, key, outputs))


def restore(folder: Path, key: str, outputs: Sequence[Path]) -> bool:
    """Put the outputs back, if they were made from the same inputs, settings and code."""
    try:
        if (folder / _STAMP).read_text() != _stamp(folder, key, outputs):
            return False
    except FileNotFoundError:
        return False
    for output in outputs:
        output.unlink(missing_ok=True)
        with replacing(output) as scratch:
            scratch.hardlink_to(folder / output.name)
    return True


def _stamp(folder: Path, key: str, outputs: Sequence[Path]) -> str:
    """A link shares its content with the output, so an output that was edited must show."""
    return " ".join([key, *(str(_checksum(folder / output.name)) for output in outputs)])


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as stream:
        while block := stream.read(1 << 22):
            checksum = zlib.crc32(block, checksum)
    return checksum
