"""Two kinds of argument that jobs take: a corpus's own files, and a task."""

import shutil
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any

from pydantic import PlainValidator, TypeAdapter

from ordrum.corpus.corpus import Corpus
from ordrum.corpus.settings import CorpusSettings
from ordrum.evaluate.task import Task
from ordrum.registry import TASKS


@dataclass(frozen=True)
class CorpusFiles:
    """The text files of a corpus, and the settings to read them with."""

    files: list[Path]
    settings: CorpusSettings
    folders: list[str]
    """The folder of each file, which is metadata. It only reruns the job if a text has moved."""

    def read(self, scratch: Path, threads: int, keep_text: bool) -> Corpus:
        """Read the files anew through a scratch folder, since a stored corpus has no sentences."""
        from ordrum.corpus.reading import read_files

        try:
            read_files(self.files, self.settings, scratch, threads, keep_text=keep_text)
            return Corpus.load(scratch)
        finally:
            # A mapping outlives its file.
            shutil.rmtree(scratch, ignore_errors=True)


def task_to_json(task: Task) -> dict[str, Any]:
    """Give a task's registered name, and the fields that can shape its result."""
    values = {each.name: getattr(task, each.name) for each in fields(task) if each.compare}
    return {"name": task.name, "values": values}


def _task_from_json(record: dict[str, Any]) -> Task:
    return TypeAdapter(TASKS[record["name"]]).validate_python(record["values"])


JsonTask = Annotated[Task, PlainValidator(_task_from_json)]
"""The type of a script's parameter that takes any registered task."""
