"""The jobs that tune, train and retrofit models."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ordrum.evaluate.result import EXTERNAL
from ordrum.io.tables.columns import TableFile
from ordrum.registry import ENGINES
from ordrum.study.plan.corpora import corpus_size, store_vectors, stored_corpus
from ordrum.study.plan.downloads import with_files
from ordrum.study.plan.encoders import encoded_words
from ordrum.study.plan.graphs import edge_lists
from ordrum.study.plan.job import (
    Call,
    Cost,
    Input,
    Job,
    call,
    planned,
    scripts,
    training_cost,
    unpacked_mb,
)
from ordrum.study.plan.plan import Plan, Run
from ordrum.study.schema.grids import extreme_values, grid_points, search_space
from ordrum.study.stored import StoredVectors, TrainingInputs
from ordrum.training.spec import ModelSpec


@planned
def train(plan: Plan, corpus: str, model: str, seed: int) -> Job:
    settings, choice = plan.study.models[model], None
    if settings.tune:
        choice = choice_of(plan, settings.tune.corpus or corpus, model)
    run = Run(corpus, model, seed)
    training = call(
        scripts.train.main,
        inputs=_inputs(plan, run),
        spec=plan.spec(corpus, model),
        seed=seed,
        choice=choice,
        work=plan.layout.training.at(*run),
    )
    job = _training_job(plan, training, "Training", run, _outputs(plan, run))
    if "fasttext_bin" not in job.outputs:
        job.obsolete = [plan.layout.fasttext_bin.at(*run)]
    return job


@planned
def retrofit(plan: Plan, corpus: str, model: str, seed: int) -> Job:
    settings = plan.study.models[model]
    assert settings.retrofit
    base = Run(corpus, settings.retrofit.model, seed)
    return Job(
        call(
            scripts.retrofit.main,
            base=replace(stored_vectors(plan, base), fasttext_bin=None),
            record=None if corpus == EXTERNAL else run_job(plan, base).made("record"),
            graphs=edge_lists(plan, corpus, model),
            strengths=settings.strengths,
            model=base.model,
            pull=settings.retrofit.pull,
            iterations=settings.retrofit.iterations,
        ),
        "Training",
        _outputs(plan, Run(corpus, model, seed)),
        obsolete=[plan.layout.fasttext_bin.at(corpus, model, seed)],
    )


@planned
def trial(plan: Plan, corpus: str, model: str, trial: str) -> Job:
    point = grid_points(plan.study.models[model])[trial]
    outputs = {"trial": plan.layout.trial.at(corpus, model, trial)}
    run, seeds = Run(corpus, model, min(plan.study.seeds)), _tuning_seeds(plan, model)
    tuning = call(
        scripts.trial.main,
        inputs=_inputs(plan, run),
        spec=plan.spec(corpus, model),
        tests=_tuning_tests(plan, corpus),
        seeds=seeds,
        work=plan.layout.tuning.at(corpus, model),
        point=point,
    )
    return _training_job(plan, tuning, "Tuning", run, outputs, len(seeds), point)


@planned
def choose(plan: Plan, corpus: str, model: str) -> Job:
    points = grid_points(plan.study.models[model])
    trials: list[Path] = [trial(plan, corpus, model, name).made("trial") for name in points]
    outputs = {"choice": plan.layout.choice.at(corpus, model)}
    return Job(call(scripts.choose.main, trials=trials), "Tuning", outputs)


@planned
def search(plan: Plan, corpus: str, model: str) -> Job:
    space = search_space(plan.study.models[model])
    outputs = {"choice": plan.layout.choice.at(corpus, model)}
    run, seeds = Run(corpus, model, min(plan.study.seeds)), _tuning_seeds(plan, model)
    tuning = call(
        scripts.search.main,
        inputs=_inputs(plan, run),
        spec=plan.spec(corpus, model),
        tests=_tuning_tests(plan, corpus),
        seeds=seeds,
        work=plan.layout.tuning.at(corpus, model),
        space=space,
    )
    return _training_job(plan, tuning, "Tuning", run, outputs, space.trials * len(seeds))


def choice_of(plan: Plan, corpus: str, model: str) -> Input:
    tuning = plan.study.models[model].tune
    return (choose if tuning and tuning.grid else search)(plan, corpus, model).made("choice")


def run_job(plan: Plan, run: Run) -> Job:
    """Return the job that makes a run's vectors."""
    if run.corpus == EXTERNAL and run.model in plan.study.vectors:
        return store_vectors(plan, run.model)
    return (retrofit if plan.study.models[run.model].retrofit else train)(plan, *run)


