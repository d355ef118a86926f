"""What the report says about a graph."""

import random
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from ordrum.graphs.edge_list import Edge
from ordrum.graphs.selection import LeftOut, ordered

HUBS = 10
NEIGHBOURS_SHOWN = 8
SAMPLE = 20


def graph_statistics(weights: Mapping[Edge, float], left_out: LeftOut) -> dict[str, Any]:
    """A vertex is a vector, so a word can be two. A hub's degree is the words that it joins."""
    edges = sorted(weights)
    neighbours = defaultdict(set)
    for edge in edges:
        neighbours[edge.a].add(edge.b)
        neighbours[edge.b].add(edge.a)
    hubs = sorted(neighbours, key=lambda word: (-len(neighbours[word]), word))[:HUBS]
    draw = random.Random(0)
    return {
        "vertices": len({vertex for edge in edges for vertex in (edge[:2], edge[2:])}),
        "edges": len(edges),
        "words": len(neighbours),
        "pairs": len({ordered(edge.a, edge.b) for edge in edges}),
        "left_out": asdict(left_out),
        "hubs": [
            {
                "word": word,
                "degree": len(neighbours[word]),
                "neighbours": _some(draw, sorted(neighbours[word]), NEIGHBOURS_SHOWN),
            }
            for word in hubs
        ],
        "sample": [
            {**edge._asdict(), "weight": weights[edge]} for edge in _some(draw, edges, SAMPLE)
        ],
    }


def _some(draw: random.Random, items: list[Any], count: int) -> list[Any]:
    return sorted(draw.sample(items, min(count, len(items))))
