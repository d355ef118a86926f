"""What the Snakefile asks about a study, in the forms that Snakemake's directives take."""

import os
import re
import shlex
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from snakemake.io import ancient

from ordrum.evaluate.result import is_random_table
from ordrum.evaluate.task import Task, TrainedTask
from ordrum.study import launch
from ordrum.study.demo.files import PARTS, left_out_notices, reduced
from ordrum.study.plan.checks import (
    encoder_mistakes,
    overwritten_inputs,
    start_mistakes,
    table_mistakes,
    unmet_needs,
)
from ordrum.study.plan.freshness import Freshness
from ordrum.study.plan.job import Job, name_pattern, resources_for, wildcards_of
from ordrum.study.plan.plan import Plan
from ordrum.study.plan.report import report
from ordrum.study.plan.scoring import scores, slow_results
from ordrum.study.plan.training import has_subwords, run_job
from ordrum.study.schema.load import load_study, refuse
from ordrum.system import missing

Wildcards = Mapping[str, str]

MAX_LISTED = 6
_COARSEST_DATE_NS = 2_000_000_000
# It takes braces for wildcards, and can't write a name that is not UTF-8. The stamp has such files.
_NOT_FOR_SNAKEMAKE = re.compile("[{}\udc80-\udcff]")
_SUMMARIES = ("scores", "report")
_COSTLY = ("train", "retrofit", "graph", "contrast", "slice_vectors")
_PART_DONE = "The part that you asked for is done. Run the whole study to get its report."
_NO_REPORT = "The report is out of date, perhaps because an input changed. Run the study again."


class Workflow:
    """A study as the Snakefile sees it: its plan, its targets, and its start and end."""

    latest: ClassVar["Workflow | None"] = None
    """The workflow that this process has read, from which the terminal takes its last lines."""

    def __init__(
        self, config: Mapping[str, Any], files: Sequence[Path], scripts: Path, in_conda: bool
    ) -> None:
        self.plan, self._scripts = _plan(config, files, in_conda), scripts
        self.layout, self._files = self.plan.layout, files
        self.jobs = list(report(self.plan).with_upstream())
        refuse(overwritten_inputs(self.jobs, self.layout), files)
        self.freshness = Freshness(self.layout, scripts)

        # A virtual environment can come before an activated conda environment on the PATH.
        python = '"$CONDA_PREFIX/bin/python" -s' if in_conda else shlex.quote(sys.executable)
        start = f"{python} {shlex.join(['-P', launch.__file__, str(scripts)])}"
        # Standard input has no limit on its length, as a command's arguments have.
        self.command = re.sub("[{}]", r"\g<0>\g<0>", start) + " {threads} <<< {params.job:q}"
        self._marked, self._has_started = 0, False
        # Later, Snakemake has listed the folders and would miss it.
        if self.layout.folder.exists():
            with suppress(OSError):
                self.layout.rerun_marker.mkdir(parents=True)
        Workflow.latest = self

    def rule(self, build: Callable[..., Job]) -> "SnakemakeRule":
        return SnakemakeRule(self, build)

    @property
    def results(self) -> list[str]:
        """The files that a run without targets makes."""
        made = [job for job in self.jobs if job.script in (*_SUMMARIES, *_COSTLY)]
        files = (file for job in made for file in job.outputs.values())
        return [str(file) for file in files if self.layout.is_result(file)]

    @property
    def downloads(self) -> list[str]:
        return [str(f) for job in self.jobs if job.needs_network for f in job.outputs.values()]

    @property
    def tables(self) -> list[str]:
        return list(map(str, scores(self.plan).outputs.values()))

    def models(self, *, retrofit: bool = False, subwords: bool = False) -> str:
        """Make a wildcard constraint for the models of one training rule."""
        return one_of(
            name
            for name, model in self.plan.study.models.items()
            if (bool(model.retrofit), has_subwords(self.plan, name)) == (retrofit, subwords)
        )

    def tuned(self, method: str) -> str:
        models = self.plan.study.models
        return one_of(name for name in models if getattr(models[name].tune, method, None))

    def slow_rules(self, task: type[Task]) -> dict[str, str]:
        """Name a trained task's rules, each with a wildcard constraint for its models."""
        if not issubclass(task, TrainedTask):
            return {}
        models = {run.model for _, (run, _), _ in slow_results(self.plan)}
        tables = set(filter(is_random_table, models))
        rules = {task.name: one_of(models - tables)}
        if task.has_random_table:
            rules[f"{task.name}_random_table"] = one_of(tables)
        return rules

    def tests(self, task: str) -> str:
        return one_of(each.test for each in self.plan.tasks if each.name == task)

    def check_inputs(self) -> None:
        """Refuse the study if a table or an encoder that a job is about to read has a fault."""
        stale = list(filter(self.freshness.is_stale, self.jobs))
        needed = {file for job in stale for file in job.inputs}
        refuse([*table_mistakes(self.plan, needed), *encoder_mistakes(stale)], self._files)

    def at_start(self) -> None:
        """Set the outdated report and tables aside.

        Vectors wait for the end, so that a run that was begun by mistake costs no model.
        """
        self._has_started = True
        # Snakemake has seen the marker. It would now refuse outputs that are older.
        with suppress(FileNotFoundError):
            os.utime(self.layout.rerun_marker, (0, 0))
        self.freshness.set_aside(job for job in self.jobs if job.script in _SUMMARIES)

    def at_end(self) -> None:
        computed = (job for job in self.jobs if not job.needs_network)
        Freshness(self.layout, self._scripts).set_aside(computed)

    def closing_lines(self, is_partial: bool) -> list[str]:
        """Give the terminal's last lines: the finding and where the results are, if up to date."""
        freshness = Freshness(self.layout, self._scripts)
        lines = [] if self._has_started else ["Nothing to be done."]
        has_report = self.layout.report.exists() and self.layout.finding.exists()
        if not has_report or any(map(freshness.is_stale, self.jobs)):
            return [*lines, _PART_DONE if is_partial else _NO_REPORT]
        vectors = [run_job(self.plan, run).outputs["vectors"] for run in self.plan.runs]
        lines += ["", self.layout.finding.read_text("utf-8"), "", f"Report:  {self.layout.report}"]
        lines += [f"Words:   {self.layout.contrast.at(name)}" for name in self.plan.study.contrasts]
        if len(vectors) > MAX_LISTED:
            pattern = self.layout.vectors.at("<corpus>", "<model>", "<k>")
            return [*lines, f"Vectors: {pattern} ({len(vectors):,} files)"]
        return lines + [
            f"{'' if place else 'Vectors:':8} {file}" for place, file in enumerate(vectors)
        ]

    def marker(self, outputs: Sequence[Path]) -> str:
        """Make an input that is newer than `outputs`, so that Snakemake makes them again.

        It is a folder, since Snakemake overlooks the new date of a file whose content is the same.
        It is only just newer, since a cluster's jobs come here too, while others are finishing.
        Snakemake has no documented way to call a job out of date. How it treats folders and dates
        is no promise either, but tests/workflow would show a change.
        """
        date = max(file.lstat().st_mtime_ns for file in outputs) + _COARSEST_DATE_NS
        if date > self._marked:
            self._marked = date
            os.utime(self.layout.rerun_marker, ns=(date, date))
        return str(self.layout.rerun_marker)