def stored_vectors(plan: Plan, run: Run) -> StoredVectors:
    job = run_job(plan, run)
    return StoredVectors(
        job.made("store" if "store" in job.outputs else "matrices"),
        plan.policy(run.corpus, run.model),
        job.made("fasttext_bin") if "fasttext_bin" in job.outputs else None,
    )


def has_subwords(plan: Plan, model: str) -> bool:
    """Tell whether a model has subwords on every corpus, since a rule's outputs can't vary."""
    specs = [plan.spec(corpus, model) for corpus in plan.study.corpora_of(model)]
    return bool(specs) and all(spec.resolve().subwords for spec in specs)


def _outputs(plan: Plan, run: Run) -> dict[str, Path]:
    names = ["vectors", "matrices", "record"]
    if has_subwords(plan, run.model):
        names.append("fasttext_bin")
    return {name: getattr(plan.layout, name).at(*run) for name in names}


def _inputs(plan: Plan, run: Run) -> TrainingInputs:
    start = _start(plan, run)
    return TrainingInputs(
        stored_corpus(plan, run.corpus),
        edge_lists(plan, run.corpus, run.model),
        start and stored_vectors(plan, start),
        encoded_words(plan, run.corpus, run.model),
    )


def _tuning_seeds(plan: Plan, model: str) -> list[int]:
    tuning = plan.study.models[model].tune
    assert tuning
    return sorted(set(tuning.seeds))


def _tuning_tests(plan: Plan, corpus: str) -> dict[str, list[TableFile]]:
    tasks = (with_files(plan, task) for task in plan.rated_pairs(corpus))
    return {test: files for task in tasks for test, files in task.tables_by_test.items()}


def _training_job(
    plan: Plan,
    script: Call,
    stage: str,
    run: Run,
    outputs: dict[str, Path],
    times: int = 1,
    point: dict[str, Any] | None = None,
) -> Job:
    """Plan a job that trains a model `times` times, with the values of `point` in a trial."""
    model = plan.study.models[run.model]
    spec, engine = plan.spec(*run[:2]), ENGINES[model.engine]
    return Job(
        script,
        stage,
        outputs,
        code=[engine, *engine.modules(spec.resolve())],
        threads=model.threads,
        # `auto` asks for none: it only takes a GPU that the job can already see.
        gpus=int(model.device == "cuda"),
        cost=partial(_cost, plan, run, spec, times, point),
    )


def _cost(plan: Plan, run: Run, spec: ModelSpec, times: int, point: dict[str, Any] | None) -> Cost:
    size, model = corpus_size(plan, run.corpus), plan.study.models[run.model]

    def cost(values: dict[str, Any]) -> Cost:
        return training_cost(spec.varied(values).resolve(size), size)

    # A tuned model's settings are not known beforehand, so each takes its costliest value.
    worst = point or {}
    for key, values in ({} if point else extreme_values(model)).items():
        worst = max((worst | {key: value} for value in values), key=cost)
    mb, seconds = cost(worst)
    if start := _start(plan, run):
        mb += 2 * unpacked_mb([stored_vectors(plan, start).arrays])
    return Cost(mb, seconds * times)


def _start(plan: Plan, run: Run) -> Run | None:
    origin = plan.study.start_of(run.model, run.corpus)
    return origin and Run(*origin, 0 if origin[0] == EXTERNAL else run.seed)
