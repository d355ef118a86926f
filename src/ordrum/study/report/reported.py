"""Which scores and comparisons lead the page. No choice here depends on their values."""

from collections.abc import Sequence
from typing import TypeVar

from ordrum.evaluate.comparisons import Comparison
from ordrum.evaluate.summary import Mean
from ordrum.study.report.names import task_parts

MAIN_METRICS = ("spearman", "accuracy", "cca", "f1")

Row = TypeVar("Row", Mean, Comparison)


def held_out(rows: Sequence[Row]) -> list[Row]:
    """`test` where a task has splits: settings are chosen on `dev`, which is part of `all`."""
    with_splits = {row.task for row in rows if row.split != "all"}
    return [row for row in rows if row.split == ("test" if row.task in with_splits else "all")]


def leading(rows: Sequence[Row]) -> list[Row]:
    """Whole test sets by their main metric, and the analogies that no graph gives away."""
    return [row for row in held_out(rows) if row.metric in MAIN_METRICS and _is_whole(row)]


def _is_whole(row: Mean | Comparison) -> bool:
    _, variant, section = task_parts(row.task)
    return not section and (not variant or (variant, row.metric) == ("untouched", "accuracy"))
