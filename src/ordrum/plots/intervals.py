"""A plot of estimates with their intervals: a row for each model, and a panel for each task."""

import textwrap
from collections.abc import Mapping, Sequence
from math import ceil, isnan, nan
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ordrum.plots.figures import BLUE, INK, MUTED, Plot, new_figure

_PANEL_WIDTH, _ROW_HEIGHT, _LETTER_WIDTH = 1.45, 0.19, 0.066
REFERENCE_STYLE: dict[str, Any] = {"color": MUTED, "linestyle": "--", "linewidth": 0.9}


class Point(NamedTuple):
    value: float
    low: float | None
    high: float | None
    colour: str = BLUE
    filled: bool = True


class Reference(NamedTuple):
    """A level to compare with, which every panel shows."""

    name: str
    values: Mapping[str, float]
    """By the row's label."""


Panels = Mapping[str, Mapping[str, Point]]
"""By the panel's title, then the row's label."""


def interval_plot(
    panels: Panels,
    labels: Sequence[str],
    *,
    zero: bool,
    name: str,
    caption: str,
    note: str,
    measure: str = "",
    ends: Sequence[str] = (),
    reference: Reference | None = None,
) -> Plot:
    """Draw the panels side by side.

    With a `measure`, which names the values of all panels, they share their scale. `ends` then says
    what its low and its high values mean.
    """
    levels = [reference.values.get(label, nan) for label in labels] if reference else []
    lines = len(labels) + len(ends) + bool(reference)
    margin = 0.3 + _LETTER_WIDTH * max(map(len, labels))

    def fit(room: float) -> None:
        most = max(1, (room - margin) // _PANEL_WIDTH)
        rows = ceil(len(panels) / most)
        width = min(2.3, max(_PANEL_WIDTH, (room - margin) / ceil(len(panels) / rows)))
        columns = figure.arrange(most, margin, width, 0.7 + _ROW_HEIGHT * lines)
        for place, panel in enumerate(figure.axes):
            shown = () if place % columns else labels
            panel.set_yticks(range(len(shown)), shown, color=INK)

    with new_figure() as figure:
        figure.fit = fit
        for title, points in panels.items():
            panel = figure.add_subplot()
            _draw(panel, [points.get(label) for label in labels])
            panel.set_title("\n".join(textwrap.fill(line, 20) for line in title.split("\n")))
            if zero:
                panel.axvline(0, color=INK, linewidth=0.8, zorder=1)
            if reference and not all(map(isnan, levels)):
                rows = np.arange(len(labels) + 1) - 0.5
                line = panel.stairs(
                    levels, rows, orientation="horizontal", baseline=None, **REFERENCE_STYLE
                )
                if not figure.legends:
                    figure.legend([line], [reference.name], loc="outside upper right", fontsize=8)
        if measure:
            sides = [f"← {ends[0]}", f"{ends[1]} →"] if ends else []
            figure.supxlabel(
                "\n".join([*textwrap.wrap(measure, 30), *sides]), color=MUTED, fontsize="medium"
            )
            for panel in figure.axes[1:]:
                panel.sharex(figure.axes[0])
            figure.axes[0].autoscale(axis="x")
        return Plot(figure, name, caption, note, has_phone_layout=zero)


def _draw(panel: Axes, points: Sequence[Point | None]) -> None:
    present = [(row, point) for row, point in enumerate(points) if point]
    for row in range(0, len(points), 2):
        panel.axhspan(row - 0.5, row + 0.5, color="#f4f7fa", linewidth=0, zorder=0)
    for row, point in present:
        if point.low is not None and point.high is not None:
            panel.plot([point.low, point.high], [row, row], color=point.colour, linewidth=1.3)
    panel.scatter(
        [point.value for _, point in present],
        [row for row, _ in present],
        s=20,
        facecolors=[point.colour if point.filled else "white" for _, point in present],
        edgecolors=[point.colour for _, point in present],
        zorder=3,
    )
    panel.set(ylim=(len(points) - 0.5, -0.5), yticks=[])
    panel.margins(x=0.08)
    panel.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    panel.spines["left"].set_visible(False)
    panel.tick_params(axis="y", length=0)
    panel.grid(axis="x")
