"""The benchmark command's cases and arithmetic. Nothing is timed here."""

from importlib import import_module
from pathlib import Path

import pytest

from ordrum.graphs.settings import built_in_graphs
from ordrum.registry import FORMATS, TASKS
from ordrum.training.spec import PRESETS


@pytest.fixture
def speed(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(Path(__file__).parents[1] / "benchmarks")
    monkeypatch.setenv("ORDRUM_DATA", str(tmp_path))
    return import_module("speed")


def test_each_format_preset_graph_and_task_has_a_case(speed):
    names = [case.name for case in speed.chosen_cases(["*"], speed.Inputs(is_large=False))]
    assert len(names) == len(set(names))
    formats = (name for name, kind in FORMATS.items() if "unsupported" not in kind.__module__)
    assert {f"read/{name}" for name in formats} <= set(names)
    assert {f"command/train-{name}" for name in PRESETS} <= set(names)
    timed_graphs = {name.rpartition("-")[0] for name in names}
    assert {f"graph/{name}" for name in built_in_graphs()} <= timed_graphs
    for name, task in TASKS.items():
        # One file and one reader serve Multi-SimLex's twelve languages.
        languages = {"en"} if name == "multisimlex" else task.downloads.keys() - {"any"}
        for language in languages:
            assert f"task/{name}-{language}" in names


def test_a_ratio_is_the_median_of_runs_that_followed_each_other(speed):
    case = speed.Case("a/b", None, {"peer": None}, ("peer", 3))
    runs = {
        side: [{"seconds": each, "mb": mb, "loss": mb / 10 + each} for each in seconds]
        for side, seconds, mb in (("ordrum", (1, 2, 6), 10), ("peer", (2, 10, 3), 30))
    }
    row = "| a/b | peer | **2.00** (0.50–5.00) | 3, missed | 2.00 / 3.00 |  | 10 / 30 |"
    assert speed.time_row(case, runs, "peer") == row
    figures = "| a/b | loss | 4.0000 | peer | 8.0000 | -4.0000 (-50.0%) |"
    assert figures in speed.figure_table([(case, runs)])
