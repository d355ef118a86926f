"""comparisons.tsv: each model against the baseline, on the items that both cover."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path

import numpy as np

from ordrum.evaluate.bootstrap import CONFIDENCE
from ordrum.evaluate.compared import Model
from ordrum.evaluate.paired import difference, holm
from ordrum.evaluate.paired_items import METRICS, Incomparable, sample_of, shared_ids
from ordrum.evaluate.scores import cell, number, read_table, write_table
from ordrum.study.schema.vectors import EXTERNAL, is_random_table

SUBWORDS = "-subwords"
ONE_RUN = "one run: this holds for these vectors, and another seed could differ"
NEGLIGIBLE = 1e-12


@dataclass(frozen=True)
class Comparison:
    corpus: str
    model: str
    baseline: str
    task: str
    split: str
    metric: str
    difference: float | None = None
    """The model's score minus the baseline's, each the mean over its seeds."""
    low: float | None = None
    high: float | None = None
    p: float | None = None
    p_holm: float | None = None
    covered: int = 0
    seeds: int = 1
    baseline_seeds: int = 1
    note: str = ""

    @property
    def is_different(self) -> bool:
        """The verdict on the models. A note means that something which it needs is unknown."""
        return self.p_holm is not None and self.p_holm < 1 - CONFIDENCE and not self.note


COLUMNS = [column.name for column in fields(Comparison)]


def compare_models(models: Sequence[Model], baseline: str | None) -> list[Comparison]:
    rows = [
        _compare(corpus, model, other, *key)
        for corpus, model, other in _couples(models, baseline)
        for key in _shared_tasks(model, other)
    ]
    return _corrected([*rows, *_without_baseline(models, baseline)])


def _couples(models: Sequence[Model], baseline: str | None) -> Iterator[tuple[str, Model, Model]]:
    """Vectors from elsewhere meet the models of every corpus in their language."""
    for other in models:
        for model in models:
            if model is other or model.language != other.language or is_random_table(model.name):
                continue
            together = model.corpus == other.corpus
            if is_random_table(other.name) and together:
                yield model.corpus, model, other
            elif other.name == baseline and (together or EXTERNAL in (model.corpus, other.corpus)):
                yield other.corpus if model.corpus == EXTERNAL else model.corpus, model, other


def _without_baseline(models: Sequence[Model], baseline: str | None) -> Iterator[Comparison]:
    """A model that never meets the baseline says so, rather than go missing."""
    met = [model for _, model, other in _couples(models, baseline) if other.name == baseline]
    for model in models:
        if (
            baseline
            and model.name != baseline
            and not (model in met or is_random_table(model.name))
        ):
            note = "the baseline has no vectors of this corpus or language"
            for task, _, split, metric in _shared_tasks(model, model):
                key = model.corpus, model.name, baseline, task, split, metric
                yield Comparison(*key, seeds=len(model.seeds), baseline_seeds=0, note=note)


def _shared_tasks(model: Model, baseline: Model) -> Iterator[tuple[str, str, str, str]]:
    """The model's task, the baseline's, the split and the metric."""
    for task, split, metric in model.scores:
        theirs = task if task in baseline.items else task.removesuffix(SUBWORDS)
        comparable = task in model.items and theirs in baseline.items
        if comparable and metric == METRICS[model.items[task][0].kind]:
            yield task, theirs, split, metric


def _compare(
    corpus: str, model: Model, baseline: Model, task: str, theirs: str, split: str, metric: str
) -> Comparison:
    tables = model.items[task] + baseline.items[theirs]
    ids = shared_ids(tables, split)
    row = Comparison(corpus, model.name, baseline.name, task, split, metric, covered=len(ids))
    row = replace(row, seeds=len(model.seeds), baseline_seeds=len(baseline.seeds))
    try:
        sample = sample_of(tables, ids)
        _check_chance(model, baseline, task, theirs, len(ids))
        ours, base = sample.runs(model.items[task]), sample.runs(baseline.items[theirs])
    except Incomparable as cause:
        return replace(row, note=str(cause))
    same_seeds = model.seeds == baseline.seeds and len(model.seeds) > 1
    value, uncertainty = difference(
        ours, base, same_seeds, sample.variance, sample.degrees_of_freedom
    )
    half_width = uncertainty.half_width()
    if half_width < NEGLIGIBLE:
        if abs(value) > NEGLIGIBLE:
            return replace(row, difference=value, note="every item differs alike, so no interval")
        value = half_width = 0.0
    # A file from elsewhere is what it is, but a tagger on top of it is trained like any model.
    unrepeated = any(
        len(side.seeds) == 1 and (side.seeds != [""] or (metric == "f1" and len(runs.values) == 1))
        for side, runs in ((model, ours), (baseline, base))
    )
    return replace(
        row,
        difference=value,
        low=value - half_width,
        high=value + half_width,
        p=uncertainty.p_value(value),
        note=ONE_RUN if unrepeated else "",
    )


def _check_chance(model: Model, baseline: Model, task: str, theirs: str, words: int) -> None:
    """QVEC-CCA's chance level is about √(dimensions / words), so more dimensions would win."""
    ours, base = (
        [score.value for score in side.scores.get((name, "all", "cca-chance"), []) if score.value]
        for side, name in ((model, task), (baseline, theirs))
    )
    if ours and base and abs(np.mean(ours) - np.mean(base)) > 0.5 / np.sqrt(words):
        raise Incomparable(
            f"their chance levels differ ({np.mean(ours):.3f} and {np.mean(base):.3f}), "
            "as with vectors of different dimensions"
        )


def _corrected(rows: list[Comparison]) -> list[Comparison]:
    """A family is all that meets one baseline on one corpus, test set and split."""
    families: dict[tuple[str, ...], dict[int, float]] = defaultdict(dict)
    for place, row in enumerate(rows):
        if row.p is not None:
            family = row.corpus, row.baseline, row.task.removesuffix(SUBWORDS), row.split
            families[family][place] = row.p
    for members in families.values():
        for place, p in zip(members, holm(list(members.values())), strict=True):
            rows[place] = replace(rows[place], p_holm=p)
    return rows


def write_comparisons(rows: Sequence[Comparison], output: Path) -> None:
    def text(row: Comparison, column: str) -> str:
        value = getattr(row, column)
        return f"{value:.4g}" if column in ("p", "p_holm") and value is not None else cell(value)

    write_table(output, COLUMNS, ([text(row, column) for column in COLUMNS] for row in rows))


def read_comparisons(path: Path) -> list[Comparison]:
    rows = []
    for corpus, model, baseline, task, split, metric, *cells, note in read_table(path):
        value, low, high, p, p_holm = map(number, cells[:5])
        covered, seeds, theirs = map(int, cells[5:])
        key = corpus, model, baseline, task, split, metric
        rows.append(Comparison(*key, value, low, high, p, p_holm, covered, seeds, theirs, note))
    return rows
