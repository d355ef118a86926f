"""report.html: one page that needs nothing else, and the folder of its tables and plots."""

import re
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ordrum.evaluate.comparisons import read_comparisons
from ordrum.evaluate.scores import read_scores
from ordrum.evaluate.summary import read_summary
from ordrum.files import write_text
from ordrum.study.report.contents import Contents
from ordrum.study.report.corpora import corpus_section, read_statistics, shortfalls
from ordrum.study.report.costs import cost_section
from ordrum.study.report.differences import difference_section
from ordrum.study.report.exports import Exports
from ordrum.study.report.finding import finding
from ordrum.study.report.graphs import graph_section
from ordrum.study.report.names import counted
from ordrum.study.report.neighbours import neighbour_section
from ordrum.study.report.published import published_section
from ordrum.study.report.scores import score_section
from ordrum.study.report.sources import source_section
from ordrum.study.report.tables import shown
from ordrum.study.report.taggers import Taggers
from ordrum.study.report.training import read_records, training_section
from ordrum.study.report.tuning import tuning_section

MOST_ROWS = 150
"""On the page. The exported files have all."""


def write_report(folder: Path, contents: Contents, output: Path, index: Path) -> None:
    """`folder` holds the study's results, and the tables and plots go beside `index`."""
    means = read_summary(folder / "summary.tsv")
    comparisons = read_comparisons(folder / "comparisons.tsv") if contents.compared else []
    corpora, records = read_statistics(folder, contents), read_records(folder, contents)
    taggers = Taggers(folder, contents)
    sections = {
        "differences": difference_section(contents, comparisons),
        "scores": score_section(contents, means, read_scores(folder / "scores.tsv")),
        "published": [],
        "neighbours": neighbour_section(folder, contents),
        "tuning": tuning_section(folder, contents, taggers.searches),
        "training": training_section(contents, records),
        "tagging": taggers.section(),
        "corpora": corpus_section(corpora),
        "graphs": graph_section(folder, contents),
        "cost": cost_section(folder, contents, records),
        "sources": source_section(folder, contents, corpora, records),
    }
    exports = Exports(contents.demo)
    page = _templates(exports).get_template("page.html")
    text = page.render(
        contents=contents,
        finding=finding(contents, means, comparisons),
        shortfalls=shortfalls(corpora),
        sections={
            name: blocks
            for name, blocks in sections.items()
            if blocks or (name == "published" and contents.published)
        },
        published=published_section(folder, contents) if contents.published else None,
        files=index.parent.name,
    )
    exports.write(index)
    write_text(output, text)


def _templates(exports: Exports) -> Environment:
    environment = Environment(
        loader=PackageLoader("ordrum.study.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "shown": shown,
        "counted": counted,
        "breakable": _breakable,
        "kind": lambda x: type(x).__name__,
    }
    environment.globals |= {"exports": exports, "MOST_ROWS": MOST_ROWS}
    return environment


def _breakable(text: str) -> Markup:
    """The name of a grid's model may be broken between its settings, and before a long value."""
    return Markup("<wbr>").join(re.split(r"(?=\.[a-z])|(?<==)(?=[a-z])", text))
