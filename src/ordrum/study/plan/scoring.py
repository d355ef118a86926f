"""The jobs that score vectors, and gather the scores in tables."""

import re
from collections.abc import Iterator
from dataclasses import fields
from functools import cache, partial
from typing import Any

from ordrum.evaluate.result import EXTERNAL, RANDOM_TABLE, SHUFFLED, is_random_table
from ordrum.evaluate.task import Task
from ordrum.study.plan.corpora import edges_of
from ordrum.study.plan.downloads import task_files
from ordrum.study.plan.graphs import graph
from ordrum.study.plan.job import TORCH_MB, Cost, Input, Job, planned, reading_cost, unpacked_mb
from ordrum.study.plan.plan import Plan, Run
from ordrum.study.plan.training import stored_vectors
from ordrum.text.languages import base_language

ScoredRun = tuple[Run, str]
"""Whose a result is in the tables, and in which language."""


@planned
def prepare(plan: Plan, language: str, task: str) -> Job:
    test = plan.task(task, language)
    assert test.preparation
    work = plan.layout.work / "tasks" / language / task
    outputs = {"prepared": plan.layout.prepared(*test.preparation).at(language, task)}
    return _task_job(
        plan, "prepare", test, {"task": _stored_task(plan, test, False), "work": work}, outputs
    )


@planned
def score(plan: Plan, corpus: str, model: str, seed: int) -> Job:
    """All the quick tasks."""
    run, language = Run(corpus, model, seed), plan.language(corpus, model)
    tasks = [task for task in plan.tasks_in(language) if task.is_quick]
    return Job(
        "score",
        "Scoring",
        {
            "vectors": stored_vectors(plan, run),
            "tasks": [_stored_task(plan, task) for task in tasks],
            "graphs": _graphs_in(plan, language),
            "with_edges": _vectors_with_edges(plan, language),
            "seed": seed,
        },
        {"result": plan.layout.quick_results.at(*run)},
        # Release 0.1.0 had a file for each task.
        obsolete=[plan.layout.result.at(*run, task.test) for task in tasks],
        code=[type(task) for task in tasks],
    )


@planned
def score_slow(plan: Plan, task: str, corpus: str, model: str, seed: int) -> Job:
    """One slow task, for a model or one of the task's controls."""
    label = Run(corpus, model, seed)
    test, run = _slow_results(plan)[task, label]
    # The random table is the same for every corpus, and so is its cache.
    owner = (corpus, model) if run else (test.language, RANDOM_TABLE)
    seed = seed if run else _seed(plan, label)
    arguments = {
        "task": _stored_task(plan, test),
        "vectors": run and stored_vectors(plan, run),
        "seed": seed,
        "shuffled": bool(run) and run != label,
        "work": plan.layout.work.joinpath("tasks", *owner, f"seed{seed}", task),
    }
    return _task_job(
        plan, "score_slow", test, arguments, {"result": plan.layout.result.at(*label, task)}
    )


@planned
def scores(plan: Plan) -> Job:
    layout, baseline = plan.layout, plan.study.baseline
    labelled = [*quick_results(plan), *((label, file) for _, label, file in slow_results(plan))]
    outputs = {"scores": layout.scores, "summary": layout.summary, "variants": layout.variants}
    if baseline or any(is_random_table(run.model) for (run, _), _ in labelled):
        outputs["comparisons"] = layout.comparisons
    results = [
        ((corpus, model, "" if corpus == EXTERNAL else str(seed), language), file)
        for ((corpus, model, seed), language), file in labelled
    ]
    arguments = {"results": results, "baseline": baseline}
    files = [file.path for _, file in results]
    return Job(
        "scores",
        "Statistics",
        arguments,
        outputs,
        code=list(dict.fromkeys(map(type, plan.tasks))),
        obsolete=[] if "comparisons" in outputs else [layout.comparisons],
        cost=lambda: Cost(reading_cost(files).mb, 30 + 10 * len(files)),
    )


def quick_results(plan: Plan) -> Iterator[tuple[ScoredRun, Input]]:
    for run in plan.scored:
        language = plan.language(run.corpus, run.model)
        if any(task.is_quick for task in plan.tasks_in(language)):
            yield (run, language), score(plan, *run).made("result")


