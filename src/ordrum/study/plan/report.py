"""The jobs that make the report."""

from collections import Counter
from dataclasses import asdict, replace
from typing import Any

from ordrum.evaluate.result import EXTERNAL
from ordrum.io.downloads.address import host, public
from ordrum.io.downloads.sources import SOURCES, TABLE
from ordrum.study.demo.files import left_out_notices
from ordrum.study.plan.contrasts import contrast_jobs
from ordrum.study.plan.corpora import corpus
from ordrum.study.plan.downloads import source_file
from ordrum.study.plan.graphs import graph
from ordrum.study.plan.job import Call, Cost, Input, Job, call, planned, reading_cost, scripts
from ordrum.study.plan.plan import Plan, Run
from ordrum.study.plan.scoring import scores, slow_results
from ordrum.study.plan.training import choice_of, run_job, stored_vectors
from ordrum.study.report.contents import MAX_SHOWN, Contents

_STAGES = (
    "Downloads", "Corpora", "Graphs", "Encoding", "Tuning", "Training", "Reading vectors",
    "Scoring",
)  # fmt: skip
_BASE_URLS = ("mirror", "dump_mirror", "url")


@planned
def neighbours(plan: Plan) -> Job:
    stored = [replace(stored_vectors(plan, run), fasttext_bin=None) for run in _looked_up(plan)]

    def cost() -> Cost:
        costs = [reading_cost([each.arrays]) for each in stored]
        return Cost(max(each.mb for each in costs), sum(each.seconds for each in costs))

    asked = plan.study.report
    return Job(
        call(scripts.neighbours.main, vectors=stored, words=asked.words, analogies=asked.analogies),
        "Scoring",
        {"answers": plan.layout.neighbours},
        cost=cost,
    )


@planned
def report(plan: Plan) -> Job:
    study, layout, tables = plan.study, plan.layout, scores(plan)
    inputs = [
        *map(tables.made, tables.outputs if _has_tables(plan) else ()),
        *(job.made("record") for job in contrast_jobs(plan)),
        *(corpus(plan, name).made("corpus_statistics") for name in study.corpora),
        *(graph(plan, *each).made("statistics") for each in plan.graphs),
        *(run_job(plan, run).made("record") for run in plan.scored),
        *(choice_of(plan, *each) for each in plan.tunings),
        *(file for *_, file in slow_results(plan)),
        *([neighbours(plan).made("answers")] if _looked_up(plan) else []),
    ]
    return Job(
        call(scripts.report.main, folder=layout.folder, contents=_contents(plan, inputs)),
        "Report",
        {"page": layout.report, "index": layout.report_index, "finding": layout.finding},
        code=[TABLE],
        also_reads=inputs,
        obsolete=[] if _has_tables(plan) else [*tables.outputs.values(), *tables.obsolete],
    )


def _has_tables(plan: Plan) -> bool:
    """Tell whether a study has tables of scores, which one of contrasts alone has not."""
    return bool(plan.scored) or not plan.study.contrasts


def _looked_up(plan: Plan) -> list[Run]:
    """Choose the runs whose neighbours are shown: first seeds, with the baseline's always there."""
    study = plan.study
    if study.report.words == [] and study.report.analogies == []:
        return []
    firsts = [r for r in plan.scored if r.corpus == EXTERNAL or r.seed == min(study.seeds)]
    counts: Counter[str] = Counter()
    chosen = set()
    for run in sorted(firsts, key=lambda run: run.model != study.baseline):
        counts[language := plan.language(run.corpus, run.model)] += 1
        if counts[language] <= MAX_SHOWN:
            chosen.add(run)
    return [run for run in firsts if run in chosen]


def _contents(plan: Plan, inputs: list[Input]) -> Contents:
    study, slow = plan.study, list(slow_results(plan))
    upstream = list(Job(Call("", {}), "", {}, also_reads=inputs).with_upstream())[1:]
    read = {each for job in upstream for each in job.inputs}
    sources = [name for name in sorted(SOURCES) if source_file(plan, name) in read]
    jobs: dict[str, list[str]] = {stage: [] for stage in _STAGES}
    for job in sorted(upstream, key=lambda job: (job.stage == "Statistics", job.name)):
        jobs.setdefault(job.stage, []).append(job.name)
    languages = {name: plan.language(name) for name in study.corpora}
    labels = [(run, plan.language(*run[:2])) for run in plan.scored] + [each[1] for each in slow]
    languages |= {f"{EXTERNAL}/{run.model}": code for run, code in labels if run.corpus == EXTERNAL}
    return Contents(
        name=study.name,
        demo=study.demo,
        left_out=left_out_notices(plan.lacking, "python"),
        corpora=list(study.corpora),
        graphs=plan.graphs,
        runs=list(plan.runs),
        sources=sources,
        replaced_sources={
            name: str(study.sources[name]) for name in sources if name in study.sources
        },
        study=_without_secrets(_resolved_study(plan)),
        published=study.published,
        has_tables=_has_tables(plan),
        compared="comparisons" in scores(plan).outputs,
        has_effects="effects" in scores(plan).outputs,
        contrasts={name: study.corpus_of(name) for name in study.contrasts},
        tunings=plan.tunings,
        titles={test: title for task in plan.tasks for test, title in task.titles.items()},
        taggers=[
            (*run, task.test, str(file.relative_to(plan.layout.folder)))
            for task, (run, _), file in slow
            if task.name == "ner"
        ],
        neighbour_runs=list(_looked_up(plan)),
        jobs=jobs,
        languages=languages,
    )


def _resolved_study(plan: Plan) -> dict[str, Any]:
    """Return the study as JSON, with each model's preset filled in and without its folders."""
    study = plan.study.model_dump(mode="json", exclude={"pathvars"})
    for at, model in dict.fromkeys(run[:2] for run in plan.runs):
        values = asdict(plan.spec(at, model).resolve())
        values["graphs"] = plan.graph_names(at, model)
        study["models"][model] |= {key: values[key] for key in values.keys() - {"seed"}}
    return study


def _without_secrets(value: Any, key: str = "") -> Any:
    """Cut passwords and tokens from every address in a value, since a report is passed around."""
    match value:
        case dict():
            return {key: _without_secrets(inner, key) for key, inner in value.items()}
        case list():
            return list(map(_without_secrets, value))
        case str() if "://" in value:
            return host(value) if key in _BASE_URLS else public(value)
    return value
