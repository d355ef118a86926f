"""The folder beside the report, with each of its tables and plots as files for an article."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ordrum.files import replacing, write_text
from ordrum.plots.figures import Plot
from ordrum.study.report.contents import WRITTEN, exported_files
from ordrum.study.report.latex import latex
from ordrum.study.report.tables import Cell, Circular, Estimate, Number, Table
from ordrum.tables.formulas import as_text

DEMO_MARK = "Demo data, not a result."
_LONGEST_STEM = 200


class Exports:
    """Collects what the page shows, so that the folder has that and nothing else."""

    def __init__(self, demo: bool) -> None:
        self._demo = demo
        self._files: dict[str, bytes] = {}
        self._index: list[list[str]] = []
        self._stems: set[str] = set()

    def table(self, table: Table) -> str:
        """Returns the stem of its files."""
        if self._demo:
            table = replace(table, caption=f"{DEMO_MARK} {table.caption}")
        stem = self._stem(table.name, "table")
        self._add(f"{stem}.tsv", tsv(table).encode(), table)
        self._add(f"{stem}.tex", latex(table, stem).encode(), table)
        return stem

    def plot(self, plot: Plot) -> str:
        stem = self._stem(plot.name, "plot")
        if self._demo:
            plot.mark(DEMO_MARK)
        self._add(f"{stem}.svg", plot.svg.encode(), plot)
        self._add(f"{stem}.pdf", plot.pdf, plot)
        return stem

    def write(self, index: Path) -> None:
        """What an earlier report left goes, and what the user put there stays."""
        for file in exported_files(index):
            file.unlink(missing_ok=True)
        write_text(index.with_name(WRITTEN), "\n".join(self._files))
        for name, content in self._files.items():
            with replacing(index.with_name(name)) as scratch:
                scratch.write_bytes(content)
        write_text(index, tsv(Table("", "", ["File", "Caption", "Note"], self._index)))

    def _add(self, name: str, content: bytes, shown: Table | Plot) -> None:
        self._files[name] = content
        self._index.append([name, shown.caption, shown.note])

    def _stem(self, name: str, kind: str) -> str:
        """Safe in a path and in LaTeX, and unique also where letter case is ignored."""
        safe = re.sub(r"[\W_]+", "-", name.lower()).strip("-")
        stem = base = safe.encode()[:_LONGEST_STEM].decode(errors="ignore")
        number = 1
        while f"{kind}/{stem}" in self._stems:
            number += 1
            stem = f"{base}-{number}"
        self._stems.add(f"{kind}/{stem}")
        return stem


def tsv(table: Table) -> str:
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
    value = cell.value if isinstance(cell, Number | Estimate) else cell
    if isinstance(value, str):
        return as_text(value)
    return "" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)
