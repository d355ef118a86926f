"""The report's section on hyperparameter tuning: each trial's score on `dev`, and the choice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from ordrum.io.figures import BLUE, INK, MUTED, ORANGE, Plot, new_figure, new_panels
from ordrum.io.files import read_json
from ordrum.study.layout import Layout
from ordrum.study.report.blocks import (
    Block,
    Folded,
    Marked,
    ReportCell,
    ReportTable,
    decimals,
    folded_if,
)
from ordrum.study.report.contents import Contents, first_of, setting
from ordrum.training.search import Trial, TrialValues

_MAX_SURFACES, _SURFACES_LEFT_OPEN = 24, 4
_MAX_TICKS = 12
_MIN_SPAN = 0.1
"""The least range of scores that a tuning plot's axis or colour scale spans.

It is about the width of an interval on `dev`, so that noise looks flat.
"""


@dataclass(frozen=True)
class TuningSummary:
    title: str
    objective: str
    is_search: bool
    trials: Sequence[Trial]
    choice: TrialValues

    @property
    def best(self) -> Trial:
        return next(trial for trial in self.trials if trial["values"] == self.choice)

    @property
    def scale(self) -> tuple[float, float]:
        """The low and high end of a plot's scale that holds every trial's score."""
        scores = _objectives(self.trials)
        high = float(np.nanmax(scores))
        return min(float(np.nanmin(scores)), high - _MIN_SPAN), high

    def tried(self, key: str) -> list[Any]:
        """List the distinct values that the trials gave a setting, sorted if they are numbers."""
        values = list({setting(t["values"][key]): t["values"][key] for t in self.trials}.values())
        return sorted(values) if _are_numbers(values) else values


def tuning_section(layout: Layout, contents: Contents, searches: Mapping[str, Any]) -> list[Block]:
    """Build the report's section on tuning. `searches` maps each NER search's title to a record."""
    tunings = []
    for corpus, model in contents.tunings:
        record = read_json(layout.choice.at(corpus, model))
        found = record["method"] == "search", record["trials"], record["choice"]
        tunings.append(TuningSummary(f"{model} on {corpus}", "mean Spearman’s ρ", *found))
    for title, record in searches.items():
        trials = [
            Trial(values=t["choice"], scores={}, objective=t["dev_f1"]) for t in record["trials"]
        ]
        tunings.append(TuningSummary(title, "F1", True, trials, record["choice"]))
    if not tunings:
        return []
    rows: list[list[ReportCell]] = [
        [
            t.title,
            "search" if t.is_search else "grid",
            len(t.trials),
            setting(t.choice),
            t.best["objective"],
        ]
        for t in tunings
    ]
    shown = tunings[:_MAX_SURFACES]
    note = "The best of many trials is too high as an estimate, so these are no scores to report."
    if len(shown) < len(tunings):
        note += f" Below:{first_of(len(shown), len(tunings), 'tunings').lower()}"
    heads = ["Tuned", "Method", "Trials", "Chosen", "On dev"]
    blocks: list[Block] = [ReportTable("tuning", "Settings chosen on dev", heads, rows, note)]
    for tuning in shown:
        parts: list[Block] = [
            _surface(tuning),
            Folded("Every trial", [_trials(tuning, contents.titles)]),
        ]
        blocks += folded_if(len(shown) > _SURFACES_LEFT_OPEN, tuning.title, parts)
    return blocks


def _trials(tuning: TuningSummary, titles: Mapping[str, str]) -> ReportTable:
    tasks = list(tuning.best["scores"])
    rows: list[list[ReportCell]] = [
        [
            *(setting(trial["values"][key]) for key in tuning.choice),
            *(trial["scores"].get(task) for task in tasks),
            trial["objective"],
            _outcome(trial, tuning),
        ]
        for trial in tuning.trials
    ]
    heads = [
        *tuning.choice,
        *(titles.get(task, task) for task in tasks),
        tuning.objective,
        "Outcome",
    ]
    return ReportTable(f"tuning-{tuning.title}", f"Trials of {tuning.title}, on dev", heads, rows)


def _outcome(trial: Trial, tuning: TuningSummary) -> str:
    if trial is tuning.best:
        return Marked("chosen")
    return "diverged" if trial["objective"] is None else ""


def _surface(tuning: TuningSummary) -> Plot:
    name, caption = f"tuning-{tuning.title}", f"{tuning.title}: {tuning.objective} on dev"
    keys = [key for key in tuning.choice if len(tuning.tried(key)) > 1] or list(tuning.choice)
    sizes = [len(tuning.tried(key)) for key in keys]
    if not tuning.is_search and len(keys) == 2 and max(sizes) <= _MAX_TICKS:
        with new_figure(1.4 + 0.7 * sizes[0], 0.8 + 0.42 * sizes[1]) as figure:
            _heat_map(figure.subplots(), tuning, *keys)
            note = f"The frame marks the choice. The shades span at least {_MIN_SPAN}."
            return Plot(figure, name, caption, note)
    with new_panels(len(keys) + (1 if tuning.is_search else 0), 2.4, 1.7) as (figure, panels):
        for panel, key in zip(panels, keys, strict=False):
            _profile(panel, tuning, key)
        if tuning.is_search:
            _progress(panels[-1], tuning)
        low, high = tuning.scale
        for panel in panels:
            panel.set_ylim(low - 0.08 * (high - low), high + 0.08 * (high - low))
        return Plot(figure, name, caption, "A point for each trial. The diamond is the choice.")


def _heat_map(panel: Axes, tuning: TuningSummary, across: str, up: str) -> None:
    xs, ys = tuning.tried(across), tuning.tried(up)
    heights = np.full((len(ys), len(xs)), np.nan)
    for trial, height in zip(tuning.trials, _objectives(tuning.trials), strict=True):
        heights[ys.index(trial["values"][up]), xs.index(trial["values"][across])] = height
    low, high = tuning.scale
    span = high - low
    edges = np.arange(len(xs) + 1) - 0.5, np.arange(len(ys) + 1) - 0.5
    # Only the light half of the scale, so that the numbers stay readable.
    panel.pcolormesh(*edges, heights, cmap="Blues", vmin=low - 0.1 * span, vmax=high + span)
    for (y, x), height in np.ndenumerate(heights):
        text = "diverged" if np.isnan(height) else decimals(height)
        panel.text(x, y, text, ha="center", va="center", color=INK, fontsize=8)
    corner = xs.index(tuning.choice[across]) - 0.5, ys.index(tuning.choice[up]) - 0.5
    panel.add_patch(
        Rectangle(corner, 1, 1, fill=False, color=ORANGE, lw=2, clip_on=False, zorder=3)
    )
    panel.set_xticks(range(len(xs)), map(setting, xs))
    panel.set_yticks(range(len(ys)), map(setting, ys))
    panel.set(xlabel=across, ylabel=up)


def _profile(panel: Axes, tuning: TuningSummary, key: str) -> None:
    tried = tuning.tried(key)
    is_scale = _are_numbers(tried) and (tuning.is_search or len(tried) > _MAX_TICKS)

    def place(trial: Trial) -> Any:
        return trial["values"][key] if is_scale else tried.index(trial["values"][key])

    scored = [trial for trial in tuning.trials if trial["objective"] is not None]
    panel.plot(list(map(place, scored)), _objectives(scored), "o", color=BLUE, ms=4, alpha=0.6)
    panel.plot([place(tuning.best)], _objectives([tuning.best]), "D", color=ORANGE, ms=6)
    if not is_scale:
        panel.set_xticks(range(len(tried)), map(setting, tried))
        panel.set_xlim(-0.5, len(tried) - 0.5)
    elif tried[0] > 0 and tried[-1] > 20 * tried[0]:
        panel.set_xscale("log")
        panel.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        panel.xaxis.set_minor_locator(NullLocator())
    else:
        panel.xaxis.set_major_locator(MaxNLocator(4, integer=isinstance(tried[0], int)))
    panel.set_xlabel(key)
    panel.grid(axis="y")


def _progress(panel: Axes, tuning: TuningSummary) -> None:
    heights = _objectives(tuning.trials)
    numbers = range(1, len(heights) + 1)
    panel.plot(numbers, heights, "o", color=BLUE, ms=4, alpha=0.6)
    panel.step(numbers, list(accumulate(heights, np.fmax)), where="post", color=MUTED, lw=1)
    panel.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    panel.set_xlabel("trial, and the best so far")
    panel.grid(axis="y")


def _objectives(trials: Sequence[Trial]) -> list[float]:
    return [np.nan if trial["objective"] is None else trial["objective"] for trial in trials]


def _are_numbers(values: Sequence[Any]) -> bool:
    return all(isinstance(value, int | float) for value in values)
