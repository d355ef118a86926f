"""The list of a study's results that the report shows, and the formatting of names and lists."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path, PurePath
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict

from ordrum.io.files import finish_saving
from ordrum.registry import TASKS

MISSING = "–"
MAX_SHOWN = 48
"""The most models that one plot, or one repeated part of the report, shows."""
WRITTEN = ".written"
"""The name of the hidden file that lists a report's exported files.

index.tsv can't serve, since Snakemake deletes it before each attempt.
"""
_LANGUAGES = {"sv": "Swedish", "en": "English"}
_MAX_FILES = 5

T = TypeVar("T")
Key = TypeVar("Key")


class Contents(BaseModel):
    """The list of a study's results and inputs, which the plan hands to the report's job."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    demo: bool
    left_out: list[str] = []
    """A notice for each package that the demo did without."""
    corpora: list[str]
    graphs: list[tuple[str, str]]
    """The corpus name and graph name of each graph that the study built."""
    runs: list[tuple[str, str, int]]
    """The corpus name, model name and seed of each training run."""
    sources: list[str]
    """The file names of the sources that the study reads."""
    replaced_sources: dict[str, str]
    """Maps each download that the study replaces to the local file that it reads instead."""
    study: dict[str, Any] = {}
    """The study's settings as JSON, with grids expanded and every default filled in.

    URLs show only their host and file name.
    """
    published: str | None = None
    """The name of the paper whose published figures the report shows beside the study's."""
    has_tables: bool = True
    """Whether the study writes scores.tsv and summary.tsv. If not, any on disk are stale."""
    compared: bool = False
    """Whether the study writes comparisons.tsv. If not, any on disk is stale."""
    has_effects: bool = False
    """Whether the study writes effects.tsv, which it does if it has a grid."""
    contrasts: dict[str, str] = {}
    """Maps each contrast's name to the name of its corpus."""
    languages: dict[str, str] = {}
    """Maps each corpus name, and `external/<model>` for pretrained vectors, to a language code."""
    tunings: list[tuple[str, str]] = []
    """The corpus name and model name of each hyperparameter tuning."""
    titles: dict[str, str] = {}
    """Maps each test set's name to the title that the report shows."""
    taggers: list[tuple[str, str, int, str, str]] = []
    """The corpus, model, seed, test set and relative result path of each trained NER tagger."""
    neighbour_runs: list[tuple[str, str, int]] = []
    """The corpus, model and seed of each run whose nearest neighbours the report shows."""
    jobs: dict[str, list[str]] = {}
    """Maps each stage of the workflow to the names of its jobs."""

    def language(self, corpus: str, model: str) -> str:
        return self.languages.get(corpus) or self.languages[f"{corpus}/{model}"]


def exported_files(index: Path) -> list[Path]:
    """List the files of the last report, without any that the user put beside them."""
    finish_saving(index)
    notes = index.with_name(WRITTEN)
    names = notes.read_text("utf-8").splitlines() if notes.exists() else []
    return [index.with_name(name) for name in names]


def grouped(rows: Iterable[T], key: Callable[[T], Key]) -> dict[Key, list[T]]:
    groups: dict[Key, list[T]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return groups


def metric_title(metric: str) -> str:
    titles = (task.metric_titles.get(metric) for task in TASKS.values())
    return next(filter(None, titles), metric)


def language_title(code: str) -> str:
    return _LANGUAGES.get(code, f"language {code}")


def run_labels(runs: Iterable[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """Map each (corpus, model) to a label, which names the corpus only if there are several."""
    distinct = dict.fromkeys(runs)
    several = len({corpus for corpus, _ in distinct}) > 1
    return {(c, model): f"{model} ({c})" if several else model for c, model in distinct}


def setting(value: Any) -> str:
    """Format a setting's value for a table cell."""
    match value:
        case None | [] | "":
            return MISSING
        case [dict(), *_]:
            return "; ".join(map(setting, value))
        case list() | tuple():
            return ", ".join(map(setting, value))
        case dict():
            return ", ".join(f"{key} {setting(inner)}" for key, inner in value.items()) or MISSING
        case float():
            return f"{value:.10g}"
    return str(value)


def file_names(*paths: str | PurePath | None) -> str:
    """Join paths for display, and cut absolute ones to their file name.

    A report is passed around, so it must not show the folders of its author's machine.
    """
    names = [
        PurePath(path).name if PurePath(path).is_absolute() else str(path) for path in paths if path
    ]
    more = f" and {len(names) - _MAX_FILES:,} more" if len(names) > _MAX_FILES else ""
    return ", ".join(names[:_MAX_FILES]) + more


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def listed(parts: Sequence[str]) -> str:
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else "".join(parts)


def first_of(shown: int, total: int, things: str = "models") -> str:
    """Return a sentence that says how many things are shown, or nothing if all are."""
    return f" The first {shown} of {total:,} {things} are shown." if shown < total else ""
