"""Each kind of change, and the exact jobs that Snakemake then wants to run."""

import ast
import os
import re
import shutil
import time
from contextlib import contextmanager
from functools import reduce
from itertools import chain

import pytest
import yaml
from workflow_cases import SAOL, untracked_code

from ordrum.study.demo.files import SUPERSIM


def scored(model, seeds=(1, 2)):
    return {f"score.big.{model}.seed{seed}" for seed in seeds} | TABLES


def trained(model, seeds=(1, 2), rule="train"):
    return {f"{rule}.big.{model}.seed{seed}" for seed in seeds} | scored(model, seeds)


REPORT = {"report"}
"""The report runs after any new setting, since it shows them all."""
TABLES = {"scores", "report"}
REFIT = trained("refit", rule="retrofit")
PLAIN = trained("plain") | REFIT
CHOICE = {"choose.big.tuned"} | trained("tuned")
TUNED = {"trial0", "trial1"} | CHOICE
PEER = {"train.few.peer.seed1", "train.few.peer.seed2", "report"}
ELSEWISE = {"store_vectors.elsewise", "score.external.elsewise.seed0"} | TABLES
SCORES = scored("plain") | scored("tuned") | scored("refit") | {"score.external.elsewise.seed0"}
"""The scoring jobs. Every graph reruns them all, since it decides which items are untouched."""
OWN = {"graph.big.own"} | TUNED | REFIT | SCORES
COMPOUND = {"graph.big.compound"} | TUNED | SCORES
LEXICON = {"lexicon.saol"} | COMPOUND
BIG = {"corpus.big"} | PLAIN | OWN | COMPOUND
FEW = {"corpus.few"} | PEER
SEED3 = trained("plain", [3]) | trained("tuned", [3]) | trained("refit", [3], "retrofit")
DOWNLOADS = {f"download.{name}" for name in (SAOL, *SUPERSIM.values())}

SETTINGS = [
    ("corpora.big.min_count", 4, BIG),
    ("corpora.few.keep_case", True, FEW),
    ("corpora.few.min_count", 5, set()),
    ("graphs.own.strength", 2, OWN),
    ("graphs.unused", {"relation": "synonym"}, REPORT),
    ("models.plain.window", 2, PLAIN),
    ("models.plain.window", 5, set()),
    ("models.plain.preset", "thesis", set()),
    ("models.peer.dim", 4, PEER),
    ("models.refit.retrofit.pull", 2, REFIT),
    ("models.tuned.strengths", {"own": 2}, TUNED),
    ("models.tuned.tune.grid.lambda1", [1, 5, 30], {"trial0"} | CHOICE),
    ("models.tuned.tune.grid.lambda1", [30], CHOICE),
    ("models.tuned.tune.grid.lambda1", [30, 1], REPORT),
    ("models.tuned.graphs", ["compound", "own"], REPORT),
    ("models.new", {"graphs": ["own"], "corpora": ["big"]}, trained("new")),
    ("vectors.elsewise.skip_undecodable", True, ELSEWISE),
    ("tests.asked", {"language": "sv", "analogies": "edges.tsv"}, SCORES),
    ("baseline", "tuned", TABLES),
    ("seeds", [1, 2, 3], SEED3 | {"train.few.peer.seed3"}),
    ("seeds", [2, 1], REPORT),
    ("mirror", ".", REPORT),
    ("ner", {"epochs": 2}, REPORT),
    ("sources", {SAOL: "edges.tsv"}, LEXICON),
]
CONTENTS = [
    ("big.txt", BIG),
    ("få ord.txt", FEW),
    ("edges.tsv", OWN),
    ("rated.tsv", OWN | COMPOUND),
    ("other.vec", ELSEWISE),
    ("study.yaml", set()),
]
CODE = [
    ("corpus/build.py", BIG | FEW),
    ("graphs/edge_list.py:select_edges", OWN | COMPOUND),
    ("graphs/relations/compound.py", COMPOUND),
    ("graphs/lexicons/saol.py", LEXICON),
    ("training/native/cpu/update.py", PLAIN | TUNED),
    ("training/engines/fasttext.py", PEER),
    ("training/start.py", PLAIN | TUNED | PEER),
    ("vectors/retrofit.py", REFIT),
    ("study/tuning.py:write_choice", CHOICE),
    ("study/stored.py:store_vectors", ELSEWISE),
    ("study/tuning.py", TUNED),
    ("evaluate/tasks/word_pairs.py evaluate/bootstrap.py", SCORES),
    ("evaluate/scores.py", TABLES),
    ("study/report/page.py evaluate/ner/tagger.py training/checks.py", REPORT),
    ("study/report/templates/style.css", REPORT),
    ("../../workflow/scripts/score.py", SCORES),
    ("training/native/gpu/*.py training/engines/gensim.py io/downloads/download.py", set()),
    ("study/schema/*.py study/plan/*.py study/job.py study/terminal.py cli/*.py", set()),
    ("corpus/settings.py settings.py api/*.py", set()),
]

