"""Plots as SVG, in the page's colours and with the same bytes each time."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from math import ceil
from typing import Any

import matplotlib.style
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure

INK, MUTED, RULE = "#1d2733", "#5b6775", "#dde2e8"
BLUE, ORANGE = "#0b5c9e", "#c25e00"
COLOURS = (BLUE, ORANGE, "#00795c", "#a3408a", "#6b5b00", "#b3202c", "#4b4fb5", MUTED)
_ID = re.compile(r' id="|href="#|url\(#')
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

STYLE: dict[str, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "ordrum",
    "text.parse_math": False,
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans"],
    "text.color": INK,
    "axes.labelcolor": MUTED,
    "axes.edgecolor": MUTED,
    "axes.titlesize": 9,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "grid.color": RULE,
    "legend.frameon": False,
}


@dataclass(frozen=True)
class Plot:
    name: str
    """The stem of its exported file."""
    caption: str
    svg: str
    width: float
    note: str = ""

    def inline(self, prefix: str) -> Markup:
        """matplotlib uses the same ids in every figure, and a page's ids must differ."""
        body = re.sub(r'<g id="[^"]*"', "<g", self.svg.partition("<svg ")[2])
        body = re.sub(r"<[^<>]*>", lambda tag: _ID.sub(rf"\g<0>{prefix}-", tag[0]), body)
        return Markup('<svg role="img" aria-label="{}" ').format(self.caption) + Markup(body)


@contextmanager
def new_figure(width: float, height: float) -> Iterator[Figure]:
    """Sizes are in inches. A user's own matplotlib settings don't apply inside the block."""
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        # Text stays text, and the reader's fonts draw it.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield Figure(figsize=(width, height), layout="constrained")


@contextmanager
def new_panels(
    count: int, width: float, height: float, most_columns: int = 4
) -> Iterator[tuple[Figure, list[Axes]]]:
    """Small multiples, each of the given size."""
    rows = ceil(count / most_columns)
    columns = ceil(count / rows)
    with new_figure(columns * width + 0.3, rows * height + 0.5) as figure:
        grid = figure.add_gridspec(rows, columns)
        yield figure, [figure.add_subplot(grid[place]) for place in range(count)]


def finished(figure: Figure, name: str, caption: str, note: str = "") -> Plot:
    """Call it inside `new_figure`."""
    stream = io.StringIO()
    metadata = dict.fromkeys(("Date", "Creator", "Format", "Type"))
    figure.savefig(stream, format="svg", metadata=metadata, transparent=True)
    return Plot(
        name, caption, _NOT_XML.sub("\ufffd", stream.getvalue()), figure.get_figwidth(), note
    )


def wrapped(text: str, width: int) -> str:
    """The name of a grid's model is broken before one of its settings, if it can be."""
    lines = [""]
    for part in re.findall(rf".(?:(?!\.[a-z]|\().){{0,{width - 1}}}", text):
        if len(lines[-1] + part.rstrip()) > width:
            lines.append("")
        lines[-1] += part
    return "\n".join(lines)