def slow_results(plan: Plan) -> Iterator[tuple[Task, ScoredRun, Input]]:
    """Each slow result. A random table is trained once, and listed under every corpus."""
    results = _slow_results(plan)
    trained: dict[tuple[Task, int], Run] = {}
    for (_, label), (task, run) in sorted(
        results.items(), key=lambda e: (e[0][1].corpus == EXTERNAL, e[0])
    ):
        if not run:
            trained.setdefault((task, _seed(plan, label)), label)
    for (test, label), (task, run) in results.items():
        if run:
            language, owner = plan.language(run.corpus, run.model), label
        else:
            language = task.language if label.corpus == EXTERNAL else plan.language(label.corpus)
            owner = trained[task, _seed(plan, label)]
        yield task, (label, language), score_slow(plan, test, *owner).made("result")


def _seed(plan: Plan, random_table: Run) -> int:
    return min(plan.study.seeds) if random_table.corpus == EXTERNAL else random_table.seed


@cache
def _slow_results(plan: Plan) -> dict[tuple[str, Run], tuple[Task, Run | None]]:
    """By test and label in the tables, the task and the run whose vectors it gets, if any."""
    found: list[tuple[Task, Run, Run | None]] = []
    for run in plan.scored:
        for task in plan.tasks_in(plan.language(run.corpus, run.model)):
            if not task.is_quick:
                found.append((task, run, run))
                if run.model in task.shuffled:
                    found.append((task, run._replace(model=run.model + SHUFFLED), run))
    # Only the corpus `external` can hold several languages, whose rows must be told apart.
    external = {task.language for task, run, _ in found if run.corpus == EXTERNAL}
    for task, run, _ in list(found):
        if task.has_random_table:
            is_mixed = run.corpus == EXTERNAL and len(external) > 1
            found.append(
                (task, run._replace(model=RANDOM_TABLE + f"-{task.language}" * is_mixed), None)
            )
    return {(task.test, label): (task, run) for task, label, run in found}


def _stored_task(plan: Plan, task: Task, with_prepared: bool = True) -> dict[str, Any]:
    """As `ordrum.study.arguments.StoredTask`."""
    values = {each.name: getattr(task, each.name) for each in fields(task) if each.compare}
    is_prepared = with_prepared and task.is_prepared
    return {
        "name": task.name,
        # A quick task that is prepared has all that it needs in that file.
        "values": values
        | {"paths": [] if is_prepared and task.is_quick else task_files(plan, task)},
        "prepared": prepare(plan, task.language, task.test).made("prepared")
        if is_prepared
        else None,
    }


def _graphs_in(plan: Plan, language: str) -> list[tuple[Any, list[Input]]]:
    """Those of every corpus, so that all models are scored on the same untouched items."""
    by_corpus: dict[str, list[Input]] = {}
    for corpus, name in plan.graphs:
        if base_language(plan.language(corpus)) == base_language(language):
            by_corpus.setdefault(corpus, []).append(graph(plan, corpus, name).made("edges"))
    return [(plan.policy(corpus), files) for corpus, files in sorted(by_corpus.items())]


def _vectors_with_edges(plan: Plan, language: str) -> list[dict[str, Any]]:
    """Those from elsewhere that ordrum may have shaped by other graphs than the study's."""
    return [
        stored_vectors(plan, Run(EXTERNAL, name, 0))
        for name, vectors in sorted(plan.study.vectors.items())
        if base_language(vectors.language) == base_language(language)
        and (re.search(r"(?i)\.(npz|zip)", vectors.file) or edges_of(plan, name))
    ]


def _task_job(
    plan: Plan, script: str, task: Task, arguments: dict[str, Any], outputs: dict[str, Any]
) -> Job:
    stage = "Scoring" if task.is_quick else task.title or task.name
    job = Job(script, stage, arguments, outputs, [type(task)], threads=task.threads, gpus=task.gpus)
    if not task.is_quick:
        job.cost = partial(_cost, plan, job, task)
    return job


def _cost(plan: Plan, job: Job, task: Task) -> Cost:
    mb, seconds = reading_cost(each.path for each in job.inputs)
    data = unpacked_mb(each.path for each in task_files(plan, task))
    return Cost(mb + TORCH_MB, seconds + task.seconds(data, job.script == "prepare"))