PEER_SCORES = {"score.few.peer.seed1", "score.few.peer.seed2"}
PLUGIN = """
from ordrum import Task, register

@register
class Length(Task):
    name, title, downloads = "length", "Vector length", {"any": []}
"""


@contextmanager
def edited(files, edit):
    originals = {file: (file.read_bytes(), file.stat().st_mtime_ns) for file in files}
    try:
        for file, (content, _) in originals.items():
            file.write_bytes(edit(content))
        yield
    finally:
        for file, (content, date) in originals.items():
            file.write_bytes(content)
            # So that the warm server's modules count as current again.
            os.utime(file, ns=(date, date))


def with_other_functions(content, only=""):
    """Give each function, or `only` one, a further statement. A data file gets a further line."""
    if b"def " not in content:
        return content + b"\n"
    module = ast.parse(content)
    for node in ast.walk(module):
        if isinstance(node, ast.FunctionDef) and only in ("", node.name):
            node.body.append(ast.Pass())
    return ast.unparse(module).encode()


def test_the_first_run_does_everything_and_the_second_nothing(unbroken):
    assert unbroken.jobs == BIG | LEXICON | FEW | ELSEWISE | DOWNLOADS
    assert "Nothing to be done" in unbroken.run() and not unbroken.ran
    assert not unbroken.strays()


@pytest.mark.parametrize(("key", "value", "jobs"), SETTINGS, ids=[row[0] for row in SETTINGS])
def test_a_setting(built, key, value, jobs):
    *above, last = key.split(".")
    with built.editing() as study:
        reduce(dict.get, above, study)[last] = value
    assert built.due() == jobs


@pytest.mark.parametrize(("name", "jobs"), CONTENTS, ids=[row[0] for row in CONTENTS])
def test_an_inputs_content_even_with_the_same_size_and_date(built, name, jobs):
    file = built.folder / name
    before = file.stat()
    file.write_bytes(file.read_bytes()[:-1] + b" ")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert built.due() == jobs


@pytest.mark.parametrize(("patterns", "jobs"), CODE, ids=[row[0] for row in CODE])
def test_code(unbroken, tmp_path, patterns, jobs):
    patterns, _, function = patterns.partition(":")
    found = [list((unbroken.home / "src/ordrum").glob(pattern)) for pattern in patterns.split()]
    assert all(found)
    with edited(chain(*found), lambda code: with_other_functions(code, function)):
        # Another cache, so that later tests still find the digests of the usual code.
        assert unbroken.due(XDG_CACHE_HOME=str(tmp_path)) == jobs


def test_comments_docstrings_and_empty_lines_rerun_nothing(unbroken, tmp_path):
    def reworded(content):
        content = re.sub(rb'(?m)^( *""")(?=[A-Z])', rb"\1Reworded. ", content)
        return b"# A comment.\n\n" + re.sub(rb"(?m)^(def .*:)$", rb"\1  # It's new.\n", content)

    files = [*unbroken.home.glob("src/ordrum/**/*.py"), *unbroken.home.glob("workflow/*/*.py")]
    with edited(files, reworded):
        assert unbroken.due(XDG_CACHE_HOME=str(tmp_path)) == set()


def test_a_digest_covers_the_code_that_each_job_really_ran(unbroken):
    assert untracked_code(unbroken.folder) == {}


def test_a_new_task_trains_nothing(built):
    (built.folder / "length.py").write_text(PLUGIN)
    with built.editing() as study:
        study.update(plugins=["length.py"], evaluate=["length"])
    assert built.due() == SCORES | PEER_SCORES


def test_touching_inputs_and_results_of_any_size(built):
    assert (built.folder / "big.txt").stat().st_size > 1 << 20
    later = time.time() + 60
    for file in [*built.folder.glob("*.*"), *built.results.glob("[cg]*/big/*")]:
        os.utime(file, (later, later))
    assert built.due() == set()


def test_reinstalling_elsewhere_with_new_dates_and_an_editors_leftovers(built, tmp_path):
    skipped = shutil.ignore_patterns("__pycache__")
    home = shutil.copytree(
        built.home, tmp_path / "ny plats", copy_function=shutil.copy, ignore=skipped
    )
    for name in ("corpus/build.py~", "training/train.py.orig", "graphs/.graph.py.swp"):
        (home / "src/ordrum" / name).write_text("old")
    paths = built.variables["PYTHONPATH"].replace(str(built.home), str(home))
    built.variables = built.variables | {"PYTHONPATH": paths}
    assert built.due() == set()


def backwards(value, keep=()):
    if not isinstance(value, dict):
        return value
    return {
        key: {name: backwards(part) for name, part in inner.items()}
        if key in keep
        else backwards(inner)
        for key, inner in reversed(value.items())
    }


@pytest.mark.parametrize(
    ("keep", "jobs"), [(["corpora", "models"], set()), ([], TABLES)], ids=["keys", "models"]
)
def test_reordering_reaches_only_the_order_of_rows(built, keep, jobs):
    file = built.folder / "study.yaml"
    study = backwards(yaml.safe_load(file.read_text("utf-8")), keep)
    file.write_text(yaml.safe_dump(study, sort_keys=False), "utf-8")
    assert built.due() == jobs
