"""The one table of a spreadsheet."""

import json
import logging
import re
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

from ordrum.errors import UserError
from ordrum.tables.sheet_process import MAX_SHEET_BYTES, SCRIPT

logger = logging.getLogger(__name__)

SHEETS = (".xlsx", ".ods")


def sheet_rows(path: Path) -> Iterator[list[str]]:
    """Every row from the first, as text. An empty row has no cells, and an error cell is empty."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_SHEET_BYTES:
                raise _too_large(path)
    except (zipfile.BadZipFile, NotImplementedError, OSError, ValueError) as error:
        raise _damaged(path, error) from error
    command, pipe = [sys.executable, "-P", SCRIPT], subprocess.PIPE
    # Unlike Path.open, this gives an archive's member a descriptor that a process can inherit.
    with (
        open(path, "rb") as book,  # noqa: PTH123
        subprocess.Popen(command, stdin=book, stdout=pipe, stderr=pipe) as process,
    ):
        assert process.stdout and process.stderr
        rows = (json.loads(line) for line in process.stdout if line.endswith(b"\n"))
        sheets, tables, hidden = next(rows, ([], [], []))
        if len(tables) > 1:
            raise UserError(f"{path}: it has the sheets {', '.join(tables)}. Save one alone.")
        if len(sheets) > 1:
            logger.info(f"{path}: the sheet {tables[0]} is read, since no other has a table.")
        if hidden:
            logger.info(f"{path}: hidden sheets are not read: {', '.join(hidden)}.")
        yield from rows
        cause = process.stderr.read().decode(errors="replace").strip()
    if process.returncode:
        if re.search("memory alloc|MemoryError|limit exceeded|pointer is null", cause):
            raise _too_large(path)
        raise _damaged(path, cause.rpartition("\n")[2].split(": ", 1)[-1])


def _too_large(path: Path) -> UserError:
    return UserError(
        f"{path}: unpacked, the spreadsheet is past the limit of {MAX_SHEET_BYTES >> 30} "
        "GiB. Delete any stray cell far from the table, or save it as CSV."
    )


def _damaged(path: Path, cause: object) -> UserError:
    return UserError(
        f"{path}: the spreadsheet can't be read ({cause}). If it is damaged, has a password or is "
        "of another format, save it again."
    )
