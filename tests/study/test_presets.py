import os
import re
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest
import yaml
from snakemake.utils import update_config

from ordrum.cli.home import HOME
from ordrum.study.plan.plan import Plan
from ordrum.study.schema.load import load_study

STUDIES = HOME / "config/studies"
WITHOUT_NETWORK = """
import sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise SystemExit(f"a dry run used the network: {arguments}")

sys.addaudithook(refuse)
from snakemake.cli import main
main()
"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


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
def test_a_dry_run_at_full_size_needs_no_network(preset, jobs):
    command = [sys.executable, "-c", WITHOUT_NETWORK, "-n", "-c16", "-s", HOME / "Snakefile"]
    command += ["--configfile", STUDIES / f"{preset}.yaml"]
    done = subprocess.run(
        command, capture_output=True, text=True, env=os.environ | {"NO_COLOR": "1"}
    )
    assert done.returncode == 0, done.stdout + done.stderr
    counts = dict(re.findall(r"^(\w+) +(\d+)$", done.stdout + done.stderr, re.MULTILINE))
    assert {rule: int(counts[rule]) for rule in jobs} == jobs


def test_a_name_in_the_fasttext_grid_says_what_the_model_is():
    models = merged("adewumi").models
    assert len(models) == 16
    for window, skipgram, softmax, end in product((4, 8), (0, 1), (0, 1), ("", "-subwords")):
        model = models[f"w{window}s{skipgram}h{softmax}{end}"]
        assert (model.window, model.subwords) == (window, (3, 6) if end else None)
        assert model.architecture == ("cbow", "skipgram")[skipgram]
        assert model.loss == ("negative-sampling", "hierarchical-softmax")[softmax]


@pytest.mark.parametrize("preset", ["ahlberg", "adewumi"])
def test_a_local_overlay_keeps_the_models_and_finds_every_input_on_disk(data, preset):
    Path("data").symlink_to(data)
    stand_ins = Plan(merged("local/pretrained"))
    for run in stand_ins.training.runs:
        file = Path(stand_ins.layout.vectors.format(**run._asdict()))
        file.parent.mkdir(parents=True)
        file.write_text("1 1\nord 1\n")
    plan = Plan(merged(preset, f"local/{preset}"))
    assert plan.mistakes() == []
    assert plan.training.runs == Plan(merged(preset)).training.runs
    assert plan.corpora.fetched == plan.subjects.fetched == plan.taggers.fetched == []
    assert all((data / "mirror" / source).is_file() for source in plan.sources)