class SnakemakeRule:
    """The directives of a rule whose jobs `build` makes from its wildcards."""

    def __init__(self, workflow: Workflow, build: Callable[..., Job]) -> None:
        self._workflow, self._build, self._layout = workflow, build, workflow.layout
        self.log = str(self._layout.log(name_pattern(build)))
        self.benchmark = str(self._layout.benchmark(name_pattern(build)))

    def input(self, wildcards: Wildcards) -> list[str]:
        """List a job's input files, and the rerun marker if the job is stale."""
        job = self._job(wildcards)
        shown = (e for e in job.inputs if e.producer or not _NOT_FOR_SNAKEMAKE.search(str(e)))
        files = [str(e) if e.producer else ancient(str(e)) for e in shown]
        self._workflow.freshness.redate(job)
        made = [file for file in job.outputs.values() if file.exists()]
        if made and self._workflow.freshness.is_stale(job):
            files.append(self._workflow.marker(made))
        return files

    def description(self, wildcards: Wildcards) -> str:
        job, freshness = self._job(wildcards), self._workflow.freshness
        return job.description(
            code=freshness.code(job),
            key=freshness.key(job),
            log=self._layout.log(job.name),
            stamp=None if job.stamp == "none" else self._layout.stamp(job.name),
            notes=self._layout.digest_notes,
            plugins=self._workflow.plan.study.plugins,
        )

    def threads(self, wildcards: Wildcards) -> int:
        return self._job(wildcards).threads

    @cached_property
    def resources(self) -> dict[str, Callable[..., int | None]]:
        # With `input`, Snakemake asks again once the inputs exist.
        def mem_mb(wildcards: Wildcards, input: Any, threads: int, attempt: int) -> int:
            return resources_for(self._job(wildcards), threads, attempt).mem_mb

        def runtime(wildcards: Wildcards, input: Any, threads: int, attempt: int) -> int:
            return resources_for(self._job(wildcards), threads, attempt).runtime

        return {
            "mem_mb": mem_mb,
            "runtime": runtime,
            "gpu": lambda wildcards: self._job(wildcards).gpus or None,
        }

    def _job(self, wildcards: Wildcards) -> Job:
        values = (
            int(wildcards[n]) if n == "seed" else wildcards[n] for n in wildcards_of(self._build)
        )
        return self._build(self._workflow.plan, *values)


def _plan(config: Mapping[str, Any], files: Sequence[Path], in_conda: bool) -> Plan:
    """Plan a study, and refuse it unless it can run here. In conda, jobs have every package."""
    study = load_study(config, files)
    if lacking := missing(PARTS) if study.demo and not in_conda else []:
        print(*left_out_notices(lacking), sep="\n", file=sys.stderr)
        study = load_study(reduced(config, lacking), files)
    plan = Plan(study, files, lacking)
    unmet = () if in_conda else unmet_needs(plan)
    refuse([*plan.mistakes(), *start_mistakes(plan), *unmet], files)
    return plan


def one_of(names: Iterable[str]) -> str:
    """Make a wildcard constraint that matches just these names, or nothing if there are none."""
    return "|".join(map(re.escape, sorted(set(names)))) or "(?!)"
