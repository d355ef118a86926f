"""summary.tsv: each score's mean over the seeds, with an interval for that mean."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from statistics import NormalDist

import numpy as np

from ordrum.evaluate.bootstrap import CONFIDENCE, Floats
from ordrum.evaluate.paired import (
    Incomparable,
    ItemTable,
    Uncertainty,
    VariancePart,
    run_part,
    sample_of,
    shared_ids,
)
from ordrum.evaluate.result import Score
from ordrum.evaluate.scores import ScoredModel, read_tsv, write_tsv
from ordrum.registry import TASKS

_QUANTILE = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


@dataclass(frozen=True)
class Mean:
    """A row of summary.tsv: a score's mean over a model's seeds."""

    corpus: str
    model: str
    task: str
    split: str
    metric: str
    value: float | None
    """The mean score, or None unless every seed has a score."""
    low: float | None
    high: float | None
    seeds: int
    covered: int
    """The fewest items that any seed covers."""
    total: int


def summarise(models: Sequence[ScoredModel]) -> list[Mean]:
    rows = []
    for model in models:
        for (task, split, metric), scores in model.scores.items():
            values = [score.value for score in scores if score.value is not None]
            value = float(np.mean(values)) if len(values) == len(scores) else None
            bounds = TASKS[model.variants[task].task].bounds
            low, high = _interval(scores, model.items.get(task, []), bounds) or (None, None)
            counts = len(scores), min(score.covered for score in scores), scores[0].total
            key = model.corpus, model.name, task, split, metric
            rows.append(Mean(*key, value, low, high, *counts))
    return rows


def _interval(
    scores: Sequence[Score], tables: Sequence[ItemTable], bounds: tuple[float, float]
) -> tuple[float, float] | None:
    """Combine the seeds' intervals into one for their mean, which keeps their skew."""
    numbers = np.array([(score.value, score.low, score.high) for score in scores], np.float64)
    if np.isnan(numbers).any():
        return None
    values, count = numbers[:, 0], len(scores)
    # Noise that is taken as 0 counts twice, which errs towards a wider interval.
    repeats, noise = _runs(scores[0], tables) or (values, 0)
    runs = values if count > 1 else repeats
    if len(runs) == 1:
        return float(numbers[0, 1]), float(numbers[0, 2])
    half_widths = []
    for ends in numbers[:, 1:].T:
        single = np.mean((ends - values) ** 2) / _QUANTILE**2
        # The mean has less of the noise on single items than one seed has.
        items = VariancePart(single - min(noise, single) * (1 - 1 / count), np.inf)
        half_widths.append(Uncertainty(items, run_part(runs), noise / len(runs)).half_width())
    low, high = np.clip(values.mean() + np.array([-1, 1]) * half_widths, *bounds)
    return float(low), float(high)


def _runs(score: Score, tables: Sequence[ItemTable]) -> tuple[Floats, float] | None:
    """Return each seed's or repeat's score and their noise on single items, if items are kept."""
    if not tables or tables[0].method.metric != score.metric:
        return None
    if len(tables) == 1 and not tables[0].method.by_repeat:
        return None
    try:
        sample = sample_of(tables, shared_ids(tables, score.split))
        runs = sample.runs(tables)
    except Incomparable:
        return None
    return runs.values, runs.item_noise(sample.variance)


def write_summary(rows: Sequence[Mean], output: Path) -> None:
    write_tsv(output, [column.name for column in fields(Mean)], map(vars, rows))


def read_summary(path: Path | str) -> list[Mean]:
    """Read the rows of a study's summary.tsv."""
    return read_tsv(path, Mean)
