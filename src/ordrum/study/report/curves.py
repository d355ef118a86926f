"""Small multiples of something by epoch: a panel for each model, and a line for each run."""

from collections.abc import Mapping, Sequence

from matplotlib.ticker import MaxNLocator

from ordrum.plots.figures import COLOURS, Plot, new_panels, wrapped
from ordrum.study.report.blocks import Block, folded_if
from ordrum.study.report.contents import MAX_SHOWN
from ordrum.study.report.names import first_of

_PANELS_LEFT_OPEN = 12
_STYLES = ("o-", "s--")

Curves = Mapping[str, Sequence[Sequence[float | None]]]
"""For each of up to two quantities, each run's values from the first epoch on."""


def curve_plot(
    models: Mapping[str, Curves], *, same_scale: bool, name: str, caption: str, note: str
) -> list[Block]:
    shown = list(models.items())[:MAX_SHOWN]
    if not shown:
        return []
    with new_panels(len(shown), 2.4, 1.8) as (figure, panels):
        legend = {}
        for panel, (model, curves) in zip(panels, shown, strict=True):
            for (label, runs), colour, style in zip(curves.items(), COLOURS, _STYLES, strict=False):
                for run in runs:
                    if points := [(n, y) for n, y in enumerate(run, 1) if y is not None]:
                        x, y = zip(*points, strict=True)
                        [legend[label]] = panel.plot(x, y, style, color=colour, ms=2, lw=1)
            panel.set_title(wrapped(model, 28))
            panel.xaxis.set_major_locator(MaxNLocator(4, integer=True, min_n_ticks=1))
            panel.yaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
            panel.grid(axis="y")
        if same_scale:
            ends = [end for panel in panels for end in panel.get_ylim()]
            for panel in panels:
                panel.set_ylim(min(ends), max(ends))
        figure.legend(legend.values(), legend.keys(), loc="outside upper left", ncols=2)
        figure.supxlabel("epoch", fontsize=9)
        plot = Plot(figure, name, caption, note + first_of(len(shown), len(models)))
    return folded_if(len(shown) > _PANELS_LEFT_OPEN, caption, [plot])
