"""A script's `main` gets the objects that the plan built."""

import runpy
from functools import cache

import pytest

from ordrum.cli.home import HOME
from ordrum.study.job import read_description, typed_arguments
from ordrum.study.plan.plan import Plan
from ordrum.study.plan.report import report
from ordrum.study.schema.load import load_study

SCRIPTS = HOME / "workflow/scripts"
STUDY = {
    "name": "s",
    "mirror": "https://me:secret@mirror.test/",
    "corpora": {
        "wiki": {"language": "sv", "wikipedia": "latest", "dump_mirror": "https://secret@d.test/"},
        "own": {"language": "sv", "files": [__file__], "where": {"year": {"min": 2000}}},
    },
    "graphs": {"pages": {"relation": "definition", "saol_scrape": True}},
    "models": {
        "grid": {"graphs": ["pages", "synonym"], "tune": {"grid": {"lambda1": [1, 2]}}},
        "search": {"start": "far", "tune": {"search": {"lambda0": [1, 2]}}},
        "encoded": {"preset": "best", "encoder": True},
        "fitted": {"retrofit": {"model": "far"}, "graphs": ["synonym"]},
    },
    "vectors": {"far": {"language": "sv", "file": "https://vectors.test/a.vec?key=secret"}},
    "contrasts": {"c": {"corpus": "own", "by": "year", "cuts": [2010], "slice_vectors": {}}},
    "evaluate": ["supersim", "qvec", "ner"],
    "tests": {"t": {"language": "sv", "pairs": __file__, "columns": [1, 2, 3]}},
    "ner": {"search": {}},
}


@pytest.fixture(scope="module")
def jobs():
    return list(report(Plan(load_study(STUDY))).with_upstream())


def test_every_script_gets_arguments_that_equal_those_of_the_plan(jobs):
    main_of = cache(lambda script: runpy.run_path(str(SCRIPTS / f"{script}.py"))["main"])
    assert {job.script for job in jobs} == {f.stem for f in SCRIPTS.glob("*.py")} - {"demo_inputs"}
    for job in jobs:
        sent = read_description(job.description())["arguments"]
        assert typed_arguments(main_of(job.script), sent) == job.arguments, job.name


def test_no_description_holds_a_secret(jobs):
    assert not [job.name for job in jobs if "secret" in job.description()]
