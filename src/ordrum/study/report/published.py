"""A paper's figures beside ours, and how the two setups differ."""

from dataclasses import dataclass

from ordrum.study.layout import Layout
from ordrum.study.report.contents import Contents
from ordrum.study.report.published_differences import differences
from ordrum.study.report.published_paper import Figures, Paper, read_paper
from ordrum.study.report.published_rerun import Rerun
from ordrum.study.report.tables import Cell, Estimate, Number, Table


@dataclass(frozen=True)
class Published:
    paper: Paper
    changes: Table
    figures: list[Table]
    always: Table


def published_section(layout: Layout, contents: Contents) -> Published:
    assert contents.published
    paper = read_paper(contents.published)
    rerun = Rerun(layout, contents, paper)
    figures = [_scores(each, rerun) for each in paper.figures]
    if paper.graph_sizes:
        figures += [_graph_sizes(paper, rerun), _lambdas(paper, rerun)]
    changes = Table(
        "published-differences",
        "How this run differs",
        ["What", "Where", "Published", "This run"],
        differences(paper, rerun),
        "Computed from the study’s settings and from what its jobs recorded. A value is marked as "
        "assumed where it is the preset’s choice, and not taken from the paper.",
    )
    heads = ["What", "Published", "ordrum"]
    always = Table("published-methods", "How every run differs", heads, paper.always)
    return Published(paper, changes, figures, always)


def _scores(figures: Figures, rerun: Rerun) -> Table:
    task = rerun.task(figures.task, figures.language)
    heads = ["Corpus", "Model", "Published"]
    for split in figures.splits:
        heads += [f"Ours, {split}", f"Covered, {split}"]
    if figures.chance:
        heads.append("Our chance level")
    rows = []
    for corpus, values in figures.values.items():
        for model, value in values.items():
            published = Estimate(*value) if isinstance(value, tuple) else value
            row: list[Cell] = [corpus, model, published]
            for split in figures.splits:
                mean = rerun.score(figures.language, corpus, model, task, split, figures.metric)
                if mean is None:
                    row += [None, "not run"]
                else:
                    ours = None if mean.value is None else Estimate(mean.value, mean.low, mean.high)
                    row += [ours, f"{mean.covered:,} of {mean.total:,}"]
            if figures.chance:
                chance = rerun.score(figures.language, corpus, model, task, "all", figures.chance)
                row.append(chance.value if chance else None)
            rows.append(row)
    data = rerun.ner_set(figures.language) if figures.task == "ner" else None
    caption = f"{figures.caption}: published, and ours" + (f" on {data.name}" if data else "")
    return Table(f"published-{figures.name}", caption, heads, rows, figures.note)


def _graph_sizes(paper: Paper, rerun: Rerun) -> Table:
    rows: list[list[Cell]] = []
    for corpus, sizes in paper.graph_sizes.items():
        for model, (vertices, edges) in sizes.items():
            trained = (corpus, model) in rerun.trained
            ours = rerun.graph_size(corpus, model) if trained else (None, None)
            rows.append([corpus, model, vertices, ours[0], edges, ours[1]])
    heads = [
        "Corpus",
        "Model",
        "Published vertices",
        "Our vertices",
        "Published edges",
        "Our edges",
    ]
    note = "A vertex is a word vector or a context vector. Several graphs count as their union."
    return Table("published-graphs", "Graph sizes: published, and ours", heads, rows, note)


def _lambdas(paper: Paper, rerun: Rerun) -> Table:
    rows: list[list[Cell]] = []
    for corpus in paper.texts:
        for model, theirs in paper.lambdas.items():
            ours = rerun.lambdas(corpus, model) if (corpus, model) in rerun.trained else None
            values = (*theirs, *(ours or (None, None)))
            cells = (None if value is None else Number(value, f"{value:g}") for value in values)
            rows.append([corpus, model, *cells])
    heads = ["Corpus", "Model", "Published lambda0", "Published lambda1"]
    heads += ["Our lambda0", "Our lambda1"]
    return Table("published-lambdas", "The lambdas: published, and ours", heads, rows)
