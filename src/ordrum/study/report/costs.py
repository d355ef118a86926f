"""The report's section on time and peak memory, by stage and by model."""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from ordrum.study.layout import Layout
from ordrum.study.report.blocks import Block, Folded, FormattedNumber, ReportCell, ReportTable
from ordrum.study.report.contents import Contents, run_labels
from ordrum.study.report.training import Records

TRAINING = "Training"

Costs = Sequence[Mapping[str, Any]]


def cost_section(layout: Layout, contents: Contents, records: Records) -> list[Block]:
    stages: dict[str, Costs] = {}
    for stage, jobs in contents.jobs.items():
        files = map(layout.benchmark, jobs)
        stages[stage] = [_read_benchmark(file) for file in files if file.exists()]
    # A job that only kept its model took no time, but the model's record has what it did take.
    stages[TRAINING] = [run for runs in records.values() for run in runs]
    stages["All"] = [cost for costs in stages.values() for cost in costs]
    rows: list[list[ReportCell]] = [
        [stage, len(costs), _time(sum(_seconds(costs))), _time(max(_seconds(costs))), _peak(costs)]
        for stage, costs in stages.items()
        if costs
    ]
    if not rows:
        return []
    heads = ["Stage", "Jobs", "Time in all", "Longest job", "Peak memory"]
    note = (
        "Wall-clock time, summed over jobs that may have run side by side, and the memory of the "
        "largest job. Outside training, memory is sampled and can miss a short peak. "
        "Training counts in full even if a model was kept from an earlier run. Other "
        "jobs count as they last ran, so without the downloads and trials that they found done."
    )
    blocks: list[Block] = [ReportTable("cost", "Time and memory by stage", heads, rows, note)]
    return blocks + ([Folded("Training by model", [_by_model(records)])] if records else [])


def _read_benchmark(file: Path) -> dict[str, float]:
    """Read a job's seconds and peak memory from Snakemake's benchmark file.

    PSS is preferred, since it counts shared memory once, but only Linux has it.
    """
    row = next(csv.DictReader(file.read_text("utf-8").splitlines(), delimiter="\t"))
    mebibytes = (float(row[key]) for key in ("max_pss", "max_rss") if row[key] not in ("NA", "-"))
    return {
        "seconds": float(row["s"]),
        "peak_memory_mb": next(filter(None, mebibytes), 0) * 1.048576,
    }


def _by_model(records: Records) -> ReportTable:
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
    note = ""
    if any("retrofit" in runs[0]["settings"] for runs in records.values()):
        note = "A retrofitted model’s figures leave out the model that it starts from."
    table = ReportTable("cost-training", "Training by model", heads, rows, note)
    return table.without_empty_columns()


def _seconds(costs: Costs) -> list[float]:
    return [cost["seconds"] for cost in costs]


def _time(seconds: float) -> FormattedNumber:
    unit, size = ("h", 3600) if seconds >= 7200 else ("min", 60) if seconds >= 120 else ("s", 1)
    return FormattedNumber(seconds, f"{seconds / size:,.1f} {unit}")


def _peak(costs: Costs) -> FormattedNumber | None:
    megabytes = max(cost["peak_memory_mb"] for cost in costs)
    # Less than any Python process holds: the job was only sampled as it started.
    return FormattedNumber(megabytes, f"{megabytes:,.0f} MB") if megabytes >= 10 else None
