"""The wildcards that name a job."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

Wildcards = Mapping[str, str]


class Run(NamedTuple):
    corpus: str
    model: str
    seed: int


class Graph(NamedTuple):
    corpus: str
    graph: str


class Evaluation(NamedTuple):
    corpus: str
    model: str
    seed: int
    task: str


def paths(pattern: str, jobs: Iterable[Run | Graph | Evaluation]) -> list[str]:
    return [pattern.format(**job._asdict()) for job in jobs]


def one_of(names: Iterable[str]) -> str:
    """A wildcard constraint, which matches nothing if there are no names."""
    return "|".join(map(re.escape, names)) or "(?!)"
