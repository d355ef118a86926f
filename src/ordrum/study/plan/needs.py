"""What a study needs and this installation lacks."""

from collections.abc import Iterator

from ordrum.packages import unmet_need
from ordrum.settings.explain import Mistake
from ordrum.study.plan.plan import Plan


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
