"""The report's sections on how models and NER taggers were trained: curves and settings."""

from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.ticker import MaxNLocator

from ordrum.evaluate.result import Result
from ordrum.io.figures import COLOURS, Plot, new_panels, wrapped
from ordrum.io.files import read_json
from ordrum.study.layout import Layout
from ordrum.study.report.blocks import (
    Block,
    Folded,
    Heading,
    Marked,
    ReportCell,
    ReportTable,
    folded_if,
)
from ordrum.study.report.contents import (
    MAX_SHOWN,
    MISSING,
    Contents,
    counted,
    first_of,
    grouped,
    language_title,
    run_labels,
    setting,
)

CURVES = {"loss": "training loss", "held_out_loss": "held-out loss"}
_STYLES = ("o-", "s--")
_MAX_EPOCHS, _TAGS_LEFT_OPEN, _PANELS_LEFT_OPEN = 10, 1, 12

Records = dict[tuple[str, str], list[dict[str, Any]]]
"""Maps each (corpus, model) to its training records, one for each seed."""

Details = dict[str, Any]

Curves = Mapping[str, Sequence[Sequence[float | None]]]
"""Maps the name of a plotted quantity, such as the loss, to each run's values by epoch."""


def read_records(layout: Layout, contents: Contents) -> Records:
    return {
        (corpus, model): [read_json(layout.record.at(corpus, model, seed)) for *_, seed in runs]
        for (corpus, model), runs in grouped(contents.runs, lambda run: run[:2]).items()
    }


def training_section(contents: Contents, records: Records) -> list[Block]:
    if not records:
        return []
    labels = run_labels(records)
    models = {
        labels[model]: {
            label: [[epoch[key] for epoch in run["epochs"]] for run in runs]
            for key, label in CURVES.items()
        }
        for model, runs in records.items()
        if any(epoch[key] is not None for run in runs for epoch in run["epochs"] for key in CURVES)
    }
    note = "A line for each seed."
    if without := len(records) - len(models):
        note += f" Left out: {counted(without, 'model')} with no loss by epoch."
    plot = curve_plot(models, same_scale=False, name="loss", caption="Loss by epoch", note=note)
    return [*plot, Folded("Settings", _settings(contents, records))]


def _settings(contents: Contents, records: Records) -> list[Block]:
    """Tabulate the settings that each model was trained with, which for a tuned one were chosen."""
    labels, stated = run_labels(records), contents.study.get("models", {})
    models = {
        labels[corpus, model]: {key: stated.get(model, {}).get(key) for key in ("graphs", "start")}
        | runs[0]["settings"]
        | {"seed": [run["seed"] for run in runs]}
        for (corpus, model), runs in records.items()
    }
    keys = dict.fromkeys(key for settings in models.values() for key in settings)
    values = {key: [setting(settings.get(key)) for settings in models.values()] for key in keys}
    varied = {key: cells for key, cells in values.items() if len(set(cells)) > 1}
    shared = [
        [key, cells[0]]
        for key, cells in values.items()
        if key not in varied and cells[0] != MISSING
    ]
    blocks: list[Block] = []
    if varied:
        rows = list(zip(models, *varied.values(), strict=True))
        note = "A dash is a setting that is off, unused or left to the engine."
        blocks.append(
            ReportTable("settings", "Settings that differ", ["Model", *varied], rows, note)
        )
    return [
        *blocks,
        ReportTable("settings-shared", "Settings of all models", ["Setting", "Value"], shared),
    ]


class Taggers:
    """Reads the NER taggers' results, and builds the report's section on them.

    Only the first seed is read, and only for as many models as the page shows.
    """

    def __init__(self, layout: Layout, contents: Contents) -> None:
        self._data: dict[str, dict[str, Details]] = {}
        self._counts: dict[str, int] = {}
        by_data = grouped(contents.taggers, lambda job: (job[3], contents.language(*job[:2])))
        for (task, language), jobs in by_data.items():
            title = f"{contents.titles[task]} in {language_title(language)}"
            models = grouped(jobs, lambda job: job[:2])
            labels = run_labels(models)
            self._counts[title], self._data[title] = len(models), {}
            for corpus, model, _, _, file in map(min, list(models.values())[:MAX_SHOWN]):
                self._data[title][labels[corpus, model]] = Result.load(layout.folder / file).details

    @property
    def searches(self) -> dict[str, Any]:
        firsts = {title: next(iter(models.values())) for title, models in self._data.items()}
        return {title: details["search"] for title, details in firsts.items() if details["search"]}

    def section(self) -> list[Block]:
        blocks: list[Block] = []
        for title, models in self._data.items():
            curves = {
                label: {"F1 on dev": [repeat["dev_f1"] for repeat in details["repeats"]]}
                for label, details in models.items()
            }
            note = "A line for each repeat of the first seed."
            note += first_of(len(models), self._counts[title])
            caption = f"{title}: F1 on dev by epoch"
            blocks += [Heading(title)] if len(self._data) > 1 else []
            blocks += curve_plot(curves, same_scale=True, name=title, caption=caption, note=note)
            tags: list[Block] = [_tags(title, *model) for model in models.items()]
            blocks += tags[:_TAGS_LEFT_OPEN]
            if tags[_TAGS_LEFT_OPEN:]:
                blocks.append(Folded("The other models’ tags", tags[_TAGS_LEFT_OPEN:]))
            blocks.append(Folded("Data and settings", _setup(title, next(iter(models.values())))))
        return blocks


def _tags(title: str, model: str, details: Details) -> ReportTable:
    example, kept = details["example"], details["repeats"][0]["best_epoch"]
    count = len(example["tags_by_epoch"])
    steps = min(count, _MAX_EPOCHS)
    spread = {1 + step * (count - 1) // max(steps - 1, 1) for step in range(steps)}
    epochs = sorted(spread | {kept})
    rows: list[list[ReportCell]] = []
    for place, (token, gold) in enumerate(zip(example["tokens"], example["gold"], strict=True)):
        tags = (example["tags_by_epoch"][epoch - 1][place] for epoch in epochs)
        rows.append([token, gold, *(tag if tag == gold else Marked(tag) for tag in tags)])
    return ReportTable(
        f"{title}-tags-{model}",
        f"Tags by epoch with {model}",
        ["Token", "Right tag", *(f"Epoch {epoch}" for epoch in epochs)],
        rows,
        f"A sentence of dev, in the first repeat. Wrong tags are marked. Epoch {kept} was kept.",
    )


def _setup(title: str, details: Details) -> list[Block]:
    counts = ("sentences", "tokens", "entities", "dropped")
    sizes = [[split, *map(size.get, counts)] for split, size in details["splits"].items()]
    heads = ["Split", "Sentences", "Tokens", "Entities", "Sentences left out"]
    settings = [[key, setting(value)] for key, value in details["settings"].items()]
    return [
        ReportTable(f"{title}-data", f"The data of {title}", heads, sizes),
        ReportTable(f"{title}-settings", f"The tagger of {title}", ["Setting", "Value"], settings),
    ]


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
