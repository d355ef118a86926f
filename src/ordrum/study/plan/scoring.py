"""The jobs that score vectors, and gather the scores in tables."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from ordrum.evaluate.result import EXTERNAL, RANDOM_TABLE, SHUFFLED, is_random_table
from ordrum.evaluate.scores import Label
from ordrum.evaluate.task import Task, TrainedTask
from ordrum.study.plan.corpora import edges_of
from ordrum.study.plan.downloads import task_files, with_files
from ordrum.study.plan.graphs import graph
from ordrum.study.plan.job import (
    TORCH_MB,
    Call,
    Cost,
    Input,
    Job,
    call,
    planned,
    reading_cost,
    scripts,
    unpacked_mb,
)
from ordrum.study.plan.plan import Plan, Run
from ordrum.study.plan.training import stored_vectors
from ordrum.study.schema.grids import grid_factors
from ordrum.study.stored import StoredVectors
from ordrum.text.languages import base_language
from ordrum.text.policy import TextPolicy

ScoredRun = tuple[Run, str]
"""The run and the language under which the tables list a result."""


@planned
def prepare(plan: Plan, language: str, task: str) -> Job:
    test = plan.task(task, language)
    assert test.preparation
    work = plan.layout.work / "tasks" / language / task
    outputs = {"prepared": plan.layout.prepared(*test.preparation).at(language, task)}
    preparing = call(scripts.prepare.main, task=with_files(plan, test), work=work)
    if isinstance(test, TrainedTask):
        return _trained_task_job(plan, preparing, test, outputs)
    return Job(preparing, "Scoring", outputs, [type(test)])


@planned
def score(plan: Plan, corpus: str, model: str, seed: int) -> Job:
    """Plan the job that scores one run on all tasks that train nothing."""
    run, language = Run(corpus, model, seed), plan.language(corpus, model)
    tasks = _quick_tasks(plan, language)
    return Job(
        call(
            scripts.score.main,
            vectors=stored_vectors(plan, run),
            # A task that is prepared has all that it needs in that file.
            tasks=[
                (task if task.is_prepared else with_files(plan, task), _prepared(plan, task))
                for task in tasks
            ],
            graphs=_graphs_in(plan, language),
            with_edges=_vectors_with_edges(plan, language),
            seed=seed,
        ),
        "Scoring",
        {"result": plan.layout.quick_results.at(*run)},
        # Release 0.1.0 had a file for each task.
        obsolete=[plan.layout.result.at(*run, task.test) for task in tasks],
        code=[type(task) for task in tasks],
    )


@planned
def score_slow(plan: Plan, task: str, corpus: str, model: str, seed: int) -> Job:
    """Plan the job that scores a model, or a control, on one trained task."""
    label = Run(corpus, model, seed)
    test, run = _slow_results(plan)[task, label]
    # The random table is the same for every corpus, and so is its cache.
    owner = (corpus, model) if run else (test.language, RANDOM_TABLE)
    seed = seed if run else _seed(plan, label)
    scoring = call(
        scripts.score_slow.main,
        task=with_files(plan, test),
        prepared=_prepared(plan, test),
        vectors=run and stored_vectors(plan, run),
        seed=seed,
        shuffled=bool(run) and run != label,
        work=plan.layout.work.joinpath("tasks", *owner, f"seed{seed}", task),
    )
    return _trained_task_job(plan, scoring, test, {"result": plan.layout.result.at(*label, task)})


@planned
def scores(plan: Plan) -> Job:
    layout, baseline = plan.layout, plan.study.baseline
    labelled = [*quick_results(plan), *((label, file) for _, label, file in slow_results(plan))]
    outputs = {"scores": layout.scores, "summary": layout.summary, "variants": layout.variants}
    if baseline or any(is_random_table(run.model) for (run, _), _ in labelled):
        outputs["comparisons"] = layout.comparisons
    if factors := grid_factors(plan.study):
        outputs["effects"] = layout.effects
    results: list[tuple[Label, Path]] = [
        (Label(corpus, model, "" if corpus == EXTERNAL else str(seed), language), file)
        for ((corpus, model, seed), language), file in labelled
    ]
    files = [file for _, file in results]
    return Job(
        call(scripts.scores.main, results=results, baseline=baseline, factors=factors),
        "Statistics",
        outputs,
        code=list(dict.fromkeys(map(type, plan.tasks))),
        obsolete=[f for f in (layout.comparisons, layout.effects) if f not in outputs.values()],
        cost=lambda: Cost(reading_cost(files).mb, 30 + 10 * len(files)),
    )


def quick_results(plan: Plan) -> Iterator[tuple[ScoredRun, Input]]:
    for run in plan.scored:
        language = plan.language(run.corpus, run.model)
        if _quick_tasks(plan, language):
            yield (run, language), score(plan, *run).made("result")


def slow_results(plan: Plan) -> Iterator[tuple[TrainedTask, ScoredRun, Input]]:
    """Yield each result of a trained task. One random table is listed under every corpus."""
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
def _slow_results(plan: Plan) -> dict[tuple[str, Run], tuple[TrainedTask, Run | None]]:
    """Map each trained test and run in the tables to its task and the run that gives vectors."""
    found: list[tuple[TrainedTask, Run, Run | None]] = []
    for run in plan.scored:
        for task in plan.tasks_in(plan.language(run.corpus, run.model)):
            if isinstance(task, TrainedTask):
                found.append((task, run, run))
                if run.model in task.shuffled:
                    found.append((task, run._replace(model=run.model + SHUFFLED), run))
    # Only the corpus `external` can hold several languages, whose rows must be told apart.
    external = {task.language for task, run, _ in found if run.corpus == EXTERNAL}
    for task, run, _ in list(found):
        if task.has_random_table:
            is_mixed = run.corpus == EXTERNAL and len(external) > 1
            name = f"{RANDOM_TABLE}-{task.language}" if is_mixed else RANDOM_TABLE
            found.append((task, run._replace(model=name), None))
    return {(task.test, label): (task, run) for task, label, run in found}


def _quick_tasks(plan: Plan, language: str) -> list[Task]:
    return [task for task in plan.tasks_in(language) if not isinstance(task, TrainedTask)]


def _prepared(plan: Plan, task: Task) -> Input | None:
    return prepare(plan, task.language, task.test).made("prepared") if task.is_prepared else None


def _graphs_in(plan: Plan, language: str) -> list[tuple[TextPolicy, list[Path]]]:
    """List every corpus's graphs in a language, so that all models get the same untouched items."""
    by_corpus: dict[str, list[Path]] = {}
    for corpus, name in plan.graphs:
        if base_language(plan.language(corpus)) == base_language(language):
            by_corpus.setdefault(corpus, []).append(graph(plan, corpus, name).made("edges"))
    return [(plan.policy(corpus), files) for corpus, files in sorted(by_corpus.items())]


def _vectors_with_edges(plan: Plan, language: str) -> list[StoredVectors]:
    """List the vectors from elsewhere that ordrum may have shaped by graphs of another study."""
    return [
        stored_vectors(plan, Run(EXTERNAL, name, 0))
        for name, vectors in sorted(plan.study.vectors.items())
        if base_language(vectors.language) == base_language(language)
        and (re.search(r"(?i)\.(npz|zip)", vectors.file) or edges_of(plan, name))
    ]


def _trained_task_job(plan: Plan, script: Call, task: TrainedTask, outputs: dict[str, Path]) -> Job:
    def cost() -> Cost:
        mb, seconds = reading_cost(job.inputs)
        data = unpacked_mb(task_files(plan, task))
        return Cost(mb + TORCH_MB, seconds + task.seconds(data, job.script == "prepare"))

    stage = task.title or task.name
    job = Job(script, stage, outputs, [type(task)], threads=task.threads, gpus=task.gpus, cost=cost)
    return job
