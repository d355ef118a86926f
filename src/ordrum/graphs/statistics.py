"""What the report says about a graph."""

import random
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict
from heapq import nsmallest
from typing import Any

from ordrum.graphs.edge_list import Edge
from ordrum.graphs.selection import LeftOut

HUBS = 10
NEIGHBOURS_SHOWN = 8
SAMPLE = 20


def graph_statistics(weights: Mapping[Edge, float], left_out: LeftOut) -> dict[str, Any]:
    """A vertex is a vector, so a word can be two. A hub's degree is the words that it joins."""
    edges = sorted(weights)
    neighbours = defaultdict(set)
    for a, _, b, _ in edges:
        neighbours[a].add(b)
        neighbours[b].add(a)
    hubs = nsmallest(HUBS, neighbours, key=lambda word: (-len(neighbours[word]), word))
    draw = random.Random(0)
    return {
        "vertices": len({vertex for edge in edges for vertex in (edge[:2], edge[2:])}),
        "edges": len(edges),
        "words": len(neighbours),
        "pairs": sum(len(near) + (word in near) for word, near in neighbours.items()) // 2,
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
