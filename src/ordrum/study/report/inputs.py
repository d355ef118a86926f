"""The report's sections on the study's corpora and graphs."""

from collections.abc import Mapping
from typing import Any

from matplotlib.ticker import EngFormatter, NullLocator

from ordrum.io.figures import COLOURS, Plot, new_figure
from ordrum.io.files import read_json
from ordrum.study.layout import Layout
from ordrum.study.report.blocks import (
    Beside,
    Block,
    Folded,
    FormattedNumber,
    ReportCell,
    ReportTable,
)
from ordrum.study.report.contents import Contents

Statistics = Mapping[str, Mapping[str, Any]]
"""Maps each corpus's name to the content of its statistics.json."""

_FACTS = {
    "language": "Language",
    "recipe": "Text recipe",
    "documents": "Documents",
    "max_tokens": "Tokens asked for",
    "tokens": "Tokens",
    "tokens_in_vocabulary": "Tokens in the vocabulary",
    "distinct_words": "Distinct words",
    "min_count": "Least count in the vocabulary",
    "words": "Words in the vocabulary",
}
_USED = {"words": "Words", "vertices": "Vertices", "edges": "Edges"}
_LEFT_OUT = {
    "test_pairs": "Test pairs",
    "pairs_outside_vocabulary": "Outside the vocabulary",
    "not_one_word": "Phrases",
    "duplicates": "Duplicates",
    "self_loops": "Loops",
    "zero_weights": "Weight 0",
}


def read_statistics(layout: Layout, contents: Contents) -> Statistics:
    return {name: read_json(layout.corpus_statistics.at(name)) for name in contents.corpora}


def shortfalls(corpora: Statistics) -> list[str]:
    """Return a notice for each corpus that has fewer tokens than `max_tokens` asks for."""
    return [
        f"The corpus {name} has {facts['tokens']:,} tokens, which is "
        f"{facts['max_tokens'] - facts['tokens']:,} fewer than the {facts['max_tokens']:,} that "
        "max_tokens asks for."
        for name, facts in corpora.items()
        if facts["tokens"] < (facts["max_tokens"] or 0)
    ]


def corpus_section(corpora: Statistics) -> list[Block]:
    if not corpora:
        return []
    columns = [_facts(facts) for facts in corpora.values()]
    labels = dict.fromkeys(label for column in columns for label in column)
    rows = [[label, *(column.get(label) for column in columns)] for label in labels]
    rows = [row for row in rows if any(cell is not None for cell in row[1:])]
    note = " ".join(shortfalls(corpora))
    return [ReportTable("corpora", "The corpora", ["Corpus", *corpora], rows, note), _plot(corpora)]


def _facts(facts: Mapping[str, Any]) -> dict[str, ReportCell]:
    dump, pages, sample = facts.get("dump") or {}, facts["pages"], facts["sample"]
    return {
        "Wikipedia": dump.get("wiki"),
        "Date of the dump": dump.get("date"),
        **{label: facts[key] for key, label in _FACTS.items()},
        "Share of the documents": FormattedNumber(sample, f"{sample:g}") if sample < 1 else None,
        "Pages kept": pages["kept"] or None,
        **{f"Pages dropped: {reason}": count for reason, count in pages["dropped"].items()},
    }


def _plot(corpora: Statistics) -> Plot:
    with new_figure(5.4, 2.8) as figure:
        panel = figure.subplots()
        lines = []
        for place, facts in enumerate(corpora.values()):
            curve, colour = facts["rank_frequency"], COLOURS[place % len(COLOURS)]
            lines += panel.loglog(curve["ranks"], curve["counts"], color=colour)
            panel.plot(facts["words"], facts["min_count"], "o", color=colour)
        figure.legend(lines, list(corpora), loc="outside right center")
        panel.set(xlabel="rank of the word", ylabel="count")
        for axis in (panel.xaxis, panel.yaxis):
            axis.set_major_formatter(EngFormatter(sep=""))
            axis.set_minor_locator(NullLocator())
        panel.grid()
        note = "A point marks where the vocabulary ends."
        return Plot(figure, "frequencies", "Word frequency by rank", note)


def graph_section(layout: Layout, contents: Contents) -> list[Block]:
    graphs = {
        (name, corpus): read_json(layout.graph_statistics.at(corpus, name))
        for corpus, name in contents.graphs
    }
    if not graphs:
        return []
    rows = [
        [*key, *map(graph.get, _USED), *map(graph["left_out"].get, _LEFT_OUT)]
        for key, graph in graphs.items()
    ]
    heads = ["Graph", "Corpus", *_USED.values(), *_LEFT_OUT.values()]
    note = "The columns after “Edges” count the pairs that were left out."
    return [
        ReportTable("graphs", "The graphs, within each corpus’s vocabulary", heads, rows, note),
        *(_examples(f"{name} on {corpus}", graph) for (name, corpus), graph in graphs.items()),
    ]


def _examples(title: str, graph: dict[str, Any]) -> Folded:
    hubs = [[hub["word"], hub["degree"], ", ".join(hub["neighbours"])] for hub in graph["hubs"]]
    edges = [
        [
            e["a"],
            e["b"],
            f"{e['a_vector']}–{e['b_vector']}",
            FormattedNumber(e["weight"], f"{e['weight']:.3g}"),
        ]
        for e in graph["sample"]
    ]
    tables: list[Block] = [
        ReportTable(
            f"hubs-{title}",
            f"The largest hubs of {title}",
            ["Word", "Neighbours", "Some of them"],
            hubs,
        ),
        ReportTable(
            f"edges-{title}", f"Random edges of {title}", ["From", "To", "Vectors", "Weight"], edges
        ),
    ]
    return Folded(f"Hubs and edges of {title}", [Beside(tables)])
