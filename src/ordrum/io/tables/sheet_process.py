"""A script that prints the rows of the workbook on its standard input, within a limit on memory.

A file of a few kB can ask for gigabytes, by a cell far down or a long text in many cells, and
calamine then aborts its process.
"""

import io
import json
import sys
from contextlib import suppress

SCRIPT = __file__
MAX_SHEET_BYTES = 1 << 30


def main() -> None:
    """Print JSON Lines: the sheets with a cell, with a table and hidden, then the table's rows."""
    # Windows refuses by itself an allocation that the machine can't back.
    if sys.platform != "win32":
        import resource

        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_AS, (MAX_SHEET_BYTES, MAX_SHEET_BYTES))
    from python_calamine import SheetVisibleEnum, load_workbook

    book = load_workbook(io.BytesIO(sys.stdin.buffer.read()))
    hidden = [s.name for s in book.sheets_metadata if s.visible != SheetVisibleEnum.Visible]
    sheets = {
        name: rows
        for name in book.sheet_names
        if name not in hidden
        and (rows := book.get_sheet_by_name(name, load_merged_cells=False).to_python(False))
    }
    # Beside a table, a sheet with one cell a row holds notes.
    wide = [name for name, rows in sheets.items() if any(len(r) - r.count("") > 1 for r in rows)]
    tables = wide or list(sheets)
    print(json.dumps([list(sheets), tables, hidden]))
    for row in sheets[tables[0]] if tables else []:
        cells = [str(c).removesuffix(".0") if isinstance(c, float) else str(c) for c in row]
        print(json.dumps(cells if any(cells) else []))


if __name__ == "__main__":
    main()
