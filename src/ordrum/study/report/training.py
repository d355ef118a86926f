"""How each model was trained: its loss by epoch, and its settings."""

from typing import Any

from ordrum.files import read_json
from ordrum.study.layout import Layout
from ordrum.study.report.blocks import Block, Folded
from ordrum.study.report.contents import Contents
from ordrum.study.report.curves import curve_plot
from ordrum.study.report.grouping import grouped
from ordrum.study.report.names import counted, run_labels, setting
from ordrum.study.report.tables import MISSING, ReportTable

CURVES = {"loss": "training loss", "held_out_loss": "held-out loss"}

Records = dict[tuple[str, str], list[dict[str, Any]]]
"""By corpus and model, the record of each seed."""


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
    """What was in force, so a tuned model shows the values that were chosen."""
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
