"""Tells from jobs' stamps which outputs are out of date, and sets those aside."""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from ordrum.io.cache import digest_of
from ordrum.io.files import EDGES_SUFFIX, POLICY_SUFFIX
from ordrum.study.job import Stamp, content_digest
from ordrum.study.layout import Layout
from ordrum.study.plan.code import code_digest
from ordrum.study.plan.job import Job
from ordrum.study.report.contents import exported_files

_WITH_SIDECARS = "", EDGES_SUFFIX, POLICY_SUFFIX


class Freshness:
    """Tells which jobs are stale. It looks at each file once, so make a new one after jobs run."""

    def __init__(self, layout: Layout, scripts: Path) -> None:
        self._layout, self._scripts = layout, scripts
        self._digest = cache(partial(content_digest, notes=layout.digest_notes))
        self._stamp = cache(lambda job: Stamp.load(layout.stamp(job.name)))
        self.is_stale = cache(self._is_stale)
        self.is_outdated = cache(self._is_outdated)
        self.redate = cache(self._redate)

    def code(self, job: Job) -> str:
        return (
            "" if job.code is None else code_digest(self._scripts / f"{job.script}.py", *job.code)
        )

    def key(self, job: Job) -> str:
        return digest_of(job.settings, self.code(job))

    def _is_stale(self, job: Job) -> bool:
        """Tell whether a job must run, even if no job before it does."""
        stamp = self._stamp(job)
        if stamp is None:
            return job.stamp == "needed"
        if stamp.key != self.key(job) or len(stamp.inputs) != len(job.inputs):
            return True
        return any(
            self._digest(each) != digest
            if each.exists()
            # A file that was removed to save space would come back the same.
            else not each.producer or self.is_stale(each.producer)
            for each, digest in zip(job.inputs, stamp.inputs, strict=True)
        )

    def _is_outdated(self, job: Job) -> bool:
        """Tell whether a job's outputs are known to rest on something that changed or failed."""
        before = job.producers
        if self._stamp(job) is None:
            # Release 0.1.0 left no stamps. Its results are good until their inputs are made anew.
            remade = (self._stamp(each) and not each.needs_network for each in before)
            return any(remade) or any(map(self.is_outdated, before))
        return self.is_stale(job) or any(map(self.is_outdated, before))

    def _redate(self, job: Job) -> None:
        """Make outputs that are up to date no older than their inputs, as Snakemake wants them.

        After `cp -r`, the dates tell only the order of copying.
        """
        for producer in job.producers:
            self.redate(producer)
        made = (each for each in job.inputs if each.producer)
        newest = max((file.stat().st_mtime_ns for file in made if file.exists()), default=0)
        for file in [*job.outputs.values(), self._layout.benchmark(job.name)]:
            with suppress(OSError):
                if file.stat().st_mtime_ns < newest and not self.is_stale(job):
                    os.utime(file, ns=(newest, newest))

    def set_aside(self, jobs: Iterable[Job]) -> None:
        """Rename what is out of date, as in `report.outdated.html`, until a run replaces it."""
        for job in jobs:
            is_outdated = self.is_outdated(job)
            for file in filter(self._layout.is_result, [*job.outputs.values(), *job.obsolete]):
                if file == self._layout.report_index:
                    self._set_exports_aside(file, is_outdated)
                elif is_outdated:
                    for suffix in _WITH_SIDECARS:
                        _move(Path(f"{file}{suffix}"), Path(f"{aside(file)}{suffix}"))
                elif file.exists() or file in job.obsolete:
                    for suffix in _WITH_SIDECARS:
                        Path(f"{aside(file)}{suffix}").unlink(missing_ok=True)

    def _set_exports_aside(self, index: Path, is_outdated: bool) -> None:
        # A failed job leaves the files without their index, which Snakemake deletes.
        files = [file for file in [*exported_files(index), index] if file.exists()]
        if files and is_outdated:
            aside(index.parent).mkdir(exist_ok=True)
            for file in files:
                _move(file, aside(index.parent) / file.name)
        elif index.exists():
            shutil.rmtree(aside(index.parent), ignore_errors=True)


def aside(path: Path) -> Path:
    return path.with_suffix(f".outdated{path.suffix}")


def _move(file: Path, target: Path) -> None:
    with suppress(FileNotFoundError):
        file.replace(target)
