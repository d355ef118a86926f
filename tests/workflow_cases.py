"""A tiny study, and running it through Snakemake from a copy of the checkout."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random

import yaml

from ordrum.study.demo import lexicons
from ordrum.study.demo.ratings import planted_pairs, supersim_table
from ordrum.study.demo.text import swedish_text
from ordrum.study.demo.words import KINDS

CHECKOUT = Path(__file__).parents[1]
SAOL = "saol14-faksimil.jsonl"
STUDY = """
name: s
corpora:
  big: {language: sv, files: [big.txt], max_tokens: 100_000}
  few: {language: en, files: [få ord.txt]}
graphs:
  own: {file: edges.tsv}
models:
  plain: {dim: 8, epochs: 1, subsample: 0, corpora: [big]}
  tuned:
    {dim: 8, epochs: 1, subsample: 0, corpora: [big], graphs: [own, compound],
     tune: {grid: {lambda1: [1, 30]}}}
  refit: {retrofit: {model: plain}, graphs: [own], corpora: [big]}
  peer: {engine: fasttext, dim: 8, epochs: 1, subsample: 0, corpora: [few]}
vectors:
  elsewise: {language: sv, file: other.vec}
evaluate: []
tests:
  rated: {language: sv, pairs: rated.tsv}
baseline: plain
report: {words: [], analogies: []}
seeds: [1, 2]
"""
# Loaded by every Python process of a run, so that a fault strikes at a known moment.
SITECUSTOMIZE = """
import os, resource, signal, sys, time

def strike(event, arguments):
    if event == EVENT and PATH in str(arguments[0]):
        if FAULT == "full":
            resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
        elif FAULT == "memory":
            os.kill(os.getpid(), signal.SIGKILL)
        elif not struck:
            struck.append(True)
            os.killpg(0, getattr(signal, FAULT))
            time.sleep(60)

if "FAULT" in os.environ:
    struck = []
    signal.signal(signal.SIGINT, signal.default_int_handler)
    FAULT, EVENT, PATH = os.environ["FAULT"].split()
    sys.addaudithook(strike)
"""
# Importing Snakemake is most of a dry run, so these are forked from one process that has.
FORKER = """
import json, os, sys
import pandas, pydantic.main, snakemake.cli

snakemake.cli.get_argument_parser()
for line in sys.stdin:
    folder, source, arguments = json.loads(line)
    if not os.fork():
        os.chdir(folder)
        sys.path.insert(0, source)
        snakemake.cli.main(arguments)
    print("\\nexit status", os.wait()[1], flush=True)
"""


def write_inputs(folder):
    random = Random(1)
    text = swedish_text(random)
    nouns = [[noun.lemma for noun in kind.nouns] for kind in KINDS]
    words = sorted({word for kind in nouns for word in kind})
    rows = (f"{word} {random.random():.3f} {random.random():.3f}\n" for word in words)
    files = {
        "big.txt": text,
        "få ord.txt": text[:50_000],
        "edges.tsv": "".join(f"{kind[0]}\t{kind[1]}\n" for kind in nouns),
        "rated.tsv": supersim_table(random, "similarity", planted_pairs(random)),
        "other.vec": f"{len(words)} 2\n{''.join(rows)}",
        "study.yaml": STUDY,
    }
    folder.mkdir()
    for name, content in files.items():
        (folder / name).write_text(content, "utf-8")


def copy_checkout(home, server):
    """Every download of the copy comes from `server`."""
    for name in ("src", "rules", "workflow", "profiles", "config", "envs"):
        shutil.copytree(CHECKOUT / name, home / name)
    shutil.copy(CHECKOUT / "Snakefile", home)
    (home / "src/sitecustomize.py").write_text(SITECUSTOMIZE)
    table = home / "src/ordrum/sources/sources.tsv"
    header, *rows = (line.split("\t") for line in table.read_text("utf-8").splitlines())
    # Enough blank lines for a download to be cut in the middle.
    saol = lexicons.saol() + b"\n" * 400_000
    server.serve(f"/{SAOL}", saol)
    for row in rows:
        row[1] = f"{server.url}/{row[0]}"
        if row[0] == SAOL:
            row[2:4] = "yes", hashlib.sha256(saol).hexdigest()
    table.write_text("".join("\t".join(row) + "\n" for row in [header, *rows]), "utf-8")


def spawn(command, folder, home, **variables):
    """In a process group of its own."""
    environment = os.environ | {"PYTHONPATH": str(home / "src"), "OMP_NUM_THREADS": "1"}
    # Compiling the libraries anew for every job would take most of the time.
    if environment.pop("PYTHONDONTWRITEBYTECODE", None):
        environment["PYTHONPYCACHEPREFIX"] = str(home / "bytecode")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen(
        command,
        cwd=folder,
        env=environment | variables,
        encoding="utf-8",
        start_new_session=True,
        **pipes,
    )


@dataclass
class Workplace:
    """A user's folder, and the installation that they run."""

    folder: Path
    home: Path
    forker: subprocess.Popen

    @property
    def results(self):
        return self.folder / "results/s"

    def start(self, *arguments, fault=None):
        """The command that `./run` and `ordrum run` end in."""
        command = [sys.executable, "-m", "ordrum.cli.start", *self._arguments(arguments)]
        return spawn(command, self.folder, self.home, **({"FAULT": fault} if fault else {}))

    def run(self, *arguments, fault=None, fails=False):
        """What the terminal shows."""
        return ended(self.start(*arguments, fault=fault), fails)

    def ask(self, *arguments, fails=False):
        """A quicker `run`, for when no job starts."""
        request = [str(self.folder), str(self.home / "src"), self._arguments(arguments)]
        print(json.dumps(request), file=self.forker.stdin, flush=True)
        shown = ""
        while (line := self.forker.stdout.readline()) and not line.startswith("exit status"):
            shown += line
        assert (line != "exit status 0\n") == fails, shown
        return shown

    def due(self, *targets):
        return jobs_in(self.ask(*targets, "--dry-run"))

    def _arguments(self, arguments):
        ours = ["--configfile", "study.yaml", "--snakefile", str(self.home / "Snakefile")]
        return [*ours, "--cores", "1", "--scheduler", "greedy", *map(str, arguments)]

    @contextmanager
    def editing(self):
        file = self.folder / "study.yaml"
        study = yaml.safe_load(file.read_text("utf-8"))
        yield study
        file.write_text(yaml.safe_dump(study, sort_keys=False), "utf-8")

    def strays(self):
        hidden = [*self.folder.glob("res*/**/*.part*"), *self.folder.glob("res*/**/*scratch")]
        return [*hidden, *self.folder.glob("results/**/*.outdated*")]


def ended(process, fails=False):
    shown = process.communicate()[0]
    assert bool(process.returncode) == fails, shown
    return shown


def jobs_in(shown):
    """Named as their logs are, with trials numbered from 0."""
    names = re.findall(r"^ +log: results/s/logs/(.*)\.log$", shown, re.MULTILINE)
    trials = [name for name in names if name.startswith("trial.")]
    return set(names).difference(trials) | {f"trial{number}" for number in range(len(trials))}


def digests(folder, *patterns):
    files = (file for pattern in patterns for file in folder.glob(pattern))
    return {file.relative_to(folder): hashlib.sha256(file.read_bytes()).digest() for file in files}
