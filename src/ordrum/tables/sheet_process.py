"""A script that prints a workbook's rows as JSON Lines, within a limit on its memory.

A file of a few kB can ask for gigabytes, by a cell far down or a long text in many cells, and
calamine then aborts its process.
"""

import json
import resource
import sys
from contextlib import suppress

SCRIPT = __file__
MAX_BYTES = 1 << 30


def main(path: str) -> None:
    """First the names of all sheets with a cell and of those with a table, then that one's rows."""
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_AS, (MAX_BYTES, MAX_BYTES))
    from python_calamine import load_workbook

    book = load_workbook(path)
    sheets = {
        name: rows
        for name in book.sheet_names
        if (rows := book.get_sheet_by_name(name, load_merged_cells=False).to_python(False))
    }
    # Beside a table, a sheet with one cell a row holds notes.
    wide = [name for name, rows in sheets.items() if any(len(r) - r.count("") > 1 for r in rows)]
    tables = wide or list(sheets)
    print(json.dumps([list(sheets), tables]))
    for row in sheets[tables[0]] if tables else []:
        cells = [str(c).removesuffix(".0") if isinstance(c, float) else str(c) for c in row]
        print(json.dumps(cells if any(cells) else []))


if __name__ == "__main__":
    main(sys.argv[1])
