"""scores.tsv: every score of a study, a row each."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from pathlib import Path

from ordrum.evaluate.compared import Label
from ordrum.evaluate.result import Result, Score
from ordrum.evaluate.tsv import read_tsv, write_tsv
from ordrum.files import read_json, write_json

TASK_COLUMNS = [column.name for column in fields(Score) if column.name != "note"]
COLUMNS = ["corpus", "model", "seed", *TASK_COLUMNS]


@dataclass(frozen=True, kw_only=True)
class ScoreRow(Score):
    corpus: str
    model: str
    seed: str

    @property
    def key(self) -> str:
        return "/".join((self.corpus, self.model, self.seed, self.task, self.split, self.metric))


def write_scores(results: Iterable[tuple[Label, Result]], output: Path) -> None:
    """The table's columns are fixed, so the reasons for empty cells go in a file beside it."""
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
