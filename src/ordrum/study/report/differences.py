"""The report's paired tests, in forest plots and tables: of models, and of a grid's settings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ordrum.evaluate.comparisons import CIRCULAR_BASELINE, ONE_RUN
from ordrum.evaluate.result import CIRCULAR, is_random_table
from ordrum.io.figures import BLUE, MUTED, ORANGE, Point, interval_plot
from ordrum.study.report.blocks import (
    Block,
    Estimate,
    Folded,
    FormattedNumber,
    Marked,
    ReportCell,
    ReportTable,
    folded_if,
)
from ordrum.study.report.contents import (
    MAX_SHOWN,
    Contents,
    grouped,
    language_title,
    metric_title,
    run_labels,
)
from ordrum.study.report.reported import ShownComparison, ShownEffect, leading

_ROWS_LEFT_OPEN = 12
_SMALLEST_P_SHOWN = 0.001
_SHORT_NOTES = {
    ONE_RUN: "one seed",
    **dict.fromkeys((CIRCULAR, CIRCULAR_BASELINE), "circular"),
}


class _Words(NamedTuple):
    """How a plot and a table name their rows, and the tests that Holm's correction covers."""

    row: str
    family: str


_OF_MODELS = _Words("model", "all the study’s tests of models")
_OF_EFFECTS = _Words("effect", "all the study’s effects")


def difference_section(contents: Contents, rows: Sequence[ShownComparison]) -> list[Block]:
    rows = sorted(rows, key=lambda row: is_random_table(row.baseline))
    groups = grouped(rows, lambda row: (row.baseline, contents.language(row.corpus, row.model)))
    blocks: list[Block] = []
    for (baseline, language), members in groups.items():
        name = f"differences-{language}-{baseline}"
        title = f"Differences from {baseline} in {language_title(language)}"
        own = _blocks(members, name, title, f"Each model minus {baseline}", _OF_MODELS)
        is_control = is_random_table(baseline) and not is_random_table(rows[0].baseline)
        summary = f"NER in {language_title(language)}, against a tagger without pretrained vectors"
        blocks += folded_if(is_control, summary, own)
    return blocks


def effect_section(rows: Sequence[ShownEffect]) -> list[Block]:
    blocks: list[Block] = []
    for corpus, members in grouped(rows, lambda row: row.corpus).items():
        named = [replace(row, model=_contrasted(row)) for row in members]
        title = f"Effects of the grid’s settings on the corpus {corpus}"
        blocks += _blocks(named, f"effects-{corpus}", title, "The mean difference", _OF_EFFECTS)
    if any(row.seeds == 1 and row.pairs > 1 for row in rows):
        blocks.append(
            "With one seed, the spread between the pairs stands in for that between runs. So an "
            "interval is wide where the effect depends on the other settings."
        )
    return blocks


def _contrasted(row: ShownEffect) -> str:
    """Label an effect, as `window=8 − 4` or `subwords=3+6 − no subwords`."""
    both_have_values = "=" in row.model and "=" in row.baseline
    return f"{row.model} − {row.baseline.partition('=')[2] if both_have_values else row.baseline}"


def _blocks(
    rows: Sequence[ShownComparison], name: str, title: str, plotted: str, words: _Words
) -> list[Block]:
    """Show the leading rows in a plot and a table, and fold the others away."""
    main = leading(rows)
    in_main, numbers = set(main), _table(main, name, title, words)
    blocks = _forest(main, name, title, plotted, words)
    blocks += folded_if(len(main) > _ROWS_LEFT_OPEN, "The numbers", numbers)
    if rest := [row for row in rows if row not in in_main]:
        others = _table(rest, f"{name}-variants", f"{title}: other splits and variants", words)
        blocks.append(Folded("Other splits and variants", others))
    return blocks


def _forest(
    rows: Sequence[ShownComparison], name: str, title: str, plotted: str, words: _Words
) -> list[Block]:
    rows = [row for row in rows if row.difference is not None]
    if not rows:
        return []
    labels = run_labels((row.corpus, row.model) for row in rows)
    by_clarity = sorted(rows, key=lambda row: 1 if row.p is None else row.p)
    clearest = list(dict.fromkeys((row.corpus, row.model) for row in by_clarity))[:MAX_SHOWN]
    panels = {
        f"{members[0].variant.title}\n{metric_title(metric)}, {split}": {
            labels[row.corpus, row.model]: _point(row) for row in members
        }
        for (_, metric, split), members in grouped(
            rows, lambda r: (r.task, r.metric, r.split)
        ).items()
    }
    note = (
        f"{plotted}, with its 95% interval. A filled point is different after Holm’s correction "
        f"for {words.family}. An open one is not, or has no verdict."
    )
    if len(clearest) < len(labels):
        note += (
            f" Of {len(labels):,} {words.row}s, the {len(clearest)} with the smallest p are shown."
        )
    shown = [label for run, label in labels.items() if run in clearest]
    return [interval_plot(panels, shown, zero=True, name=name, caption=title, note=note)]


def _point(row: ShownComparison) -> Point:
    value = row.difference or 0
    colour = MUTED if not row.is_different else BLUE if value > 0 else ORANGE
    return Point(value, row.low, row.high, colour, filled=row.is_different)


def _table(rows: Sequence[ShownComparison], name: str, title: str, words: _Words) -> list[Block]:
    if not rows:
        return []
    labels = run_labels((row.corpus, row.model) for row in rows)
    cells: list[list[ReportCell]] = [
        [
            labels[row.corpus, row.model],
            row.variant.title,
            row.split,
            Estimate(row.difference, row.low, row.high, signed=True),
            _p(row.p),
            _p(row.p_holm),
            row.covered,
            *_pairs_above_zero(row),
            _verdict(row),
        ]
        for row in rows
    ]
    heads = [words.row.capitalize(), "Task", "Split", "Difference", "p", "Holm’s p", "Items"]
    note = (
        "Paired tests on the items that both sides cover. Holm’s p and the verdict are corrected "
        f"for {words.family}. The 95% intervals and p are not."
    )
    if any(row.note in (CIRCULAR, CIRCULAR_BASELINE) for row in rows):
        note += " Circular means that the task is built from a lexicon that one of the two used."
    heads += ["Pairs above 0"] if words is _OF_EFFECTS else []
    return [ReportTable(name, title, [*heads, "Verdict"], cells, note)]


def _pairs_above_zero(row: ShownComparison) -> list[ReportCell]:
    """Make the cell that only an effect has."""
    if not isinstance(row, ShownEffect):
        return []
    return [None if row.difference is None else f"{row.pairs_higher} of {row.pairs}"]


def _p(p: float | None) -> FormattedNumber | None:
    if p is None:
        return None
    return FormattedNumber(p, f"< {_SMALLEST_P_SHOWN}" if p < _SMALLEST_P_SHOWN else f"{p:.3f}")


def _verdict(row: ShownComparison) -> str:
    if row.note:
        return f"none: {_SHORT_NOTES.get(row.note, row.note)}"
    if row.p_holm is None:
        return "none: dev is for choosing" if row.split == "dev" else "none: see the test split"
    if not row.is_different:
        return "can’t tell"
    return Marked("higher" if (row.difference or 0) > 0 else "lower")
