"""The logs of a study's jobs by stage, since the folder can also hold those of older jobs."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ordrum.study.plan.evaluations import UNTOUCHED

if TYPE_CHECKING:
    from ordrum.study.plan.plan import Plan

Logs = Iterator[tuple[str, ...]]
"""What each rule gives to `layout.log`. A name that no job has is harmless."""


def logs_by_stage(plan: "Plan") -> dict[str, list[str]]:
    study = plan.study
    stages = {
        "Downloads": _downloads(plan),
        "Corpora": (("corpus", corpus) for corpus in study.corpora),
        "Graphs": _graphs(plan),
        "Tuning": _tuning(plan),
        # The models' own records have its cost.
        "Training": iter(()),
        "Reading vectors": (("store_vectors", name) for name in study.vectors),
        "Scoring": _scoring(plan),
        "NER": _tagging(plan),
        "Statistics": ((Path(table).stem,) for table in plan.report.tables),
    }
    return {
        stage: [Path(plan.layout.log(*parts)).name for parts in dict.fromkeys(logs)]
        for stage, logs in stages.items()
    }


def _downloads(plan: "Plan") -> Logs:
    study = plan.study
    yield from (("download", name) for name in plan.sources if name not in study.sources)
    yield from (("wikipedia_fetch", name) for name, c in study.corpora.items() if c.wikipedia)
    yield from (("download_vectors", name) for name, v in study.vectors.items() if v.is_url)
    yield from (("download_ner", name) for name in plan.taggers.urls)
    yield from (("saol_scrape", *g) for g in plan.graphs.all if g.graph in plan.graphs.scraping)


def _graphs(plan: "Plan") -> Logs:
    for corpus, graph in plan.graphs.all:
        yield "test_pairs", corpus
        yield "graph", corpus, graph


def _tuning(plan: "Plan") -> Logs:
    for corpus, model in plan.tunings.all:
        yield "dev_pairs", corpus
        if plan.tunings.of(model).search:
            yield "search", corpus, model
        else:
            yield from (("trial", corpus, model, trial) for trial in plan.tunings.grid(model))
            yield "choose", corpus, model


def _scoring(plan: "Plan") -> Logs:
    with_graphs = sorted({graph.corpus for graph in plan.graphs.all})
    for corpus, model, seed, task in plan.evaluations.all:
        yield task, corpus, model, f"seed{seed}"
        if not task.endswith(UNTOUCHED):
            yield "answers", task, corpus, model, f"seed{seed}"
            yield "oracle", plan.evaluations.of(task, corpus, model).language, task
            yield from (("touched", each, task) for each in with_graphs)
    for corpus, model, seed in plan.report.asked:
        yield "neighbours", corpus, model, f"seed{seed}"


def _tagging(plan: "Plan") -> Logs:
    for corpus, model, seed, task in plan.taggers.all:
        data = plan.taggers.data_of(corpus, model, seed, task)
        yield "ner_splits", data
        yield from (("ner_search", data) for _ in plan.taggers.searched(data))
        yield "ner_random_table", data, f"seed{seed or min(plan.study.seeds)}"
        yield task, corpus, model, f"seed{seed}"
