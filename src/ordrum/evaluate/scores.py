"""A study's results by model, and scores.tsv, which has a row for each score."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import TypeAdapter, ValidationError

from ordrum.errors import UserError
from ordrum.evaluate.paired import ItemTable
from ordrum.evaluate.result import Result, Score, Variant
from ordrum.io.files import open_text, read_json, replacing, write_json
from ordrum.registry import TASKS

T = TypeVar("T")

TASK_COLUMNS = [column.name for column in fields(Score) if column.name != "note"]
COLUMNS = ["corpus", "model", "seed", *TASK_COLUMNS]
_P_VALUES = ("p", "p_holm")
_NUMBERS = ("value", "difference", "low", "high", *_P_VALUES)


def write_tsv(path: Path, columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> None:
    """Write a table of scores, with an empty cell for each missing number."""
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream, delimiter="\t", lineterminator="\n")
        writer.writerows([columns, *([_cell(c, row[c]) for c in columns] for row in rows)])


def read_tsv(path: Path | str, kind: type[T]) -> list[T]:
    with open_text(Path(path), newline="") as stream:
        rows = [
            {column: cell or None if column in _NUMBERS else cell for column, cell in row.items()}
            for row in csv.DictReader(stream, delimiter="\t")
        ]
    try:
        return list(map(TypeAdapter(kind).validate_python, rows))
    except ValidationError as error:
        raise UserError(f"{path}: this is another table, or it is damaged.") from error


def _cell(column: str, value: Any) -> Any:
    if column in _NUMBERS and value is not None:
        return format(value, ".4g" if column in _P_VALUES else ".6f")
    return value


class Label(NamedTuple):
    """The corpus, model, seed and language that a result belongs to."""

    corpus: str
    model: str
    seed: str
    """The run's seed, or an empty string for vectors that the study didn't train."""
    language: str


@dataclass(eq=False)
class ScoredModel:
    """A model's results on one corpus, gathered over its seeds."""

    corpus: str
    name: str
    language: str
    seeds: list[str] = field(default_factory=list)
    scores: dict[tuple[str, str, str], list[Score]] = field(default_factory=dict)
    """Each seed's score, by task, split and metric."""
    items: dict[str, list[ItemTable]] = field(default_factory=dict)
    """Each seed's scored items, by task."""
    variants: dict[str, Variant] = field(default_factory=dict)

    def scores_on(self, task: str) -> list[Score]:
        return [score for key, scores in self.scores.items() if key[0] == task for score in scores]


def by_model(results: Iterable[tuple[Label, Result]]) -> list[ScoredModel]:
    models: dict[tuple[str, str, str], ScoredModel] = {}
    for (corpus, name, seed, language), result in results:
        model = models.setdefault((corpus, name, language), ScoredModel(corpus, name, language))
        if seed not in model.seeds:
            model.seeds.append(seed)
        model.variants |= result.variants
        for score in result.scores:
            model.scores.setdefault((score.task, score.split, score.metric), []).append(score)
        for task, items in result.items.items():
            table = ItemTable(items, TASKS[result.variants[task].task])
            model.items.setdefault(task, []).append(table)
    return list(models.values())


@dataclass(frozen=True, kw_only=True)
class ScoreRow(Score):
    corpus: str
    model: str
    seed: str

    @property
    def key(self) -> str:
        return "/".join((self.corpus, self.model, self.seed, self.task, self.split, self.metric))


def write_scores(results: Iterable[tuple[Label, Result]], output: Path) -> None:
    """Write scores.tsv. Its columns are fixed, so notes on empty cells go in a file beside it."""
    rows = [
        ScoreRow(**vars(score), corpus=label.corpus, model=label.model, seed=label.seed)
        for label, result in results
        for score in result.scores
    ]
    if notes := {row.key: row.note for row in rows if row.note}:
        write_json(_notes_path(output), {"notes": notes})
    else:
        _notes_path(output).unlink(missing_ok=True)
    write_tsv(output, COLUMNS, map(vars, rows))


def read_scores(path: Path) -> list[ScoreRow]:
    notes = read_json(_notes_path(path))["notes"] if _notes_path(path).exists() else {}
    return [replace(row, note=notes.get(row.key, "")) for row in read_tsv(path, ScoreRow)]


def _notes_path(table: Path) -> Path:
    return table.with_suffix(".notes.json")
