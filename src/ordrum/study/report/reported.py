"""The rows of the tables with their variants, and which lead the page. No value decides that."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from ordrum.evaluate.comparisons import Comparison, read_comparisons
from ordrum.evaluate.result import Variant, held_out
from ordrum.evaluate.summary import Mean, read_summary
from ordrum.files import read_json
from ordrum.registry import TASKS
from ordrum.study.layout import Layout


@dataclass(frozen=True, kw_only=True)
class ShownMean(Mean):
    variant: Variant


@dataclass(frozen=True, kw_only=True)
class ShownComparison(Comparison):
    variant: Variant


Row = TypeVar("Row", ShownMean, ShownComparison)


def read_tables(layout: Layout, compared: bool) -> tuple[list[ShownMean], list[ShownComparison]]:
    variants = {name: Variant(**v) for name, v in read_json(layout.variants)["variants"].items()}
    means = read_summary(layout.summary)
    comparisons = read_comparisons(layout.comparisons) if compared else []
    # The page gives one verdict for each comparison, which is that of its held-out split.
    judged = set(held_out(comparisons))
    comparisons = [row if row in judged else replace(row, p_holm=None) for row in comparisons]
    return (
        [ShownMean(**vars(row), variant=variants[row.task]) for row in means],
        [ShownComparison(**vars(row), variant=variants[row.task]) for row in comparisons],
    )


def has_main_metric(row: ShownMean | ShownComparison) -> bool:
    return row.metric == TASKS[row.variant.task].metric


def is_chance_level(row: ShownMean) -> bool:
    return row.metric == TASKS[row.variant.task].chance_metric


def leading(rows: Sequence[Row]) -> list[Row]:
    """Whole test sets by their main metric, and the analogies that no graph gives away."""
    return [row for row in held_out(rows) if has_main_metric(row) and row.variant.is_main]
