"""Renaming results that are out of date, so that none looks current after a fault."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from ordrum.study.plan.plan import Plan
from ordrum.study.report.contents import exported_files

_COSTLY = ("vectors", "graphs")


class Outdated:
    """`report.html` becomes `report.outdated.html`, until a run has replaced it."""

    def __init__(self, workflow: Any, plan: Plan) -> None:
        self._workflow, self._plan = workflow, plan
        self._folder, self._index = plan.layout.folder, Path(plan.report.index)

    def at_start(self) -> None:
        if self._workflow.touch:
            return
        due = _outputs(self._workflow.dag.needrun_jobs())
        for file in filter(self._is_summary, due):
            _move(file, _aside(file))
        if self._index in due and self._index.exists():
            _aside(self._index.parent).mkdir(exist_ok=True)
            for file in [*exported_files(self._index), self._index]:
                _move(file, _aside(file.parent) / file.name)
        # No job would ever replace it.
        if (comparisons := self._plan.layout.comparisons) not in self._plan.report.tables:
            for file in Path(comparisons), _aside(Path(comparisons)):
                file.unlink(missing_ok=True)

    def after_fault(self) -> None:
        """Not at the start, or a run that was begun by mistake would cost every model's scores."""
        dag = self._workflow.dag

        @cache
        def is_overtaken(job: Any) -> bool:
            """Something that its old outputs were made from is gone, or was made anew."""
            return any(
                dag.finished(source)
                or not all(file.exists() for file in _outputs([source]))
                or is_overtaken(source)
                for source in filter(dag.needrun, dag.job_dependencies(job))
            )

        for file in filter(self._is_costly, _outputs(filter(is_overtaken, dag.needrun_jobs()))):
            _move(file, _aside(file))

    def after_success(self) -> None:
        for file in _outputs(self._workflow.dag.jobs):
            if (self._is_summary(file) or self._is_costly(file)) and file.exists():
                _aside(file).unlink(missing_ok=True)
        if self._index.exists():
            shutil.rmtree(_aside(self._index.parent), ignore_errors=True)

    def _is_summary(self, file: Path) -> bool:
        return file.parent == self._folder

    def _is_costly(self, file: Path) -> bool:
        return any(file.is_relative_to(self._folder / name) for name in _COSTLY)


def _outputs(jobs: Iterable[Any]) -> list[Path]:
    return [Path(file) for job in jobs for file in job.output]


def _aside(path: Path) -> Path:
    return path.with_suffix(f".outdated{path.suffix}")


def _move(file: Path, target: Path) -> None:
    with suppress(FileNotFoundError):
        file.replace(target)
