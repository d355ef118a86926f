"""A preset's results as its jobs would leave them, made without any training."""

from dataclasses import asdict
from pathlib import Path

import yaml
from snakemake.utils import update_config

from ordrum.cli.home import HOME
from ordrum.evaluate.result import Result, Variant
from ordrum.evaluate.summary import Mean
from ordrum.io.files import write_json, write_text
from ordrum.study.plan.plan import Plan
from ordrum.study.plan.report import report
from ordrum.study.plan.scoring import slow_results
from ordrum.study.report.contents import Contents
from ordrum.study.report.reported import ShownMean
from ordrum.study.schema.load import load_study

TOKENS = {"small": 50_000_000, "large": 200_000_000, "sv": 767_000_000, "en": 4_860_000_000}
EDGES = {
    "definition": ["hus word tak context", "tak word hus context"],
    "compound": ["hus word tak context", "hustak word tak context", "hustak word hus context"],
}


def finished(preset, changes="{}", without=(), means=(), test_pairs=0, settings=None):
    """Write a preset's results, less the keys in `without`; return layout, contents and scores."""
    config = {}
    update_config(config, yaml.safe_load((HOME / f"config/studies/{preset}.yaml").read_bytes()))
    update_config(config, yaml.safe_load(changes))
    for section, name in (key.split(".") for key in without):
        del config[section][name]
    plan = Plan(study := load_study(config))
    folder = plan.layout.folder
    for name, corpus in study.corpora.items():
        dump = {"wiki": corpus.wiki, "date": "2026-09-01"} if corpus.wikipedia else None
        tokens = corpus.max_tokens or TOKENS.get(name, 1000)
        write_json(folder / "corpora" / name / "statistics.json", {"tokens": tokens, "dump": dump})
    for corpus, graph in plan.graphs:
        file = folder / "graphs" / corpus / f"{graph}.tsv"
        rows = ["a a_vector b b_vector", *EDGES.get(graph, ["hus word huset word"])]
        write_text(file, "".join(row.replace(" ", "\t") + "\t1\n" for row in rows))
        write_json(file.with_suffix(".json"), {"left_out": {"test_pairs": test_pairs}})
    for corpus, model in plan.tunings:
        choice = {"choice": {"lambda0": 2.5, "lambda1": 7.0}}
        write_json(folder / "tuning" / corpus / f"{model}.json", choice)
    for name, vectors in study.vectors.items():
        record = {"file": Path(vectors.file).name, "member": None, "words": 2_000_000, "dim": 300}
        write_json(folder / "vectors/external" / f"{name}.json", record)
    # A job gets its arguments as JSON.
    contents = Contents.model_validate_json(report(plan).arguments["contents"].model_dump_json())
    for run in plan.runs:
        used = {"subsample": contents.study["models"][run.model]["subsample"]}
        write_json(plan.layout.record.at(*run), {"settings": used | (settings or {})})
    return plan.layout, contents, [*_tagged(plan), *means]


def mean(kind, *cells, **fields):
    """Make a row of summary.tsv for a test set of the given kind of task."""
    row = Mean(*cells)
    return ShownMean(**vars(row), variant=Variant(kind, row.task, row.task), **fields)


def _tagged(plan):
    for task, (run, _), file in slow_results(plan):
        details = {
            "settings": asdict(task.tagger),
            "repeats": [{}] * task.repeats,
            "splits": {"train": {"sentences": 700}, "test": {"sentences": 192}},
        }
        Result(details=details).save(file)
        value = 0.25 if task.test == "ner" else 0.75
        yield mean("ner", *run[:2], task.test, "test", "f1", value, 0.1, 0.9, 1, 9, 10)
