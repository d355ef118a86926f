"""A contrast's figures. Each function returns None if it has nothing to draw."""

from itertools import pairwise

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ordrum.contrasts.records import Evidence, Step, Typical
from ordrum.errors import UserError
from ordrum.plots.figures import ARTICLE_WIDTH, BLUE, COLOURS, INK, MUTED, Plot, new_figure
from ordrum.plots.intervals import Point, interval_plot

_MAX_PANELS = 4
_MAX_LINES = 4
_LONGEST_LABEL = 24


def ranking_plot(table: pd.DataFrame, count: int) -> Plot | None:
    top = table[table.reason == ""].head(count or 20)
    points = {
        row.word: Point(row.distance, row.low, row.high, filled=row.q < 0.05)
        for row in top.itertuples()
    }
    if not points:
        return None
    return interval_plot(
        {"Distance": points},
        list(points),
        zero=True,
        name="words",
        caption="The words that differ most, with 95% intervals.",
        note="0 is the same use in all slices, and 1 nothing in common. A filled dot has q < .05.",
    )


def word_plot(evidence: Evidence, by: str) -> Plot | None:
    """Its path, above the context words of some slices: for periods, from the first to the last."""
    slices = [each for each in evidence.slices if each.contexts]
    if evidence.path and len(slices) > _MAX_PANELS:
        slices = [slices[round(i)] for i in np.linspace(0, len(slices) - 1, _MAX_PANELS)]
    slices = slices[: 2 * _MAX_PANELS]
    rows = bool(evidence.path) + -(-len(slices) // _MAX_PANELS)
    if not rows:
        return None
    columns = min(max(len(slices), 1), _MAX_PANELS)
    colours = dict(zip((each.slice for each in slices), COLOURS, strict=False))
    with new_figure(ARTICLE_WIDTH, 0.3 + 1.9 * rows) as figure:
        parts = figure.subfigures(rows, squeeze=False)[:, 0]
        if evidence.path:
            panel = parts[0].add_subplot(xlabel=by, ylabel="earlier use ↔ later use")
            panel.set_title(_short(evidence.word), fontweight="bold")
            _draw_path(panel, evidence.path, colours if len(evidence.slices) == len(slices) else {})
        for place, each in enumerate(slices):
            part = parts[bool(evidence.path) + place // columns]
            panel = part.add_subplot(1, columns, place % columns + 1)
            _draw_contexts(panel, each, colours[each.slice])
            panel.set_xlim(0, max(z for other in slices for _, z in other.contexts))
    note = "The bars show the words that stand beside it more often in a slice than in the others."
    if evidence.path:
        note = f"A dot is the mean place of its uses at one time, with a 95% interval. {note}"
    return Plot(figure, f"word-{evidence.word}", f"How “{evidence.word}” is used.", note)


def cosine_plot(table: pd.DataFrame, ordered: bool) -> Plot | None:
    """Lines over periods if there are few words, and otherwise a panel for each word."""
    if not isinstance(table, pd.DataFrame) or "cosine" not in table:
        raise UserError("Give `plot` a word, or a table from `cosine` or `axis`.")
    if table.cosine.isna().all():
        return None
    if "axis" in table:
        labels, axis = table.word, table["axis"].iloc[0]
        name, measure = f"axis-{axis}", f"cosine with the axis {axis}"
    else:
        labels, name, measure = table["first"] + " and " + table["second"], "cosines", "cosine"
    slices, caption = (
        list(table.slice.unique()),
        f"The {measure} in each slice, with 95% intervals.",
    )
    series = {
        str(label): {r.slice: Point(r.cosine, r.low, r.high) for r in rows.dropna().itertuples()}
        for label, rows in table.groupby(labels, sort=False)
    }
    if not ordered or len(series) > _MAX_LINES:
        return interval_plot(series, slices, zero=True, name=name, caption=caption, note="")
    with new_figure(ARTICLE_WIDTH, 2.8) as figure:
        panel, lines = figure.add_subplot(ylabel=_short(measure, 45)), []
        for number, points in enumerate(series.values()):
            shift = 0.4 * (number - (len(series) - 1) / 2) / _MAX_LINES
            places = [slices.index(each) + shift for each in points]
            values, colour = [point.value for point in points.values()], COLOURS[number]
            lines += panel.plot(places, values, "o-", color=colour, markersize=3.5, linewidth=1)
            lows, highs = ([getattr(p, end) for p in points.values()] for end in ("low", "high"))
            panel.vlines(places, lows, highs, color=colour, linewidth=1)
        every = -(-sum(len(each) + 3 for each in slices) // 70)
        panel.set_xticks(range(0, len(slices), every), slices[::every])
        panel.set_xlim(-0.5, len(slices) - 0.5)
        panel.grid(axis="y")
        figure.legend(lines, list(map(_short, series)), loc="outside upper left", ncols=2)
    return Plot(figure, name, caption)


def _draw_path(panel: Axes, path: list[Step], colours: dict[str, str]) -> None:
    panel.axhline(0, color=MUTED, linewidth=0.6)
    for step in path:
        colour = colours.get(step.slice, BLUE)
        if step.low is not None and step.high is not None:
            panel.plot([step.time] * 2, [step.low, step.high], color=colour, linewidth=1, alpha=0.6)
        panel.plot(step.time, step.position, "o", color=colour, markersize=3.5)
    for earlier, later in pairwise(path if colours else []):
        if earlier.slice != later.slice:
            panel.axvline((earlier.time + later.time) / 2, color=MUTED, linewidth=0.6, ls=":")
    # The wide interval of a thin step would flatten all the others.
    limit = 1.6 * max(0.05, *(abs(step.position) for step in path))
    panel.set_ylim(-limit, limit)
    panel.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))


def _draw_contexts(panel: Axes, typical: Typical, colour: str) -> None:
    words, scores = zip(*typical.contexts, strict=True)
    panel.barh(range(len(words)), scores, color=colour, height=0.6)
    panel.set_yticks(range(len(words)), list(map(_short, words)), color=INK)
    panel.set(ylim=(7.6, -0.6), xlabel="z", title=_short(typical.slice))
    panel.tick_params(axis="y", length=0)


def _short(text: str, longest: int = _LONGEST_LABEL) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"
