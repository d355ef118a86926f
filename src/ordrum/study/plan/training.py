"""The jobs that tune, train and retrofit models."""

from functools import partial
from typing import Any

from ordrum.evaluate.result import EXTERNAL
from ordrum.registry import ENGINES
from ordrum.study.plan.corpora import corpus_size, store_vectors, stored_corpus
from ordrum.study.plan.downloads import task_tables
from ordrum.study.plan.graphs import edge_lists
from ordrum.study.plan.job import Cost, Input, Job, planned, training_cost, unpacked_mb
from ordrum.study.plan.plan import Plan, Run
from ordrum.study.schema.grids import extreme_values, grid_points, search_space
from ordrum.training.presets import ModelSpec


@planned
def train(plan: Plan, corpus: str, model: str, seed: int) -> Job:
    settings, choice = plan.study.models[model], None
    if settings.tune:
        choice = choice_of(plan, settings.tune.corpus or corpus, model)
    run = Run(corpus, model, seed)
    arguments = {"seed": seed, "choice": choice, "work": plan.layout.training.at(*run)}
    job = _training(plan, "train", "Training", run, arguments, _outputs(plan, run))
    if "fasttext_bin" not in job.outputs:
        job.obsolete = [plan.layout.fasttext_bin.at(*run)]
    return job


@planned
def retrofit(plan: Plan, corpus: str, model: str, seed: int) -> Job:
    settings = plan.study.models[model]
    assert settings.retrofit
    base = Run(corpus, settings.retrofit.model, seed)
    return Job(
        "retrofit",
        "Training",
        {
            "base": stored_vectors(plan, base) | {"fasttext_bin": None},
            "record": None if corpus == EXTERNAL else run_job(plan, base).made("record"),
            "graphs": edge_lists(plan, corpus, model),
            "strengths": settings.strengths,
            **settings.retrofit.model_dump(),
        },
        _outputs(plan, Run(corpus, model, seed)),
        obsolete=[plan.layout.fasttext_bin.at(corpus, model, seed)],
    )


@planned
def trial(plan: Plan, corpus: str, model: str, trial: str) -> Job:
    point = grid_points(plan.study.models[model])[trial]
    outputs = {"trial": plan.layout.trial.at(corpus, model, trial)}
    return _tuning(plan, "trial", corpus, model, {"point": point}, outputs, 1, point)


@planned
def choose(plan: Plan, corpus: str, model: str) -> Job:
    points = grid_points(plan.study.models[model])
    trials = [trial(plan, corpus, model, name).made("trial") for name in points]
    return Job(
        "choose", "Tuning", {"trials": trials}, {"choice": plan.layout.choice.at(corpus, model)}
    )


@planned
def search(plan: Plan, corpus: str, model: str) -> Job:
    space = search_space(plan.study.models[model])
    outputs = {"choice": plan.layout.choice.at(corpus, model)}
    return _tuning(plan, "search", corpus, model, {"space": space}, outputs, space["trials"])


def choice_of(plan: Plan, corpus: str, model: str) -> Input:
    tuning = plan.study.models[model].tune
    return (choose if tuning and tuning.grid else search)(plan, corpus, model).made("choice")


def run_job(plan: Plan, run: Run) -> Job:
    """The job that makes a run's vectors."""
    if run.corpus == EXTERNAL and run.model in plan.study.vectors:
        return store_vectors(plan, run.model)
    return (retrofit if plan.study.models[run.model].retrofit else train)(plan, *run)


def stored_vectors(plan: Plan, run: Run) -> dict[str, Any]:
    """As `ordrum.study.stored.StoredVectors`."""
    job = run_job(plan, run)
    return {
        "arrays": job.made("store" if "store" in job.outputs else "matrices"),
        "policy": plan.policy(run.corpus, run.model),
        "fasttext_bin": job.made("fasttext_bin") if "fasttext_bin" in job.outputs else None,
    }


def has_subwords(plan: Plan, model: str) -> bool:
    """Whether it has them on every corpus. A rule's outputs can't depend on the corpus."""
    recipes = [plan.recipe(corpus, model) for corpus in plan.study.corpora_of(model)]
    return bool(recipes) and all(recipe.usual_settings().subwords for recipe in recipes)


def _outputs(plan: Plan, run: Run) -> dict[str, Any]:
    names = ["vectors", "matrices", "record"]
    if has_subwords(plan, run.model):
        names.append("fasttext_bin")
    return {name: getattr(plan.layout, name).at(*run) for name in names}


def _tuning(
    plan: Plan,
    script: str,
    corpus: str,
    model: str,
    arguments: dict[str, Any],
    outputs: dict[str, Any],
    trials: int,
    point: dict[str, Any] | None = None,
) -> Job:
    tuning = plan.study.models[model].tune
    tests: dict[str, Any] = {}
    assert tuning
    for task in plan.rated_pairs(corpus):
        tests |= task.parts_of(task_tables(plan, task))
    seeds = sorted(set(tuning.seeds))
    arguments |= {"tests": tests, "seeds": seeds, "work": plan.layout.tuning.at(corpus, model)}
    run = Run(corpus, model, min(plan.study.seeds))
    return _training(plan, script, "Tuning", run, arguments, outputs, trials * len(seeds), point)


def _training(
    plan: Plan,
    script: str,
    stage: str,
    run: Run,
    arguments: dict[str, Any],
    outputs: dict[str, Any],
    times: int = 1,
    point: dict[str, Any] | None = None,
) -> Job:
    """A job that trains a model `times` times, with the values of `point` if that is a trial."""
    model = plan.study.models[run.model]
    recipe, engine = plan.recipe(*run[:2]), ENGINES[model.engine]
    start = _start(plan, run)
    inputs = {
        "corpus": stored_corpus(plan, run.corpus),
        "graphs": edge_lists(plan, run.corpus, run.model),
        "start": start and stored_vectors(plan, start),
    }
    return Job(
        script,
        stage,
        {"inputs": inputs, "recipe": recipe, **arguments},
        outputs,
        code=[engine, *engine.modules(recipe.usual_settings())],
        threads=model.threads,
        # `auto` asks for none: it only takes a GPU that the job can already see.
        gpus=int(model.device == "cuda"),
        cost=partial(_cost, plan, run, recipe, times, point),
    )


def _cost(
    plan: Plan, run: Run, recipe: ModelSpec, times: int, point: dict[str, Any] | None
) -> Cost:
    size, model = corpus_size(plan, run.corpus), plan.study.models[run.model]

    def cost(values: dict[str, Any]) -> Cost:
        return training_cost(recipe.varied(values).settings(size), size)

    # A tuned model's settings are not known beforehand, so each takes its costliest value.
    worst = point or {}
    for key, values in ({} if point else extreme_values(model)).items():
        worst = max((worst | {key: value} for value in values), key=cost)
    mb, seconds = cost(worst)
    if start := _start(plan, run):
        mb += 2 * unpacked_mb([stored_vectors(plan, start)["arrays"].path])
    return Cost(mb, seconds * times)


def _start(plan: Plan, run: Run) -> Run | None:
    origin = plan.study.start_of(run.model, run.corpus)
    return origin and Run(*origin, 0 if origin[0] == EXTERNAL else run.seed)
