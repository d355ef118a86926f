"""Plots as SVG and PDF, in the page's colours and with the same bytes each time."""

import io
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Any

import matplotlib.style
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure

INK, MUTED, RULE = "#1d2733", "#5b6775", "#dde2e8"
BLUE, ORANGE = "#0b5c9e", "#c25e00"
COLOURS = (BLUE, ORANGE, "#00795c", "#a3408a", "#6b5b00", "#b3202c", "#4b4fb5", MUTED)
PAGE_WIDTH, ARTICLE_WIDTH, PHONE_WIDTH = 10.5, 6.2, 3.6
"""In inches. An article's text is 5 wide, which makes the PDF's letters about 7 points."""
_ID = re.compile(r' id="|href="#|url\(#')
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

STYLE: dict[str, Any] = {
    "svg.fonttype": "none",
    # Publishers refuse Type 3 fonts, which are matplotlib's default.
    "pdf.fonttype": 42,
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


class Sheet(Figure):
    """A figure that can lay its panels out for pages of several widths."""

    fit: Callable[[float], None] | None = None
    """Takes the width that there is room for."""

    def arrange(self, most_columns: float, margin: float, width: float, height: float) -> int:
        """Set the panels in rows, each of the given size. Returns the number of columns."""
        rows = ceil(len(self.axes) / max(1, int(most_columns)))
        grid = self.add_gridspec(rows, columns := ceil(len(self.axes) / rows), wspace=0.05)
        for place, panel in enumerate(self.axes):
            panel.set_subplotspec(grid[place])
        self.set_size_inches(margin + columns * width, 0.4 + rows * height)
        return columns

    def savefig(self, *arguments: Any, **keys: Any) -> None:
        """With the fonts that publishers take, also where a user saves it."""
        with matplotlib.style.context(STYLE):
            super().savefig(*arguments, **keys)

    def _repr_png_(self) -> bytes:
        """A notebook shows a plain figure only once pyplot has been imported."""
        stream = io.BytesIO()
        with _styled():
            self.savefig(stream, format="png")
        return stream.getvalue()


@dataclass(frozen=True)
class Plot:
    figure: Sheet
    name: str
    """The stem of its exported files."""
    caption: str
    note: str = ""
    has_phone_layout: bool = False

    def mark(self, text: str) -> None:
        """Write a warning in the corner, before any file is made."""
        with _styled():
            self.figure.suptitle(text, x=0.99, ha="right", fontsize=7, color=ORANGE)

    def for_article(self) -> Sheet:
        """The figure, laid out as in the PDF."""
        with _styled():
            if self.figure.fit:
                self.figure.fit(ARTICLE_WIDTH)
        return self.figure

    @cached_property
    def svg(self) -> str:
        return self._svg(PAGE_WIDTH)

    @property
    def pdf(self) -> bytes:
        return self._saved("pdf", ARTICLE_WIDTH, ("CreationDate", "Creator", "Producer"))

    def inline(self, prefix: str, for_phone: bool = False) -> Markup:
        """matplotlib uses the same ids in every figure, and a page's ids must differ."""
        body = (self._svg(PHONE_WIDTH) if for_phone else self.svg).partition("<svg ")[2]
        body = re.sub(r'<g id="[^"]*"', "<g", body)
        body = re.sub(r"<[^<>]*>", lambda tag: _ID.sub(rf"\g<0>{prefix}-", tag[0]), body)
        width = body.partition('width="')[2].partition('"')[0]
        start = Markup('<svg role="img" aria-label="{}" style="--width: {}" ')
        return start.format(self.caption, width) + Markup(body)

    def _svg(self, width: float) -> str:
        text = self._saved("svg", width, ("Date", "Creator", "Format", "Type")).decode()
        return _NOT_XML.sub("\ufffd", text)

    def _saved(self, kind: str, width: float, left_out: Sequence[str]) -> bytes:
        stream = io.BytesIO()
        with _styled():
            if self.figure.fit:
                self.figure.fit(width)
            metadata = dict.fromkeys(left_out)
            self.figure.savefig(stream, format=kind, metadata=metadata, transparent=True)
        return stream.getvalue()


@contextmanager
def _styled() -> Iterator[None]:
    """A user's own matplotlib settings don't apply inside the block."""
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        # In SVG, text stays text, and the reader's fonts draw it.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


@contextmanager
def new_figure(width: float = 1, height: float = 1) -> Iterator[Sheet]:
    """Sizes are in inches. Draw inside the block."""
    with _styled():
        yield Sheet(figsize=(width, height), layout="constrained")


@contextmanager
def new_panels(count: int, width: float, height: float) -> Iterator[tuple[Sheet, list[Axes]]]:
    """Small multiples, each of the given size."""

    def fit(room: float) -> None:
        # More than four rows would be scaled down to fit a page anyway.
        figure.arrange(min(4, max(room // width, ceil(count / 4))), 0.3, width, height)

    with new_figure() as figure:
        figure.fit = fit
        yield figure, [figure.add_subplot() for _ in range(count)]


def wrapped(text: str, width: int) -> str:
    """The name of a grid's model is broken before one of its settings, if it can be."""
    lines = [""]
    for part in re.findall(rf".(?:(?!\.[a-z]|\().){{0,{width - 1}}}", text):
        if len(lines[-1] + part.rstrip()) > width:
            lines.append("")
        lines[-1] += part
    return "\n".join(lines)
