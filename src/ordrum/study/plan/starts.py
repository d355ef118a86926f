"""The models whose keys don't fit the dimensions of the model that they go on from."""

from collections.abc import Iterator

from ordrum.errors import UserError
from ordrum.evaluate.controls import EXTERNAL
from ordrum.settings.explain import Mistake
from ordrum.study.plan.plan import Plan
from ordrum.study.schema.grids import extreme_values


def start_mistakes(plan: Plan) -> Iterator[Mistake]:
    """The job would find the same, but only after the first model has trained."""
    for corpus, model in dict.fromkeys(run[:2] for run in plan.runs):
        origin = plan.study.start_of(model, corpus)
        if origin and (dim := _dim(plan, *origin)):
            tuned = extreme_values(plan.study.models[model])
            points = [{key: value} for key, values in tuned.items() for value in values]
            try:
                for point in points or [{}]:
                    plan.recipe(corpus, model).varied(point).from_start(dim)
            except UserError as error:
                yield f"models.{model}", str(error)


def _dim(plan: Plan, corpus: str, model: str) -> int | None:
    """None where only a job can tell: for a file of vectors, and where tuning chooses."""
    if corpus == EXTERNAL:
        return None
    settings = plan.study.models[model]
    if settings.retrofit:
        return _dim(plan, corpus, settings.retrofit.model)
    if origin := plan.study.start_of(model, corpus):
        return _dim(plan, *origin)
    if "dim" in extreme_values(settings):
        return None
    return plan.recipe(corpus, model).usual_settings().dim
