import ast
from pathlib import Path

import pytest

import ordrum
from ordrum.study.plan.code import code_files
from ordrum.training.engines import BACKEND_CLASSES, ENGINE_MODULES

PACKAGE = Path(ordrum.__file__).parent
SCRIPTS = Path(__file__).parents[2] / "workflow/scripts"
BY_NAME = [*ENGINE_MODULES.values(), *(module for module, _ in BACKEND_CLASSES.values())]
UNTRACKED = {"cost.py", "errors.py", "job.py", "corpus/settings.py", "settings/fields.py"}
LATER = ("report/", "evaluate/", "ner/", "testsets/", "plan/", "cli/")


def covered(script, *modules):
    files = code_files(SCRIPTS / script, *modules) - {SCRIPTS / script}
    return {file.relative_to(PACKAGE).as_posix() for file in files}


def imported(file):
    """By Python's own parser, wherever in the file and however an import is written."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{file} has a relative import"
            yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))


def test_a_digest_covers_every_import_of_what_it_covers():
    needs = {}
    for script in SCRIPTS.glob("*.py"):
        has = covered(script.name, *BY_NAME * (script.name == "train.py"))
        for file in [script, *(PACKAGE / name for name in has if name.endswith(".py"))]:
            if file not in needs:
                ours = (name for name in imported(file) if name.startswith("ordrum."))
                names = (name.removeprefix("ordrum.").replace(".", "/") + ".py" for name in ours)
                needs[file] = {name for name in names if (PACKAGE / name).is_file()}
            assert needs[file] <= has | UNTRACKED, (script, file)


def test_no_code_hides_where_a_digest_does_not_look():
    for file in PACKAGE.glob("*/**/__init__.py"):
        assert len(ast.parse(file.read_bytes()).body) == 1, f"{file} has more than a docstring"
    loading = {file for file in PACKAGE.rglob("*.py") if b"import_module(" in file.read_bytes()}
    assert loading == {PACKAGE / "train/dispatch.py", PACKAGE / "train/engine.py"}


@pytest.mark.parametrize(
    "script", ["corpus.py", "train.py", "trial.py", "search.py", "retrofit.py"]
)
def test_costly_jobs_depend_on_no_later_stage_and_no_check_of_the_study(script):
    names = covered(script, *BY_NAME * (script != "corpus.py"))
    assert not [name for name in names if name.startswith((*LATER, "study/", "graphs/"))]


def test_data_files_count_for_those_that_read_them():
    templates = {f"report/templates/{f.name}" for f in PACKAGE.glob("report/templates/[!.]*.*")}
    assert templates | {"sources/sources.tsv"} <= covered("report.py")
    assert "sources/sources.tsv" not in covered("saol_scrape.py") | covered("store_vectors.py")
