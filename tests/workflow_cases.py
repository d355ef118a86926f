"""A tiny study, and running it through Snakemake from a copy of the checkout."""

import ast
import bz2
import csv
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from contextlib import chdir, contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from random import Random

import yaml
from demo_cases import folkets, planted_pairs, saldo, saol, supersim_table, synlex

from ordrum.study import launch
from ordrum.study.demo.files import FOLKETS, SALDO, SUPERSIM, SYNLEX
from ordrum.study.demo.words import KINDS, swedish_text
from ordrum.study.plan.code import is_message, reached
from ordrum.study.plan.plan import Plan
from ordrum.study.plan.report import report
from ordrum.study.schema.load import load_study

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


def supersim():
    """Make SuperSim's files, by name. A compound graph would join its pair `hundvalp`, `valp`."""
    random = Random(2)
    pairs = planted_pairs(random)
    parts = {"train": pairs[:20], "test": pairs[20:]}
    return {
        name: supersim_table(random, task, parts[part]).encode()
        for (task, part), name in SUPERSIM.items()
    }


def copy_checkout(home, server):
    """Copy the checkout to `home`, with every download coming from `server`."""
    for name in ("src", "rules", "workflow", "profiles", "config", "envs"):
        shutil.copytree(CHECKOUT / name, home / name)
    shutil.copy(CHECKOUT / "Snakefile", home)
    table = home / "src/ordrum/io/downloads/sources.tsv"
    header, *rows = (line.split("\t") for line in table.read_text("utf-8").splitlines())
    # Enough blank lines for a download to be cut in the middle.
    served = {SAOL: saol() + b"\n" * 400_000, SYNLEX: synlex(), **supersim()}
    served[SALDO] = saldo()
    served[FOLKETS] = bz2.compress(folkets())
    for row in rows:
        row[1:3] = f"{server.url}/{row[0]}", ""
        if content := served.get(row[0]):
            server.serve(f"/{row[0]}", content)
            row[3:5] = "yes", hashlib.sha256(content).hexdigest()
    table.write_text("".join("\t".join(row) + "\n" for row in [header, *rows]), "utf-8")


def spawn(command, folder, variables):
    """Start a command in a process group of its own, with its output in one pipe."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen(
        command,
        cwd=folder,
        env=os.environ | {"OMP_NUM_THREADS": "1"} | variables,
        encoding="utf-8",
        process_group=0,
        **pipes,
    )


@dataclass
class Workplace:
    """A user's folder, and the installation that they run."""

    folder: Path
    home: Path
    variables: dict
    """The environment that leads to the installation, and to its warm server."""
    ran: set = field(default_factory=set)

    @property
    def results(self):
        return self.folder / "results/s"

    def spawn(self, command, **variables):
        return spawn(command, self.folder, self.variables | variables)

    def start(self, *arguments):
        """Start the study in a process group of its own."""
        return self.spawn(self._command(arguments))

    def run(self, *arguments, fails=False, **variables):
        """Run the study, and return what the terminal shows. `ran` gets the jobs that started."""
        before = self._logs()
        shown = ended(self.spawn(self._command(arguments), **variables), fails)
        self.ran = numbered(name for name, _ in self._logs() - before)
        return shown

    def due(self, *targets, **variables):
        shown = self.run(*targets, "--dry-run", **variables)
        return numbered(re.findall(r"^ +log: .*/s/logs/(.*)\.log$", shown, re.MULTILINE))

    def _logs(self):
        return {(log.stem, log.stat().st_mtime_ns) for log in self.results.glob("logs/*.log")}

    def _command(self, arguments):
        """Build the command that `./run` and `ordrum run` end in."""
        return [sys.executable, "-m", "ordrum.cli.start", "study.yaml", "--cores", "1", *arguments]

    def write(self, study):
        text = yaml.safe_dump(study, sort_keys=False)
        (self.folder / "study.yaml").write_text(text, "utf-8")

    @contextmanager
    def editing(self):
        study = yaml.safe_load((self.folder / "study.yaml").read_text("utf-8"))
        yield study
        self.write(study)

    def strays(self):
        hidden = [*self.folder.glob("res*/**/*.part*"), *self.folder.glob("res*/**/*scratch")]
        return [*hidden, *self.folder.glob("results/**/*.outdated*")]


def ended(process, fails=False):
    shown = process.communicate()[0]
    assert bool(process.returncode) == fails, shown
    return shown


def numbered(jobs):
    """Replace the digest in each trial's name with a number from 0."""
    names = set(jobs)
    trials = [name for name in names if name.startswith("trial.")]
    return names.difference(trials) | {f"trial{number}" for number in range(len(trials))}


def rows(table):
    with table.open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines, delimiter="\t"))


def untracked_code(folder):
    """Find, for each job, the functions that it ran under TRACE and that its digest leaves out.

    Only what a message calls may be left out, and the launcher's own code.
    """
    with chdir(folder):
        plan = Plan(load_study(yaml.safe_load(Path("study.yaml").read_text("utf-8"))))
        jobs = [job for job in report(plan).with_upstream() if job.code is not None]
        traces = {job: plan.layout.log(job.name).with_suffix(".trace").read_text() for job in jobs}
    launcher, found = covered_lines(Path(launch.__file__)), defaultdict(set)
    for job, trace in traces.items():
        covered = covered_lines(CHECKOUT / f"workflow/scripts/{job.script}.py", *job.code)
        calls = [tuple(map(in_checkout, json.loads(line))) for line in trace.splitlines()]
        assert sum(function in covered for _, function in calls) > 5, job.name
        for caller, function in calls:
            if function in covered or (caller and caller[1] in message_lines(caller[0])):
                continue
            # Any other caller is itself left out, and so is reported or is behind a message.
            is_launcher = not caller or caller in launcher
            if caller in covered or (is_launcher and function not in launcher):
                found[job.name].add(function)
    return found


@cache
def covered_lines(*roots):
    return {
        (each.module.file, line)
        for each in reached(*roots)[0]
        for line in lines_of(each.nodes) - lines_of(m.nodes[0] for m in each.methods)
    }


def in_checkout(place):
    """Map a traced file and line from a copy of the checkout to the checkout."""
    inside = place and re.search(r".*/(src/ordrum/.*|workflow/scripts/.*)", place[0])[1]
    return inside and (CHECKOUT / inside, place[1])


def lines_of(nodes):
    parts = (part for node in nodes for part in (node, *getattr(node, "decorator_list", ())))
    return {n for p in parts if hasattr(p, "lineno") for n in range(p.lineno, p.end_lineno + 1)}


@cache
def message_lines(file):
    nodes = ast.walk(ast.parse(file.read_bytes()))
    return lines_of(node for node in nodes if isinstance(node, ast.Call) and is_message(node))


def digests(folder, *patterns):
    files = (file for pattern in patterns for file in folder.glob(pattern))
    return {file.relative_to(folder): hashlib.sha256(file.read_bytes()).digest() for file in files}
