"""The checks before any job: of packages, inputs at risk, own tables, encoders and starts."""

import logging
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from pathlib import Path

from ordrum.errors import UserError
from ordrum.evaluate.result import EXTERNAL
from ordrum.graphs.own_files import listed_links, own_entries
from ordrum.io.files import EDGES_SUFFIX, POLICY_SUFFIX
from ordrum.settings import Mistake
from ordrum.study.layout import Layout
from ordrum.study.plan.downloads import own_file, task_files, with_files
from ordrum.study.plan.freshness import aside
from ordrum.study.plan.job import Input, Job
from ordrum.study.plan.plan import Plan
from ordrum.study.schema.grids import extreme_values
from ordrum.system import missing, unmet_need
from ordrum.training.encoder import SentenceEncoder


def unmet_needs(plan: Plan) -> Iterator[Mistake]:
    for name, model in plan.study.models.items():
        if message := unmet_need("it", model.needs()):
            yield f"models.{name}", message
    for name, contrast in plan.study.contrasts.items():
        if (sliced := contrast.slice_vectors) and (message := unmet_need("it", sliced.needs())):
            yield f"contrasts.{name}.slice_vectors", message
    for task in plan.tasks:
        if message := unmet_need("it", task.needs):
            yield task.name, message


def overwritten_inputs(jobs: Sequence[Job], layout: Layout) -> Iterator[Mistake]:
    """Yield a mistake for each of the user's files that the study would replace or remove."""
    inputs = {file: file.resolve() for job in jobs for file in job.inputs if not file.producer}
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


def table_mistakes(plan: Plan, needed: Collection[Path]) -> list[Mistake]:
    """Read the user's tables that are `needed` and at hand, and list their faults."""
    mistakes, logger = [], logging.getLogger("ordrum")
    level = logger.level
    # The jobs that read them give the notes.
    logger.setLevel(logging.ERROR)
    for key, files, read in _readers(plan):
        if any(f in needed for f in files) and not any(f.producer for f in files):
            try:
                read()
            except UserError as error:
                mistakes.append((key, str(error)))
    logger.setLevel(level)
    return mistakes


def encoder_mistakes(jobs: Sequence[Job]) -> Iterator[Mistake]:
    """Fetch the encoders that these jobs would, so that no model trains before a failure shows."""
    # In conda, only the jobs may have the library.
    for job in jobs if not missing(["sentence_transformers"]) else ():
        if job.script == "fetch_encoder":
            try:
                SentenceEncoder.fetch(job.arguments["name"])
            except UserError as error:
                yield "encoder", str(error)


def _readers(plan: Plan) -> Iterator[tuple[str, Sequence[Input], Callable[[], object]]]:
    for name, graph in plan.study.graphs.items():
        if graph.file:
            yield f"graphs.{name}", [own_file(plan, graph.file)], partial(listed_links, graph)
        lexicons = [own_file(plan, file) for file in graph.own_lexicons.values()]
        yield f"graphs.{name}", lexicons, partial(own_entries, graph)
    for task in plan.tasks:
        key = f"tests.{task.test}" if task.test in plan.study.tests else task.test
        yield key, task_files(plan, task), with_files(plan, task).check_files


def start_mistakes(plan: Plan) -> Iterator[Mistake]:
    """Yield a mistake for each model that doesn't fit the dimensions of its `start`.

    The job would find the same, but only after the first model has trained.
    """
    for corpus, model in dict.fromkeys(run[:2] for run in plan.runs):
        origin = plan.study.start_of(model, corpus)
        if origin and (dim := _dim(plan, *origin)):
            tuned = extreme_values(plan.study.models[model])
            points = [{key: value} for key, values in tuned.items() for value in values]
            try:
                for point in points or [{}]:
                    plan.spec(corpus, model).varied(point).starting_from(dim)
            except UserError as error:
                yield f"models.{model}", str(error)


def _dim(plan: Plan, corpus: str, model: str) -> int | None:
    """Return a model's dimensions, or None for a file of vectors and where tuning chooses."""
    if corpus == EXTERNAL:
        return None
    settings = plan.study.models[model]
    if settings.retrofit:
        return _dim(plan, corpus, settings.retrofit.model)
    if origin := plan.study.start_of(model, corpus):
        return _dim(plan, *origin)
    if "dim" in extreme_values(settings):
        return None
    return plan.spec(corpus, model).resolve().dim
