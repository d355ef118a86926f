"""The arguments that a plan gives to its jobs' scripts."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, TypeAdapter

from ordrum.corpus.corpus import Corpus
from ordrum.corpus.reading import read_files
from ordrum.corpus.settings import CorpusSettings
from ordrum.evaluate.task import Task
from ordrum.registry import TASKS


@dataclass(frozen=True)
class CorpusFiles:
    """A stored corpus has no sentences, and to give it any would train all its models again."""

    files: list[Path]
    settings: CorpusSettings
    folders: list[str]
    """Only reruns the job if a text has moved, since its folder is metadata."""
    scratch: Path

    def read(self, threads: int, keep_text: bool) -> Corpus:
        try:
            read_files(self.files, self.settings, self.scratch, threads, keep_text=keep_text)
            return Corpus.load(self.scratch)
        finally:
            # A mapping outlives its file.
            shutil.rmtree(self.scratch, ignore_errors=True)


class StoredTask(BaseModel):
    name: str
    values: dict[str, Any]
    """Of its fields."""
    prepared: Path | None = None

    def load(self) -> Task:
        return TypeAdapter(TASKS[self.name]).validate_python(self.values)
