"""Time and peak memory, by stage and by model."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from ordrum.cost import cost_file
from ordrum.files import read_json
from ordrum.study.report.blocks import Block, Folded
from ordrum.study.report.contents import Contents
from ordrum.study.report.names import run_labels
from ordrum.study.report.tables import Cell, Number, Table
from ordrum.study.report.training import Records

TRAINING = "Training"

Costs = Sequence[Mapping[str, Any]]


def cost_section(folder: Path, contents: Contents, records: Records) -> list[Block]:
    stages: dict[str, Costs] = {}
    for stage, logs in contents.jobs.items():
        files = (cost_file(folder / "logs" / log) for log in logs)
        stages[stage] = [read_json(file) for file in files if file.exists()]
    # A job that only kept its model took no time, but the model's record has what it did take.
    stages[TRAINING] = [run for runs in records.values() for run in runs]
    stages["All"] = [cost for costs in stages.values() for cost in costs]
    rows: list[list[Cell]] = [
        [stage, len(costs), _time(sum(_seconds(costs))), _time(max(_seconds(costs))), _peak(costs)]
        for stage, costs in stages.items()
        if costs
    ]
    if not rows:
        return []
    heads = ["Stage", "Jobs", "Time in all", "Longest job", "Peak memory"]
    note = (
        "Wall-clock time, summed over jobs that may have run side by side, and the memory of the "
        "largest job. Training counts in full even if a model was kept from an earlier run. Other "
        "jobs count as they last ran, so without the downloads and trials that they found done."
    )
    blocks: list[Block] = [Table("cost", "Time and memory by stage", heads, rows, note)]
    return blocks + ([Folded("Training by model", [_by_model(records)])] if records else [])


def _by_model(records: Records) -> Table:
    labels = run_labels(records)
    rows = [
        [
            labels[model],
            runs[0]["settings"]["threads"],
            runs[0].get("gpu"),
            _time(fmean(_seconds(runs))),
            _peak(runs),
        ]
        for model, runs in records.items()
    ]
    heads = ["Model", "Threads", "GPU", "Time for a seed", "Peak memory"]
    note = "A retrofitted model’s figures leave out the model that it starts from."
    is_retrofitted = any("retrofit" in runs[0]["settings"] for runs in records.values())
    table = Table("cost-training", "Training by model", heads, rows, note * is_retrofitted)
    return table.without_empty_columns()


def _seconds(costs: Costs) -> list[float]:
    return [cost["seconds"] for cost in costs]


def _time(seconds: float) -> Number:
    unit, size = ("h", 3600) if seconds >= 7200 else ("min", 60) if seconds >= 120 else ("s", 1)
    return Number(seconds, f"{seconds / size:,.1f} {unit}")


def _peak(costs: Costs) -> Number:
    megabytes = max(cost["peak_memory_mb"] for cost in costs)
    return Number(megabytes, f"{megabytes:,.0f} MB")
