"""Snakemake's own habits, and what the rules declare to a scheduler."""

import base64
import json
import re
import subprocess
import sys

import pytest
import yaml
from loopback import Loopback

from ordrum.cli.home import HOME

SNAKEFILE = HOME / "Snakefile"
NETWORK = {
    "download", "download_url", "wikipedia_date", "wikipedia_fetch", "saol_scrape", "fetch_encoder",
}  # fmt: skip
LIGHT = {"choose"}
RELEASED = {
    *("train", "train_with_subwords", "trial", "search", "ner", "ner_random_table", "ner_search"),
    *("corpus", "wikipedia_date", "wikipedia_fetch"),
}
"""Users' profiles and commands name these rules."""
EVERY_DOWNLOAD = """
name: s
mirror: URL
corpora:
  wiki: {language: sv, wikipedia: latest, dump_mirror: URL}
graphs:
  pages: {relation: inflection, saol_scrape: {url: URL}}
models:
  cpu: {graphs: [synonym, pages]}
  gpu: {device: cuda}
  encoded: {encoder: true}
vectors:
  other: {language: sv, file: URL/other.vec}
evaluate: [supersim, qvec, ner]
ner: {data: {own: {language: sv, train: URL/train.conll}}}
"""
LIST_RULES = f"""
import json

include: {str(SNAKEFILE)!r}

Path("rules.json").write_text(json.dumps({{
    r.name: [r.name in workflow._localrules, "runtime" in r.resources and "mem_mb" in r.resources]
    for r in workflow.rules if r.output
}}))
"""
AS_A_MODULE = """
from ordrum.cli.home import HOME

module ordrum:
    snakefile: str(HOME / "Snakefile")
    config: config["ordrum"]

use rule * from ordrum as ordrum_*

rule mine:
    default_target: True
    input: "results/s/vectors/external/other.json"
    output: "mine.json"
    shell: "cp {input} {output}"
"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SNAKEMAKE_PROFILE", raising=False)


def snakemake(*arguments):
    command = [sys.executable, "-m", "snakemake", *arguments]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert done.returncode == 0, done.stdout
    return done.stdout


def jobs(dry_run):
    """Each job's rule and resources, by its outputs."""
    found = re.findall(r"rule (\w+):\n(?:    .*\n)*?    output: (.*)\n((?:    .*\n)*)", dry_run)
    return {outputs: (rule, rest) for rule, outputs, rest in found}


def test_the_linter_is_content():
    assert "Congratulations" in snakemake("-s", SNAKEFILE, "--lint")


def test_fetch_gets_every_download_and_the_rest_is_sized_for_a_cluster(tmp_path):
    (tmp_path / "Snakefile").write_text(LIST_RULES)
    with Loopback() as server:
        (tmp_path / "s.yaml").write_text(EVERY_DOWNLOAD.replace("URL", server.url))
        everything, fetched = (
            jobs(snakemake(target, "-n", "--configfile", "s.yaml")) for target in ("all", "fetch")
        )
        assert not server.requests
    downloads = {outputs for outputs, (rule, _) in everything.items() if rule in NETWORK}
    assert {everything[outputs][0] for outputs in downloads} == NETWORK
    # The scraper asks only for the corpus's words.
    assert fetched.keys() >= downloads
    assert {fetched[outputs][0] for outputs in fetched.keys() - downloads} == {"corpus"}

    with_gpu = [outputs for outputs, (_, rest) in everything.items() if "gpu=1" in rest]
    assert [outputs.split(",")[0] for outputs in with_gpu] == [
        "results/s/vectors/wiki/gpu/seed1.vec"
    ]
    rules = json.loads((tmp_path / "rules.json").read_text())
    assert {name for name, (is_local, _) in rules.items() if is_local} - LIGHT == NETWORK
    assert rules.keys() >= RELEASED
    assert [name for name, (_, is_sized) in rules.items() if not is_sized] == []


def test_a_module_runs_and_its_secrets_reach_only_the_server(tmp_path):
    (tmp_path / "Snakefile").write_text(AS_A_MODULE)
    with Loopback() as server:
        url = server.serve("/hemlig3/other.vec", b"1 2\nord 0.5 1\n")
        study = {
            "name": "s",
            "mirror": server.url.replace("://", "://me:hemlig1@") + "/hemlig4",
            "vectors": {"other": {"language": "sv", "file": f"{url}?token=hemlig2"}},
        }
        (tmp_path / "mine.yaml").write_text(yaml.safe_dump({"ordrum": study}))
        said = snakemake("-c1", "--printshellcmds", "--configfile", "mine.yaml")
    first, last = server.requests[0], server.requests[-1]
    assert first.headers["Authorization"] == f"Basic {base64.b64encode(b'me:hemlig1').decode()}"
    assert last.query == "token=hemlig2"
    assert json.loads((tmp_path / "mine.json").read_text())["words"] == 1

    assert '"script": "download_url"' in said and "hemlig" not in said
    written = [file for file in tmp_path.rglob("*") if file.is_file()]
    assert [file.name for file in written if b"hemlig" in file.read_bytes()] == ["mine.yaml"]


def test_the_conda_environment_has_the_pins_of_pip():
    environment = yaml.safe_load((HOME / "envs/ordrum.yaml").read_text())
    assert environment["channels"] == ["conda-forge"]
    pins = (HOME / "envs/requirements.txt").read_text().splitlines()
    assert environment["dependencies"][-1] == {"pip": pins}
