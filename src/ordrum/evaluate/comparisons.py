"""comparisons.tsv: each model against the baseline, on the items that both cover."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from ordrum.evaluate.bootstrap import CONFIDENCE
from ordrum.evaluate.paired import (
    Incomparable,
    Runs,
    SharedItems,
    difference,
    holm,
    sample_of,
    shared_ids,
)
from ordrum.evaluate.result import CIRCULAR, EXTERNAL, held_out, is_random_table
from ordrum.evaluate.scores import ScoredModel, read_tsv, write_tsv

ONE_RUN = "one run: this holds for these vectors, and another seed could differ"
CIRCULAR_BASELINE = CIRCULAR.replace("the model", "the baseline")
NEGLIGIBLE = 1e-12


@dataclass(frozen=True)
class Comparison:
    """A row of comparisons.tsv: a model against a baseline on one task and split."""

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
    """The p-value after Holm's correction for all the study's tests on that kind of split."""
    covered: int = 0
    seeds: int = 1
    baseline_seeds: int = 1
    note: str = ""

    @property
    def is_different(self) -> bool:
        """Whether the models differ significantly. A row with a note gives no such verdict."""
        return self.p_holm is not None and self.p_holm < 1 - CONFIDENCE and not self.note


COLUMNS = [column.name for column in fields(Comparison)]
Row = TypeVar("Row", bound=Comparison)


def compare_models(models: Sequence[ScoredModel], baseline: str | None) -> list[Comparison]:
    rows = [
        _compare(corpus, model, other, *key)
        for corpus, model, other in _pairings(models, baseline)
        for key in _shared_tasks(model, other)
    ]
    return corrected([*rows, *_without_baseline(models, baseline)])


def _pairings(
    models: Sequence[ScoredModel], baseline: str | None
) -> Iterator[tuple[str, ScoredModel, ScoredModel]]:
    """Yield the corpus, the model and the baseline of each comparison.

    Vectors from elsewhere are compared with the models of every corpus in their language.
    """
    for other in models:
        for model in models:
            if model is other or model.language != other.language or is_random_table(model.name):
                continue
            together = model.corpus == other.corpus
            if is_random_table(other.name) and together:
                yield model.corpus, model, other
            elif other.name == baseline and (together or EXTERNAL in (model.corpus, other.corpus)):
                yield other.corpus if model.corpus == EXTERNAL else model.corpus, model, other


def _without_baseline(models: Sequence[ScoredModel], baseline: str | None) -> Iterator[Comparison]:
    """Yield rows with a note for each model that can't be compared with the baseline."""
    met = [model for _, model, other in _pairings(models, baseline) if other.name == baseline]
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


def _shared_tasks(model: ScoredModel, baseline: ScoredModel) -> Iterator[tuple[str, str, str, str]]:
    """Yield the model's task, the baseline's task, the split and the metric of each test."""
    for task, split, metric in model.scores:
        theirs = task if task in baseline.items else _without_subwords(model, task)
        comparable = task in model.items and theirs in baseline.items
        if comparable and metric == model.items[task][0].method.metric:
            yield task, theirs, split, metric


def _without_subwords(model: ScoredModel, task: str) -> str:
    return replace(model.variants[task], subwords=False).name


def _compare(
    corpus: str,
    model: ScoredModel,
    baseline: ScoredModel,
    task: str,
    theirs: str,
    split: str,
    metric: str,
) -> Comparison:
    row = Comparison(corpus, model.name, baseline.name, task, split, metric)
    row, runs = on_shared_items(row, [(model, baseline)], theirs)
    if not runs:
        return row
    ours, base = runs.pairs[0]
    # A file from elsewhere is what it is, but a tagger on top of it is trained like any model.
    unrepeated = any(
        len(side.seeds) == 1
        and (side.seeds != [""] or (model.items[task][0].method.by_repeat and len(own.values) == 1))
        for side, own in ((model, ours), (baseline, base))
    )
    same_seeds = model.seeds == baseline.seeds and len(model.seeds) > 1
    return tested(replace(row, note=ONE_RUN * unrepeated), ours, base, same_seeds, runs.sample)


class PairedRuns(NamedTuple):
    """The runs of some pairs of a model and its baseline, on the items that all of them cover."""

    sample: SharedItems
    pairs: list[tuple[Runs, Runs]]


def on_shared_items(
    row: Row, pairs: Sequence[tuple[ScoredModel, ScoredModel]], theirs: str
) -> tuple[Row, PairedRuns | None]:
    """Score pairs of models on a row's task. Return the row with its counts, or with a note.

    `theirs` is the baselines' name for the task.
    """
    items = [(model.items[row.task], baseline.items[theirs]) for model, baseline in pairs]
    tables = [table for pair in items for side in pair for table in side]
    ids, (seeds, baseline_seeds) = shared_ids(tables, row.split), (len(m.seeds) for m in pairs[0])
    row = replace(row, covered=len(ids), seeds=seeds, baseline_seeds=baseline_seeds)
    scores = [(model.scores_on(row.task), baseline.scores_on(theirs)) for model, baseline in pairs]
    for side, note in enumerate((CIRCULAR, CIRCULAR_BASELINE)):
        if any(score.note == CIRCULAR for pair in scores for score in pair[side]):
            return replace(row, note=note), None
    try:
        sample = sample_of(tables, ids)
        for pair in scores:
            tables[0].method.check(*pair, len(ids))
        return row, PairedRuns(sample, [(sample.runs(a), sample.runs(b)) for a, b in items])
    except Incomparable as cause:
        return replace(row, note=str(cause)), None


def tested(row: Row, ours: Runs, base: Runs, are_paired: bool, sample: SharedItems) -> Row:
    """Fill in a row's difference, with its interval and p-value."""
    value, uncertainty = difference(
        ours, base, are_paired, sample.variance, sample.degrees_of_freedom
    )
    half_width = uncertainty.half_width()
    if half_width < NEGLIGIBLE:
        if abs(value) > NEGLIGIBLE:
            return replace(row, difference=value, note="every item differs alike, so no interval")
        value = half_width = 0.0
    low, high = value - half_width, value + half_width
    return replace(row, difference=value, low=low, high=high, p=uncertainty.p_value(value))


def corrected(rows: Sequence[Row]) -> list[Row]:
    """Fill in each row's `p_holm` by Holm's correction for multiple tests.

    All held-out tests are one family, so a reader may pick any. The tests on `dev` are another,
    and so are those on an `all` that includes it.
    """
    reported = set(held_out(rows))
    adjusted: dict[Row, float] = {}
    for split in (None, "dev", "all"):
        chosen = (row for row in rows if split == (None if row in reported else row.split))
        family = {row: row.p for row in chosen if row.p is not None}
        adjusted |= dict(zip(family, holm(list(family.values())), strict=True))
    return [replace(row, p_holm=adjusted.get(row)) for row in rows]


def write_comparisons(rows: Sequence[Comparison], output: Path) -> None:
    write_tsv(output, COLUMNS, map(vars, rows))


def read_comparisons(path: Path | str) -> list[Comparison]:
    """Read the rows of a study's comparisons.tsv."""
    return read_tsv(path, Comparison)
