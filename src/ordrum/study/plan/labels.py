"""Whose each result file is, as the tables show it."""

import json

from ordrum.study.plan.plan import Plan
from ordrum.study.schema.vectors import EXTERNAL


def result_labels(plan: Plan) -> str:
    """The corpus, model, seed and language of each of `plan.results`."""
    tagged = set(plan.taggers.all)
    labels = []
    for job in plan.results:
        if job in tagged:
            language = plan.taggers.language(job)
        else:
            language = plan.subjects.policy(job.corpus, job.model).language
        seed = "" if job.corpus == EXTERNAL else str(job.seed)
        labels.append((job.corpus, job.model, seed, language))
    return json.dumps(labels)
