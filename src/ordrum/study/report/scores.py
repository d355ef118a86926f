"""The report's section on scores: a main table for each language, and the details folded."""

from collections.abc import Callable, Sequence

from ordrum.evaluate.result import CIRCULAR, EXTERNAL
from ordrum.evaluate.scores import ScoreRow
from ordrum.io.figures import Point, interval_plot
from ordrum.registry import TASKS
from ordrum.study.report.blocks import Block, Folded, ReportCell, ReportTable, folded_if
from ordrum.study.report.contents import (
    MAX_SHOWN,
    Contents,
    first_of,
    grouped,
    language_title,
    metric_title,
    run_labels,
)
from ordrum.study.report.reported import (
    ShownMean,
    has_main_metric,
    held_out,
    is_chance_level,
    leading,
)

_MAX_REASONS = 3


def score_section(
    contents: Contents, means: Sequence[ShownMean], rows: Sequence[ScoreRow]
) -> list[Block]:
    reasons = _Reasons(rows)
    blocks: list[Block] = []
    for language, own in grouped(means, lambda m: contents.language(m.corpus, m.model)).items():
        name, title = f"scores-{language}", f"Scores in {language_title(language)}"
        main = leading(own)
        chance = [m for m in held_out(own) if is_chance_level(m) and m.variant.is_main]
        blocks.append(_table([*main, *chance], _long_head, name, title, reasons))
        blocks += folded_if(contents.compared, "As a plot", _plot(main, name, title))
        for members in grouped(own, lambda mean: mean.variant.test).values():
            details = _details(members, name, language_title(language), reasons)
            blocks.append(
                Folded(f"{members[0].variant.test_title}: every split, metric and variant", details)
            )
    return blocks


class _Reasons:
    """Explains in a table's note why a score or an interval is missing."""

    def __init__(self, rows: Sequence[ScoreRow]) -> None:
        self._notes = {
            (row.corpus, row.model, row.task, row.split, row.metric): note
            for row in rows
            if (note := row.note) and note != CIRCULAR
        }

    def note(self, means: Sequence[ShownMean]) -> str:
        noted = [
            (f"{m.variant.title}: {note}", m.model)
            for m in means
            if (note := self._notes.get((m.corpus, m.model, m.task, m.split, m.metric)))
        ]
        found = []
        for reason, pairs in grouped(noted, lambda pair: pair[0]).items():
            models = {model for _, model in pairs}
            found.append(
                f"{reason} ({len(models):,} models)"
                if len(models) > 1
                else f"{reason} ({min(models)})"
            )
        if len(found) > _MAX_REASONS:
            found[_MAX_REASONS:] = ["the rest are in scores.notes.json"]
        return f" Missing numbers. {'; '.join(found)}." if found else ""


def _details(
    means: Sequence[ShownMean], name: str, language: str, reasons: _Reasons
) -> list[Block]:
    whole = [mean for mean in means if not mean.variant.section]
    blocks: list[Block] = [
        _table(
            members,
            _short_head,
            f"{name}-{task}",
            f"{members[0].variant.title} ({language})",
            reasons,
        )
        for task, members in grouped(whole, lambda mean: mean.task).items()
    ]
    if sections := [m for m in means if m.variant.section and has_main_metric(m)]:
        base = means[0].variant.test
        labels = run_labels((mean.corpus, mean.model) for mean in sections)
        rows = [
            [mean.variant.section, labels[mean.corpus, mean.model], mean.cell]
            for mean in sorted(sections, key=lambda mean: mean.task)
        ]
        heads = ["Section", "Model", metric_title(sections[0].metric)]
        title = f"{means[0].variant.test_title} by section ({language})"
        note = _legend(sections) + reasons.note(sections)
        blocks.append(ReportTable(f"{name}-{base}-sections", title, heads, rows, note))
    return blocks


def _table(
    means: Sequence[ShownMean],
    head: Callable[[ShownMean], str],
    name: str,
    title: str,
    reasons: _Reasons,
) -> ReportTable:
    columns = {(m.task, m.metric, m.split): head(m) for m in means}
    order = list(dict.fromkeys(task for task, *_ in columns))
    keys = sorted(columns, key=lambda key: order.index(key[0]))
    labels = run_labels((mean.corpus, mean.model) for mean in means)
    rows: list[list[ReportCell]] = []
    for run, own in grouped(means, lambda mean: (mean.corpus, mean.model)).items():
        cells = {(m.task, m.metric, m.split): m.cell for m in own}
        rows.append([labels[run], *map(cells.get, keys)])
    heads = ["Model", *(columns[key] for key in keys)]
    return ReportTable(name, title, heads, rows, _legend(means) + reasons.note(means))


def _long_head(mean: ShownMean) -> str:
    return f"{mean.variant.title} ({_short_head(mean)})"


def _short_head(mean: ShownMean) -> str:
    has_splits = mean.split != "all" or TASKS[mean.variant.task].has_rated_pairs
    return metric_title(mean.metric) + (f", {mean.split}" if has_splits else "")


def _runs(means: Sequence[ShownMean]) -> str:
    seeds = max((mean.seeds for mean in means if mean.corpus != EXTERNAL), default=0)
    if seeds == 1:
        return "Scores of one seed, with 95% intervals that leave out the variation between seeds"
    return (f"Means of {seeds} seeds" if seeds else "Scores") + " with 95% intervals"


def _legend(means: Sequence[ShownMean]) -> str:
    return f"{_runs(means)}, and the items that the vectors cover, out of all."


def _plot(means: Sequence[ShownMean], name: str, title: str) -> list[Block]:
    scored = [mean for mean in means if mean.value is not None and not mean.is_circular]
    if not scored:
        return []
    labels = run_labels((mean.corpus, mean.model) for mean in scored)
    panels = {
        head: {labels[m.corpus, m.model]: Point(m.value or 0, m.low, m.high) for m in members}
        for head, members in grouped(
            scored, lambda m: f"{m.variant.title}\n{_short_head(m)}"
        ).items()
    }
    shown = list(labels.values())[:MAX_SHOWN]
    note = f"{_runs(scored)}.{first_of(len(shown), len(labels))}"
    if any(mean.is_circular for mean in means):
        note += " A model is left out of a task that is built from a lexicon that it used."
    return [interval_plot(panels, shown, zero=False, name=name, caption=title, note=note)]
