"""benchmarks/gpu.py at toy size, so that it works on the day that a GPU is at hand."""

import importlib.util
import json
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import torch

from ordrum.errors import UserError
from ordrum.training.native.gpu import draws

SCRIPT = Path(__file__).parents[4] / "benchmarks/gpu.py"
TINY = "--dim 8 --window 1 --negatives 1 --subsample 0 --epochs 2 --timed-tokens 1"


@pytest.fixture(scope="module")
def script():
    spec = importlib.util.spec_from_file_location("gpu_benchmark", SCRIPT)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture
def run(script, tmp_path):
    def results(options, *more):
        output = tmp_path / "gpu.json"
        with suppress(SystemExit):
            script.main(["--device", "cpu", "--output", str(output), *options.split(), *more])
        report = json.loads(output.read_text())["results"]
        return {(each["check"], each["model"], each["backend"]): each for each in report}

    return results


@pytest.mark.parametrize("backend", ["torch", "triton"])
def test_every_check_runs(run, script, backend, tmp_path, monkeypatch):
    """Eight tokens can't tell quality, but each back end must meet them all, and learn."""
    pytest.importorskip(backend)
    np.save(tmp_path / "ids.npy", [0, 101, 2, 203, 100, 4, 200, 5])
    ways, drawer = [], draws.ChunkDrawer.__init__
    monkeypatch.setattr(
        draws.ChunkDrawer,
        "__init__",
        lambda self, problem, resident: ways.append(resident) or drawer(self, problem, resident),
    )
    results = run(f"{TINY} --threads 3 --backends {backend} --ids", str(tmp_path / "ids.npy"))

    assert not [each["error"] for each in results.values() if "error" in each]
    for model in (*script.MODELS, "cbow, slices"):
        assert results["step", model, backend]["passed"]
    assert {each["tokens_kept"] for key, each in results.items() if key[0] != "step"} == {8}
    assert {model for check, model, _ in results if check == "quality"} == set(script.MODELS)
    assert ways[-3:] == [True, False, True]
    resident, streamed = (results["speed", "cbow", b] for b in (backend, f"{backend}, streamed"))
    assert streamed["loss"] == pytest.approx(resident["loss"])
    threads = [key[2] for key in results if key[:2] == ("threads", "cbow")]
    assert threads == ["numba", "numba, 2", "numba, 3"]
    presets = {"fast 1", "general 1", "general 2", "best 2, graph", "best 3, graph"}
    assert presets < {model for check, model, _ in results if check == "threads"}


def test_torch_finds_the_planted_topics_as_well_as_numba(run):
    results = run("--checks quality --tokens 100000 --dim 16 --threads 1")
    assert [each["passed"] for each in results.values()] == [True] * 8
    assert results["quality", "skipgram, subwords, graph", "torch"]["structure"] > 0.9


@pytest.mark.parametrize("fault", [{"loss": 2.07}, {"structure": 0.85}, {"tokens_kept": 102}])
def test_a_worse_run_fails(script, fault):
    good = {"loss": 2.0, "structure": 0.9, "tokens_kept": 100, "tokens_per_second": 1}
    assert script.beside(good | {"tokens_per_second": 3}, good) == {"passed": True, "speed_up": 3}
    assert not script.beside(good | fault, good)["passed"]


def test_a_run_that_is_left_out_or_a_missing_gpu_is_an_error(script, tmp_path, monkeypatch):
    def no_gpu(_):
        raise UserError("No GPU.")

    options = ["--tokens", "400", "--timed-tokens", "1", "--output", str(tmp_path / "gpu.json")]
    with pytest.raises(SystemExit, match="Some checks failed"):
        script.main([*options, "--device", "cpu", "--seconds", "-1"])
    results = json.loads((tmp_path / "gpu.json").read_text())["results"]
    assert all("No time was left" in each["error"] for each in results)
    monkeypatch.setattr(script, "claimed_device", no_gpu)
    with pytest.raises(SystemExit, match="No GPU"):
        script.main(options)


def test_a_gpu_refuses_waits_only_during_the_step(script, monkeypatch):
    modes = []
    monkeypatch.setattr(torch.cuda, "set_sync_debug_mode", modes.append)
    with suppress(RuntimeError), script.waits_refused("cuda:0"):
        raise RuntimeError
    assert modes == ["error", "default"]
