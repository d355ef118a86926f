"""The folder beside the report, with each of its tables and plots as files for an article."""

import csv
import io
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ordrum.files import new_stem, replacing_together, write_text
from ordrum.plots.figures import Plot
from ordrum.study.report.contents import WRITTEN, exported_files
from ordrum.study.report.latex import latex
from ordrum.study.report.tables import Cell, Circular, Estimate, FormattedNumber, ReportTable
from ordrum.tables.formulas import as_text

DEMO_MARK = "Demo data, not a result."


class Exports:
    """Collects what the page shows, so that the folder has that and nothing else."""

    def __init__(self, demo: bool) -> None:
        self._demo = demo
        self._files: dict[str, bytes] = {}
        self._index: list[list[str]] = []
        self._table_stems: set[str] = set()
        self._plot_stems: set[str] = set()

    def table(self, table: ReportTable) -> str:
        """Returns the stem of its files."""
        if self._demo:
            table = replace(table, caption=f"{DEMO_MARK} {table.caption}")
        stem = new_stem(table.name, self._table_stems)
        self._add(f"{stem}.tsv", tsv(table).encode(), table)
        self._add(f"{stem}.tex", latex(table, stem).encode(), table)
        return stem

    def plot(self, plot: Plot) -> str:
        stem = new_stem(plot.name, self._plot_stems)
        if self._demo:
            plot.mark(DEMO_MARK)
        self._add(f"{stem}.svg", plot.svg.encode(), plot)
        self._add(f"{stem}.pdf", plot.pdf, plot)
        return stem

    def write(self, index: Path) -> None:
        """Replace the files of the last report, all or none. What the user put there stays."""
        with replacing_together(index, [file.name for file in exported_files(index)]) as scratch:
            for name, content in self._files.items():
                (scratch / name).write_bytes(content)
            listing = ReportTable("", "", ["File", "Caption", "Note"], self._index)
            write_text(scratch / index.name, tsv(listing))
            write_text(scratch / WRITTEN, "\n".join(self._files))

    def _add(self, name: str, content: bytes, shown: ReportTable | Plot) -> None:
        self._files[name] = content
        self._index.append([name, shown.caption, shown.note])


def tsv(table: ReportTable) -> str:
    named = zip(table.heads, table.columns, strict=True)
    columns = [column for head, cells in named for column in _split(head, cells)]
    stream = io.StringIO()
    csv.writer(stream, delimiter="\t", lineterminator="\n").writerows(zip(*columns, strict=True))
    return stream.getvalue()


def _split(head: str, cells: list[Cell]) -> Iterator[list[str]]:
    """A column, and one for each further part that its estimates have."""
    yield [_field(head), *map(_field, cells)]
    estimates = [cell if isinstance(cell, Estimate) else Estimate(None) for cell in cells]
    for parts in (("low", "high"), ("covered", "total")):
        if any(getattr(estimate, parts[0]) is not None for estimate in estimates):
            for part in parts:
                yield [_field(f"{head} {part}"), *(_field(getattr(e, part)) for e in estimates)]


def _field(cell: Cell) -> str:
    if isinstance(cell, Circular):
        return cell.text
    value = cell.value if isinstance(cell, FormattedNumber | Estimate) else cell
    if isinstance(value, str):
        return as_text(value)
    return "" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)
