import os
import re
import subprocess
import sys
from itertools import chain, product
from pathlib import Path

import pytest
import yaml
from snakemake.utils import update_config

from ordrum.cli.home import HOME
from ordrum.study.plan.plan import Plan
from ordrum.study.plan.report import report
from ordrum.study.plan.training import train
from ordrum.study.schema.grids import grid_factors
from ordrum.study.schema.load import load_study

STUDIES = HOME / "config/studies"
GUARDED = """
import sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise SystemExit(f"a dry run used the network: {arguments}")
    if event == "import" and arguments[0] in ("numba", "scipy", "torch", "gensim", "matplotlib"):
        raise SystemExit(f"a dry run imported {arguments[0]}")

sys.addaudithook(refuse)
import ordrum
from snakemake.cli import main
main()
"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def dry_run(*arguments):
    """The number of jobs, by rule."""
    command = [sys.executable, "-c", GUARDED, "-n", "-c16", "-s", HOME / "Snakefile", *arguments]
    done = subprocess.run(
        command, capture_output=True, text=True, env=os.environ | {"NO_COLOR": "1"}
    )
    assert done.returncode == 0, done.stdout + done.stderr
    counts = re.findall(r"^(\w+) +(\d+)$", done.stdout + done.stderr, re.MULTILINE)
    return {rule: int(count) for rule, count in counts}


def merged(*names):
    config = {}
    for name in names:
        update_config(config, yaml.safe_load((STUDIES / f"{name}.yaml").read_text("utf-8")))
    return load_study(config)


@pytest.mark.parametrize(
    ("preset", "jobs"),
    [
        ("ahlberg", {"corpus": 2, "graph": 6, "trial": 4 * 6, "choose": 4, "train": 2 * 6}),
        ("adewumi", {"train": 16, "train_with_subwords": 16, "store_vectors": 2, "ner": 34}),
    ],
)
def test_a_dry_run_at_full_size_needs_no_network_and_no_heavy_library(preset, jobs):
    counts = dry_run("--configfile", STUDIES / f"{preset}.yaml")
    assert {rule: counts[rule] for rule in jobs} == jobs


def test_a_name_in_the_fasttext_grid_says_what_the_model_is():
    models = merged("adewumi").models
    assert len(models) == 16
    for window, skipgram, softmax, end in product((4, 8), (0, 1), (0, 1), ("", "-subwords")):
        model = models[f"w{window}s{skipgram}h{softmax}{end}"]
        assert (model.window, model.subwords) == (window, (3, 6) if end else None)
        assert model.architecture == ("cbow", "skipgram")[skipgram]
        assert model.loss == ("negative-sampling", "hierarchical-softmax")[softmax]


def test_the_fasttext_grid_has_the_papers_four_factors():
    factors = {(f.level, f.reference): f.pairs for f in grid_factors(merged("adewumi"))}
    assert {levels: pairs[0] for levels, pairs in factors.items()} == {
        ("architecture=cbow", "architecture=skipgram"): ("w4s0h1", "w4s1h1"),
        ("loss=negative-sampling", "loss=hierarchical-softmax"): ("w4s1h0", "w4s1h1"),
        ("subwords=3+6", "no subwords"): ("w4s1h1-subwords", "w4s1h1"),
        ("window=8", "window=4"): ("w8s1h1", "w4s1h1"),
    }
    assert [len({*chain(*pairs)}) for pairs in factors.values()] == [16] * 4


def test_one_line_gives_the_fasttext_library():
    text = (STUDIES / "adewumi.yaml").read_text("utf-8")
    study = load_study(yaml.safe_load(text.replace("engine: ordrum", "engine: fasttext", 1)))
    assert {model.engine for model in study.models.values()} == {"fasttext"}
    study = load_study(yaml.safe_load(text.replace("device: cpu", "device: cuda", 1)))
    assert {train(Plan(study), *run).gpus for run in Plan(study).runs} == {1}


@pytest.mark.parametrize("preset", ["ahlberg", "adewumi"])
def test_a_local_overlay_keeps_the_models_and_finds_every_input_on_disk(data, preset):
    Path("data").symlink_to(data)
    plan = Plan(merged(preset, f"local/{preset}"))
    assert list(plan.mistakes()) == []
    assert plan.runs == Plan(merged(preset)).runs
    fetching = [job for job in report(plan).with_upstream() if job.needs_network]
    assert {job.script for job in fetching} == {"download"}
    assert all((data / "mirror" / job.arguments["name"]).is_file() for job in fetching)


def test_the_demo_has_few_jobs():
    """Starting a job takes longer than most of the demo's jobs do."""
    counts = dry_run()
    assert counts["report"] == 1 and counts["total"] <= 34
