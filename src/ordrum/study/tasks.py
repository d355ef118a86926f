"""A task, as a job gets it."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, TypeAdapter

from ordrum.registry import TASKS
from ordrum.tasks.task import Task


class StoredTask(BaseModel):
    name: str
    values: dict[str, Any]
    """Of its fields."""
    prepared: Path | None = None

    def load(self) -> Task:
        return TypeAdapter(TASKS[self.name]).validate_python(self.values)
