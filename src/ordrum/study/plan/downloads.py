"""The files that come from outside the workflow: the user's own, and downloads."""

from dataclasses import replace
from pathlib import Path

from ordrum.evaluate.task import Task
from ordrum.io.downloads.locations import VECTORS, is_url, place_of
from ordrum.io.downloads.sources import SOURCES
from ordrum.study.demo.files import DEMO_FOLDER, DEMO_INPUTS, FROM_GENSIM
from ordrum.study.job import Address
from ordrum.study.plan.job import Cost, Input, Job, call, planned, scripts
from ordrum.study.plan.plan import Plan

STAGE = "Downloads"


def download_cost() -> Cost:
    return Cost(0, 3600)


def own_file(plan: Plan, file: Path) -> Input:
    is_generated = plan.study.demo and file in DEMO_INPUTS
    return Input.at(file.expanduser(), demo_inputs(plan) if is_generated else None)


def source_file(plan: Plan, name: str) -> Input:
    """Return a built-in download as an input, or the user's file that replaces it."""
    if name in plan.study.sources:
        return own_file(plan, plan.study.sources[name])
    return download(plan, name).made("copy")


def task_files(plan: Plan, task: Task) -> list[Input]:
    if task.is_own:
        return [path_or_url(plan, file, task.name) for file in task.files]
    return [source_file(plan, name) for name in task.files]


def with_files(plan: Plan, task: Task) -> Task:
    """Return the task with its files' paths filled in."""
    return replace(task, paths=tuple(task_files(plan, task)))


def path_or_url(plan: Plan, file: str, kind: str) -> Input:
    if not is_url(file):
        return own_file(plan, Path(file))
    return download_url(plan, _link_name(file, kind)).made("link")


@planned
def demo_inputs(plan: Plan) -> Job:
    with_gensim = "gensim" not in plan.lacking
    files = {f.name: f for f in DEMO_INPUTS if with_gensim or f.name not in FROM_GENSIM}
    return Job(
        call(scripts.demo_inputs.main, folder=DEMO_FOLDER, with_gensim=with_gensim), STAGE, files
    )


@planned
def download(plan: Plan, source: str) -> Job:
    return Job(
        call(
            scripts.download.main,
            name=source,
            sha256=SOURCES[source].sha256,
            downloads=plan.layout.downloads,
            mirror=Address(plan.study.mirror),
        ),
        STAGE,
        {"copy": plan.layout.source.at(source)},
        code=None,
        cost=download_cost,
        stamp="optional",
        needs_network=True,
    )


@planned
def download_url(plan: Plan, download: str) -> Job:
    files = [(each.file, VECTORS, each.expected) for each in plan.study.vectors.values()]
    files += [(each.edges, VECTORS, None) for each in plan.study.vectors.values() if each.edges]
    files += [(file, task.name, None) for task in plan.tasks if task.is_own for file in task.files]
    url, kind, checksum = next(each for each in files if _link_name(*each[:2]) == download)
    return Job(
        call(
            scripts.download_url.main,
            url=Address(url),
            shared=plan.layout.downloads / place_of(url, kind),
            checksum=checksum,
            mirror=Address(plan.study.mirror),
        ),
        STAGE,
        {"link": plan.layout.download.at(download)},
        code=None,
        cost=download_cost,
        needs_network=True,
    )


def _link_name(url: str, kind: str) -> str:
    return "-".join(place_of(url, kind).parts[:2])
