"""Graphs leave out the pairs of test sets, and know nothing of the tasks that score them."""

import ast
import subprocess
import sys
from pathlib import Path

import ordrum

PROGRAM = """
import sys
from pathlib import Path

import ordrum
from ordrum.graphs.rated_pairs import RATED_PAIR_FILES, rated_pair_downloads
from ordrum.graphs.settings import GraphSettings
from ordrum.registry import TASKS

Path("own.dat").write_text("UTF-8\\ncat|1\\n-|puss|kitty|tom|mog\\n")
files = {"wordsim353.tsv": Path("built-in.tsv"), "toy.tsv": Path("toy.tsv")}
files["wordsim353.tsv"].write_text("cat\\tpuss\\t9\\n")
files["toy.tsv"].write_text("kitty\\tcat\\t9\\n")
files["Vulic-2020-2244.tsv"] = Path("Vulic-2020-2244.tsv")
files["Vulic-2020-2244.tsv"].write_text(
    "SIMLEX_IDS\\tENGLISH\\tENGLISH_IN_SOURCE\\tENGLISH_SCORE\\n1:1\\t\\tcat\\t6\\n1:2\\t\\tmog\\t6\\n"
)
graph = ordrum.Graph("g", GraphSettings(relation="synonym", mythes="own.dat"), files=files)
corpus = ordrum.Corpus.from_texts(["cat puss kitty tom mog"], "en", min_count=1, threads=1)

assert graph.within(corpus).b == ["kitty", "tom"]
assert not {"ordrum.vectors", "ordrum.evaluate"} & set(sys.modules)

listed = dict(RATED_PAIR_FILES)
assert listed == {n: t.downloads for n, t in TASKS.items() if t.has_rated_pairs and t.downloads}

@ordrum.register
class Toy(ordrum.Task):
    name, downloads, has_rated_pairs = "toy", {"en": ["toy.tsv"]}, True

assert graph.within(corpus).b == ["tom"]
assert "toy.tsv" not in rated_pair_downloads("sv")
"""


def test_built_in_pairs_are_left_out_with_no_task_loaded_and_a_plugins_once_it_is(tmp_path):
    subprocess.run([sys.executable, "-c", PROGRAM], cwd=tmp_path, check=True)


def test_no_import_reaches_upward_through_a_registry_or_for_a_type():
    above = ("ordrum.vectors", "ordrum.training", "ordrum.evaluate")
    for file in Path(ordrum.__file__).parent.glob("graphs/**/*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                assert not {"TASKS", "ENGINES"} & {each.name for each in node.names}, file
                assert not node.module.startswith(above), file
