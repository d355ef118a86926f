"""Everything of a study that needs a network."""

from ordrum.study.plan.plan import Plan


def downloads(plan: Plan) -> list[str]:
    named = [name for name in plan.sources if name not in plan.study.sources]
    stages = plan.corpora, plan.graphs, plan.subjects, plan.taggers
    return [
        *(plan.layout.source.format(source=name) for name in named),
        *(file for stage in stages for file in stage.fetched),
    ]
