"""A preset's results as its jobs would leave them, made without any training."""

from dataclasses import asdict
from pathlib import Path

import yaml
from snakemake.utils import update_config

from ordrum.cli.home import HOME
from ordrum.evaluate.result import write_result
from ordrum.evaluate.summary import Mean, write_summary
from ordrum.files import write_json, write_text
from ordrum.study.plan.plan import Plan
from ordrum.study.schema.load import load_study

TOKENS = {"small": 50_000_000, "large": 200_000_000, "sv": 767_000_000, "en": 4_860_000_000}
EDGES = {
    "definition": ["hus word tak context", "tak word hus context"],
    "compound": ["hus word tak context", "hustak word tak context", "hustak word hus context"],
}


def finished(preset, changes="{}", without=(), means=(), test_pairs=0):
    """The results' folder and the report's contents. `without` holds keys such as `models.a`."""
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
    for corpus, graph in plan.graphs.all:
        file = folder / "graphs" / corpus / f"{graph}.tsv"
        rows = ["a a_vector b b_vector", *EDGES.get(graph, ["hus word huset word"])]
        write_text(file, "".join(row.replace(" ", "\t") + "\t1\n" for row in rows))
        write_json(file.with_suffix(".json"), {"left_out": {"test_pairs": test_pairs}})
    for corpus, model in plan.tunings.all:
        choice = {"choice": {"lambda0": 2.5, "lambda1": 7.0}}
        write_json(folder / "tuning" / corpus / f"{model}.json", choice)
    for name, vectors in study.vectors.items():
        record = {"file": Path(vectors.file).name, "member": None, "words": 2_000_000, "dim": 300}
        write_json(folder / "vectors/external" / f"{name}.json", record)
    write_summary([*_tagged(plan), *means], folder / "summary.tsv")
    return folder, plan.report.contents


def _tagged(plan):
    for job in plan.taggers.all:
        details = {
            "settings": asdict(plan.study.ner.tagger(plan.taggers.language(job))),
            "repeats": [{}] * plan.study.ner.repeat_count,
            "splits": {"train": {"sentences": 700}, "test": {"sentences": 192}},
        }
        write_result(Path(plan.layout.result.format(**job._asdict())), [], {}, details)
        value = 0.25 if job.task == "ner" else 0.75
        yield Mean(job.corpus, job.model, job.task, "test", "f1", value, 0.1, 0.9, 1, 9, 10)
