"""Reads a study's scores and comparisons for the report, and picks the rows that lead the page."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import TypeVar

from ordrum.evaluate.comparisons import Comparison, read_comparisons
from ordrum.evaluate.effects import Effect, read_effects
from ordrum.evaluate.result import CIRCULAR, Variant, held_out
from ordrum.evaluate.scores import read_scores
from ordrum.evaluate.summary import Mean, read_summary
from ordrum.io.files import read_json
from ordrum.registry import TASKS
from ordrum.study.layout import Layout
from ordrum.study.report.blocks import Circular, Estimate, ReportCell
from ordrum.study.report.contents import Contents


@dataclass(frozen=True, kw_only=True)
class ShownMean(Mean):
    """A row of summary.tsv, with the variant of the test set that it scores."""

    variant: Variant
    is_circular: bool = False
    """Whether the task is built from a lexicon that the model used."""

    @property
    def cell(self) -> ReportCell:
        if is_chance_level(self):
            return self.value
        if self.is_circular and self.value is not None:
            return Circular(self.value)
        return Estimate(self.value, self.low, self.high, covered=self.covered, total=self.total)


@dataclass(frozen=True, kw_only=True)
class ShownComparison(Comparison):
    """A row of comparisons.tsv, with the variant of the test set that it compares on."""

    variant: Variant


@dataclass(frozen=True, kw_only=True)
class ShownEffect(ShownComparison, Effect):
    """A row of effects.tsv, with the variant of the test set that it compares on."""


ShownRow = TypeVar("ShownRow", bound=ShownMean | ShownComparison)
ShownTest = TypeVar("ShownTest", bound=ShownComparison)
_cell = attrgetter("corpus", "model", "task", "split", "metric")


def read_tables(
    layout: Layout, contents: Contents
) -> tuple[list[ShownMean], list[ShownComparison], list[ShownEffect]]:
    if not contents.has_tables:
        return [], [], []
    variants = {name: Variant(**v) for name, v in read_json(layout.variants)["variants"].items()}
    circular = {_cell(row) for row in read_scores(layout.scores) if row.note == CIRCULAR}
    means = [
        ShownMean(**vars(row), variant=variants[row.task], is_circular=_cell(row) in circular)
        for row in read_summary(layout.summary)
    ]

    def shown(rows: Sequence[Comparison], kind: type[ShownTest]) -> list[ShownTest]:
        # The page gives one verdict for each comparison, which is that of its held-out split.
        judged = set(held_out(rows))
        rows = [row if row in judged else replace(row, p_holm=None) for row in rows]
        return [kind(**vars(row), variant=variants[row.task]) for row in rows]

    comparisons = read_comparisons(layout.comparisons) if contents.compared else []
    effects = read_effects(layout.effects) if contents.has_effects else []
    return means, shown(comparisons, ShownComparison), shown(effects, ShownEffect)


def has_main_metric(row: ShownMean | ShownComparison) -> bool:
    return row.metric == TASKS[row.variant.task].metric


def is_chance_level(row: ShownMean) -> bool:
    return row.metric == TASKS[row.variant.task].chance_metric


def leading(rows: Sequence[ShownRow]) -> list[ShownRow]:
    """Pick the rows that lead the report: each test set's main variant and metric, held out.

    No score affects the choice.
    """
    return [row for row in held_out(rows) if has_main_metric(row) and row.variant.is_main]
