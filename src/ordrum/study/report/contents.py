"""What a study tells its report, and what the page calls metrics, languages and settings."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path, PurePath
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict

from ordrum.io.files import finish_saving
from ordrum.registry import TASKS
from ordrum.study.report.blocks import MISSING

MAX_SHOWN = 48
"""The models of a plot, or of a part of the page that repeats for each."""
WRITTEN = ".written"
"""Lists the exported files. Their index can't, since Snakemake deletes it before each attempt."""


def exported_files(index: Path) -> list[Path]:
    """List the files of the last report, without any that the user put beside them."""
    finish_saving(index)
    notes = index.with_name(WRITTEN)
    names = notes.read_text("utf-8").splitlines() if notes.exists() else []
    return [index.with_name(name) for name in names]


class Contents(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str
    demo: bool
    left_out: list[str] = []
    """A notice for each package that the demo did without."""
    corpora: list[str]
    graphs: list[tuple[str, str]]
    """Corpus and graph."""
    runs: list[tuple[str, str, int]]
    """Corpus, model and seed."""
    sources: list[str]
    """The file names of the sources that the study reads."""
    replaced_sources: dict[str, str]
    """For a source that the study replaces, the file that it reads instead."""
    study: dict[str, Any] = {}
    """The checked study as JSON, with its grids expanded and every default filled in. Addresses
    show only their host and file name."""
    published: str | None = None
    """The paper whose figures stand beside ours."""
    has_tables: bool = True
    """Whether scores.tsv and summary.tsv belong to this study."""
    compared: bool = False
    """Whether comparisons.tsv belongs to this study."""
    contrasts: dict[str, str] = {}
    """The corpus of each."""
    languages: dict[str, str] = {}
    """By corpus, and by `external/<model>` for what has no corpus."""
    tunings: list[tuple[str, str]] = []
    """Corpus and model."""
    titles: dict[str, str] = {}
    """Of each test set."""
    taggers: list[tuple[str, str, int, str, str]] = []
    """Corpus, model, seed, test set, and the result's file within the study's folder."""
    neighbour_runs: list[tuple[str, str, int]] = []
    """The runs whose neighbours were looked up."""
    jobs: dict[str, list[str]] = {}
    """By stage, the names of its jobs."""

    def language(self, corpus: str, model: str) -> str:
        return self.languages.get(corpus) or self.languages[f"{corpus}/{model}"]


T = TypeVar("T")
Key = TypeVar("Key")


def grouped(rows: Iterable[T], key: Callable[[T], Key]) -> dict[Key, list[T]]:
    groups: dict[Key, list[T]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return groups


_LANGUAGES = {"sv": "Swedish", "en": "English"}
_MAX_FILES = 5


def metric_title(metric: str) -> str:
    titles = (task.metric_titles.get(metric) for task in TASKS.values())
    return next(filter(None, titles), metric)


def language_title(code: str) -> str:
    return _LANGUAGES.get(code, f"language {code}")


def run_labels(runs: Iterable[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """For each corpus and model. The corpus is named only if there are several."""
    distinct = dict.fromkeys(runs)
    several = len({corpus for corpus, _ in distinct}) > 1
    return {(c, model): f"{model} ({c})" if several else model for c, model in distinct}


def setting(value: Any) -> str:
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
    """A report is passed around, so it doesn't show the folders of its author's machine."""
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
    return f" The first {shown} of {total:,} {things} are shown." if shown < total else ""
