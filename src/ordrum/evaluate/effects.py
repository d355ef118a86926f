"""effects.tsv: the mean effect of each setting that a grid varies, on each task.

An effect is the mean difference within the pairs of models that differ in that setting alone.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ordrum.evaluate.comparisons import ONE_RUN, Comparison, corrected, on_shared_items, tested
from ordrum.evaluate.paired import Runs
from ordrum.evaluate.scores import ScoredModel, read_tsv, write_tsv

ModelPairs = Sequence[tuple[ScoredModel, ScoredModel]]


class Factor(NamedTuple):
    """One value of a setting against another, and the pairs of models that differ in just that."""

    level: str
    """The setting with its value, such as `window=8`."""
    reference: str
    pairs: list[tuple[str, str]]
    """The names of a model that has the level, and of its twin that has the reference."""


@dataclass(frozen=True)
class Effect(Comparison):
    """A row of effects.tsv. Its `model` and `baseline` are two values of a setting."""

    pairs: int = 0
    pairs_higher: int = 0
    """The number of pairs whose own difference is above 0."""


def factor_effects(models: Sequence[ScoredModel], factors: Sequence[Factor]) -> list[Effect]:
    """Estimate each factor's effect on each corpus and task. Holm's correction is for them all."""
    rows: list[Effect] = []
    for corpus, language in dict.fromkeys((model.corpus, model.language) for model in models):
        named = {m.name: m for m in models if (m.corpus, m.language) == (corpus, language)}
        for factor in factors:
            if pairs := [(named[a], named[b]) for a, b in factor.pairs if {a, b} <= named.keys()]:
                for test in _shared_tests(pairs):
                    row = Effect(corpus, factor.level, factor.reference, *test, pairs=len(pairs))
                    rows.append(_estimated(row, pairs))
    return corrected(rows)


def _shared_tests(pairs: ModelPairs) -> Iterator[tuple[str, str, str]]:
    """Yield the task, split and metric of each test that all the models can be compared on."""
    first = pairs[0][0]
    for task, split, metric in first.scores:
        is_shared = all(task in model.items for pair in pairs for model in pair)
        if is_shared and metric == first.items[task][0].method.metric:
            yield task, split, metric


def _estimated(row: Effect, pairs: ModelPairs) -> Effect:
    """Fill in an effect, whose interval allows for the sample of items and for the runs.

    With several seeds, each gives the effect once. With one, the pairs stand in for the runs, so
    the interval also holds how the effect varies with the other settings.
    """
    row, runs = on_shared_items(row, pairs, row.task)
    if not runs:
        return row
    higher = sum(a.values.mean() > b.values.mean() for a, b in runs.pairs)
    row, sides = replace(row, pairs_higher=int(higher)), zip(*runs.pairs, strict=True)
    if row.seeds > 1 or len(pairs) == 1:
        ours, base = map(_mean_of_each_run, sides)
    else:
        ours, base = map(Runs.means_of, sides)
    if row.seeds == len(pairs) == 1:
        return tested(replace(row, note=ONE_RUN), ours, base, False, runs.sample)
    return tested(row, ours, base, True, runs.sample)


def _mean_of_each_run(models: Sequence[Runs]) -> Runs:
    values, deviations = [m.values for m in models], [m.deviations for m in models]
    return Runs(np.mean(values, axis=0), np.mean(deviations, axis=0))


def write_effects(rows: Sequence[Effect], output: Path) -> None:
    write_tsv(output, [column.name for column in fields(Effect)], map(vars, rows))


def read_effects(path: Path | str) -> list[Effect]:
    """Read the rows of a study's effects.tsv."""
    return read_tsv(path, Effect)
