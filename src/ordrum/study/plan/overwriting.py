"""Finding the user's inputs that a study would overwrite, delete or rename."""

from collections.abc import Iterator, Sequence

from ordrum.files import EDGES_SUFFIX, POLICY_SUFFIX
from ordrum.settings.explain import Mistake
from ordrum.study.layout import Layout
from ordrum.study.plan.freshness import aside
from ordrum.study.plan.job import Job


def overwritten_inputs(jobs: Sequence[Job], layout: Layout) -> Iterator[Mistake]:
    inputs = {e.path: e.path.resolve() for job in jobs for e in job.inputs if not e.producer}
    # Resolving a path is slow, so names are compared first.
    names = {file.name for file in inputs.values()}
    files = [file for job in jobs for file in (*job.outputs.values(), *job.obsolete)]
    written = {f.parent.resolve() / f.name for f in (*files, *map(aside, files)) if f.name in names}

    exports = layout.report_index.parent
    caches = (job.arguments["work"] for job in jobs if "work" in job.arguments)
    folders = {f.resolve() for f in (exports, aside(exports), layout.logs, *caches) if f.exists()}
    for path, place in inputs.items():
        if place in written or folders.intersection(place.parents):
            cause = "this study replaces or removes that file, so it can't also read it."
            beside = f"any {EDGES_SUFFIX} and {POLICY_SUFFIX}"
            yield str(path), f"{cause} Copy it and {beside} to another folder, and name the copy."
        elif place.is_dir() and layout.folder.resolve().is_relative_to(place):
            yield str(path), "this study writes in that folder. Give the files one of their own."
