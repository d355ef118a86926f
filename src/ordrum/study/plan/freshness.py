"""Whether a job's outputs were made from what the study now says. Their stamps decide."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from ordrum.cache import digest_of
from ordrum.study.layout import Layout
from ordrum.study.plan.code import code_digest
from ordrum.study.plan.job import Job
from ordrum.study.report.contents import exported_files
from ordrum.study.stamps import Stamp, content_digest


class Freshness:
    """It looks at each file once, so make a new one after jobs have run."""

    def __init__(self, layout: Layout, scripts: Path) -> None:
        self._layout, self._scripts = layout, scripts
        self._digest = cache(partial(content_digest, notes=layout.digest_notes))
        self._stamp = cache(lambda job: Stamp.load(layout.stamp(job.name)))
        self.is_stale = cache(self._is_stale)
        self.is_outdated = cache(self._is_outdated)

    def code(self, job: Job) -> str:
        return (
            "" if job.code is None else code_digest(self._scripts / f"{job.script}.py", *job.code)
        )

    def key(self, job: Job) -> str:
        return digest_of(job.settings, self.code(job))

    def _is_stale(self, job: Job) -> bool:
        """Whether the job must run, even if none of those before it does."""
        stamp = self._stamp(job)
        if stamp is None:
            return job.stamp == "needed"
        if stamp.key != self.key(job) or len(stamp.inputs) != len(job.inputs):
            return True
        return any(
            self._digest(each.path) != digest
            if each.path.exists()
            # A file that was removed to save space would come back the same.
            else not each.producer or self.is_stale(each.producer)
            for each, digest in zip(job.inputs, stamp.inputs, strict=True)
        )

    def _is_outdated(self, job: Job) -> bool:
        """Whether its outputs are known to rest on something that has changed or failed."""
        before = [each.producer for each in job.inputs if each.producer]
        if self._stamp(job) is None:
            # Release 0.1.0 left no stamps. Its results are good until their inputs are made anew.
            remade = (self._stamp(each) and not each.needs_network for each in before)
            return any(remade) or any(map(self.is_outdated, before))
        return self.is_stale(job) or any(map(self.is_outdated, before))

    def set_aside(self, jobs: Iterable[Job]) -> None:
        """Rename what is out of date, as in `report.outdated.html`, until a run replaces it."""
        for job in jobs:
            shown = [
                file for file in job.outputs.values() if not file.is_relative_to(self._layout.work)
            ]
            is_outdated = self.is_outdated(job)
            for file in shown:
                if file == self._layout.report_index:
                    self._set_exports_aside(file, is_outdated)
                elif is_outdated:
                    _move(file, aside(file))
                elif file.exists():
                    aside(file).unlink(missing_ok=True)

    def _set_exports_aside(self, index: Path, is_outdated: bool) -> None:
        if index.exists() and is_outdated:
            aside(index.parent).mkdir(exist_ok=True)
            for file in [*exported_files(index), index]:
                _move(file, aside(index.parent) / file.name)
        elif index.exists():
            shutil.rmtree(aside(index.parent), ignore_errors=True)


def aside(path: Path) -> Path:
    return path.with_suffix(f".outdated{path.suffix}")


def _move(file: Path, target: Path) -> None:
    with suppress(FileNotFoundError):
        file.replace(target)
