"""The size of each graph, what was left out of it, and examples of its edges."""

from typing import Any

from ordrum.files import read_json
from ordrum.study.layout import Layout
from ordrum.study.report.blocks import Beside, Block, Folded
from ordrum.study.report.contents import Contents
from ordrum.study.report.tables import FormattedNumber, ReportTable

_USED = {"words": "Words", "vertices": "Vertices", "edges": "Edges"}
_LEFT_OUT = {
    "test_pairs": "Test pairs",
    "pairs_outside_vocabulary": "Outside the vocabulary",
    "not_one_word": "Phrases",
    "duplicates": "Duplicates",
    "self_loops": "Loops",
    "zero_weights": "Weight 0",
}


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
