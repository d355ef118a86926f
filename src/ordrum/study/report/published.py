"""A paper's figures beside ours, and how the two setups differ."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ordrum.study.layout import Layout
from ordrum.study.report.contents import Contents
from ordrum.study.report.grouping import grouped
from ordrum.study.report.published_differences import differences
from ordrum.study.report.published_paper import Figures, Paper, read_paper
from ordrum.study.report.published_rerun import ModelOnCorpus, Rerun
from ordrum.study.report.reported import ShownMean
from ordrum.study.report.tables import Cell, Estimate, FormattedNumber, ReportTable


@dataclass(frozen=True)
class Published:
    paper: Paper
    changes: ReportTable
    figures: list[ReportTable]
    always: ReportTable


def published_section(layout: Layout, contents: Contents, means: Sequence[ShownMean]) -> Published:
    assert contents.published
    paper = read_paper(contents.published)
    rerun = Rerun(layout, contents, paper, means)
    figures = [_scores(each, rerun) for each in paper.figures]
    if paper.graph_sizes:
        figures += [_graph_sizes(paper, rerun), _lambdas(paper, rerun)]
    changes = ReportTable(
        "published-differences",
        "How this run differs",
        ["What", "Where", "Published", "This run"],
        differences(paper, rerun),
        "Computed from the study’s settings and from what its jobs recorded. A value is marked as "
        "assumed where it is the preset’s choice, and not taken from the paper.",
    )
    heads = ["What", "Published", "ordrum"]
    always = ReportTable("published-methods", "How every run differs", heads, paper.always)
    return Published(paper, changes, [table for table in figures if table.rows], always)


def _scores(figures: Figures, rerun: Rerun) -> ReportTable:
    """A row for each model that we scored, also if the paper has no figure for it."""
    task = rerun.task(figures.task, figures.language)
    heads = ["Corpus", "Model", "Published", *(f"Ours, {split}" for split in figures.splits)]
    heads += ["Our chance level"] * bool(figures.chance)
    theirs = {(c, model): v for c, values in figures.values.items() for model, v in values.items()}
    ours = rerun.scores(figures.language, task)
    rows = []
    for run in _in_order(theirs, ours):
        value = theirs.get(run)
        row: list[Cell] = [*run, Estimate(*value) if isinstance(value, tuple) else value]
        keys = [(split, figures.metric) for split in figures.splits]
        keys += [("all", figures.chance)] * bool(figures.chance)
        rows.append(row + [mean.cell if mean else None for mean in map(ours[run].get, keys)])
    data = rerun.ner_set(figures.language) if figures.task == "ner" else None
    caption = f"{figures.caption}: published, and ours" + (f" on {data.name}" if data else "")
    note = f"{figures.note} Under our interval stand the items that are covered, out of all."
    return ReportTable(f"published-{figures.name}", caption, heads, rows, note.lstrip())


def _in_order(
    theirs: Collection[ModelOnCorpus], ours: Collection[ModelOnCorpus]
) -> list[ModelOnCorpus]:
    """Ours by corpus, each with the paper's models before any that the study adds."""
    runs = dict.fromkeys([*(run for run in theirs if run in ours), *ours])
    return [run for members in grouped(runs, lambda run: run[0]).values() for run in members]


def _graph_sizes(paper: Paper, rerun: Rerun) -> ReportTable:
    theirs = {(c, model): v for c, sizes in paper.graph_sizes.items() for model, v in sizes.items()}
    with_graphs = [run for run in rerun.trained if rerun.study["models"][run[1]]["graphs"]]
    rows: list[list[Cell]] = []
    for run in _in_order(theirs, with_graphs):
        published, ours = theirs.get(run, (None, None)), rerun.graph_size(*run)
        rows.append([*run, published[0], ours[0], published[1], ours[1]])
    heads = ["Corpus", "Model", "Published vertices", "Our vertices"]
    heads += ["Published edges", "Our edges"]
    note = "A vertex is a word vector or a context vector. Several graphs count as their union."
    return ReportTable("published-graphs", "Graph sizes: published, and ours", heads, rows, note)


def _lambdas(paper: Paper, rerun: Rerun) -> ReportTable:
    theirs = {(c, model): v for c in paper.texts for model, v in paper.lambdas.items()}
    ours = {run: values for run in rerun.trained if (values := rerun.lambdas(*run))}
    rows: list[list[Cell]] = []
    for run in _in_order(theirs, ours):
        both = (*theirs.get(run, (None, None)), *ours[run])
        rows.append([*run, *(None if v is None else FormattedNumber(v, f"{v:g}") for v in both)])
    heads = ["Corpus", "Model", "Published lambda0", "Published lambda1"]
    heads += ["Our lambda0", "Our lambda1"]
    return ReportTable("published-lambdas", "The lambdas: published, and ours", heads, rows)
