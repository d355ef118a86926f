"""What a study tells its report. Everything else is read from the study's results."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from ordrum.files import finish_saving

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
