"""A spreadsheet with a header, and a document a row."""

from collections.abc import Iterator

from ordrum.corpus.formats.table import TableFormat, TextRow, heading, is_data, named
from ordrum.io.tables.rows import MAX_TITLES, SHEETS, sheet_rows
from ordrum.registry import register


@register
class Xlsx(TableFormat):
    name = "xlsx"
    suffixes = SHEETS

    def rows(self) -> Iterator[TextRow]:
        rows = enumerate(sheet_rows(self.path), 1)
        above: list[list[str]] = []
        for _, cells in rows:
            names = list(map(heading, cells))
            if self.is_header(names, above):
                break
            above.append(names)
            if len(above) > MAX_TITLES:
                raise self.no_header("row", above)
        else:
            raise self.no_header("row", above)
        for number, cells in rows:
            yield f"row {number}", named(cells, names) if is_data(cells, names) else None
