"""Check every back end against the CPU kernel, time them, and write JSON.

    python benchmarks/gpu.py

It needs numpy, scipy, numba, tqdm, torch and triton, and ordrum need not be installed.
"""

import argparse
import json
import os
import platform
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import closing, redirect_stdout
from dataclasses import replace
from functools import partial
from importlib import metadata
from io import StringIO
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import torch
from scipy.stats import spearmanr

sys.path.insert(0, str(Path(__file__).parents[1] / "src"))

from ordrum.device import claimed_device
from ordrum.errors import UserError
from ordrum.training import loop
from ordrum.training.backend import Problem
from ordrum.training.edges import Edges
from ordrum.training.gpu import backend as device_backend
from ordrum.training.parameters import ThetaLayout, initial_theta
from ordrum.training.schedule import Pass
from ordrum.training.settings import Settings
from ordrum.training.text import PIECE, Text

TOPICS, DOCUMENT, TOKENS_PER_WORD = 100, 200, 100
LAST_START = 390
"""Seconds. No run starts later, so that all ends within 8 minutes."""
LOSS_TOLERANCE, STRUCTURE_TOLERANCE = 0.03, 0.04
MODELS: dict[str, dict[str, Any]] = {
    "cbow": {},
    "skipgram": {"architecture": "skipgram"},
    "cbow, subwords, graph": {"subwords": (3, 6), "buckets": 200_000},
    "skipgram, subwords, graph": {
        "architecture": "skipgram",
        "subwords": (3, 6),
        "buckets": 200_000,
    },
}
Result = dict[str, Any]


def planted_ids(tokens: int) -> np.ndarray:
    """Topics lie on a circle. Word w has topic w % TOPICS, and a document stays near one."""
    random = np.random.default_rng(0)
    centres = np.repeat(random.integers(TOPICS, size=-(-tokens // DOCUMENT)), DOCUMENT)[:tokens]
    topics = (centres + np.rint(random.normal(0, 3, tokens)).astype(int)) % TOPICS
    ranks = max(10, tokens // TOKENS_PER_WORD // TOPICS)
    ids = ((ranks + 1) ** random.random(tokens) - 1).astype(int) * TOPICS + topics
    function_words = (TOPICS ** random.random(tokens) - 1).astype(int)
    return np.where(random.random(tokens) < 0.4, function_words, ids)


def text_of(ids: np.ndarray, repeats: int = 1) -> Text:
    counts = np.maximum(np.bincount(ids), 1) * repeats
    letters = np.random.default_rng(0).choice(list("abdefghiklmnoprstuvåäö"), (len(counts), 7))
    ids = np.tile(ids.astype(np.int32), repeats)
    documents = np.append(np.arange(0, len(ids), DOCUMENT), len(ids))
    return Text(["".join(word) for word in letters], counts, ids, documents)


def edges_of(text: Text, model: str) -> Edges:
    words = np.arange(TOPICS, len(text.words) - TOPICS, 2) if "graph" in model else np.arange(0)
    return Edges(words, words + TOPICS, np.ones(len(words)))


def structure_found(vectors: np.ndarray) -> float:
    """Spearman's correlation between cosines and the planted nearness of topics."""
    random = np.random.default_rng(0)
    a = random.integers(TOPICS, len(vectors) - 2 * TOPICS, 20_000)
    steps = random.integers(1, 12, len(a))
    b = a + steps
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return float(spearmanr(np.sum(unit[a] * unit[b], axis=1), -steps)[0])


def trained(text: Text, model: str, settings: Settings, device: str, planted: bool) -> Result:
    with redirect_stdout(StringIO()):
        result = loop.train(text, edges_of(text, model), settings, device=device)
    last = result.epochs[-1]
    seconds = float(np.median([epoch.seconds for epoch in result.epochs[1:]]))
    return {
        "loss": last.held_out_loss or last.loss,
        "structure": structure_found(result.word) if planted else None,
        "tokens": len(text.ids),
        "tokens_kept": last.tokens_kept,
        "tokens_per_second": len(text.training_pieces()) * PIECE / seconds,
    }


def streamed(*arguments: Any) -> Result:
    with patch.object(device_backend, "room_for_text", lambda *_: False):
        return trained(*arguments)


def beside(ours: Result, numbas: Result) -> Result:
    passed = ours["loss"] <= numbas["loss"] * (1 + LOSS_TOLERANCE)
    passed &= abs(ours["tokens_kept"] / numbas["tokens_kept"] - 1) < 0.01
    if ours["structure"] is not None:
        passed &= ours["structure"] >= numbas["structure"] - STRUCTURE_TOLERANCE
    speed = ours["tokens_per_second"] / numbas["tokens_per_second"]
    return {"passed": bool(passed), "times_numba": speed}


def one_chunk(text: Text, model: str, settings: Settings, device: str) -> Result:
    """Any wait for the GPU in a step raises, and the loss must be that of torch on the CPU."""
    problem = Problem(text, edges_of(text, model), settings, ThetaLayout.of(text.words, settings))
    theta, pieces = initial_theta(problem.layout, 1) * 50, text.training_pieces()[:16]
    on_cpu = replace(problem, settings=replace(settings, backend="torch"))
    with closing(loop._backend(on_cpu, {"theta": theta})) as backend:
        expected = backend.measure(pieces)
    ours: Any = loop._backend(replace(problem, device=device), {"theta": theta})
    with closing(ours):
        measured, chunk = ours.measure(pieces), ours._drawer.draw(pieces, 0)
        torch.cuda.set_sync_debug_mode("error")
        try:
            ours._learn(chunk, len(pieces), 1.0, 1.0)
            ours._end_pass(Pass(3, pieces, 0, 8))
        finally:
            torch.cuda.set_sync_debug_mode("default")
    return {"passed": bool(np.allclose(measured, expected, rtol=1e-4)), "loss": measured.loss}


def runs(ids: np.ndarray, options: argparse.Namespace, device: str) -> Iterator[tuple]:
    """The check, model, back end and run. numba comes first, as the measure of the others."""
    places = {"numba": "cpu", "torch": device} | ({} if device == "cpu" else {"triton": device})
    text, planted = text_of(ids), options.ids is None
    base = Settings(threads=options.threads, epochs=options.epochs, dim=options.dim)
    for model, keys in MODELS.items():
        for backend, place in places.items():
            settings = replace(base, backend=backend, **keys)
            if place != "cpu":
                yield "step", model, backend, partial(one_chunk, text, model, settings, place)
            run = partial(trained, text, model, settings, place, planted)
            yield "quality", model, backend, run
    long = text_of(ids, max(1, options.timed_tokens // len(ids)))
    for model in ("cbow", "skipgram"):
        for backend, place in places.items():
            settings = replace(base, backend=backend, epochs=2, **MODELS[model])
            arguments = long, model, settings, place, planted
            yield "speed", model, backend, partial(trained, *arguments)
            if place != "cpu" and model == "cbow":
                yield "speed", model, f"{backend}, streamed", partial(streamed, *arguments)


def measure(ids: np.ndarray, options: argparse.Namespace, device: str) -> bool:
    started, numbas, results = time.monotonic(), {}, []
    machine = {
        "gpu": None if device == "cpu" else torch.cuda.get_device_name(device),
        "threads": options.threads,
        "python": platform.python_version(),
        **{name: metadata.version(name) for name in ("numba", "torch", "triton")},
    }
    for check, model, backend, run in runs(ids, options, device):
        result: Result = {"check": check, "model": model, "backend": backend}
        try:
            if time.monotonic() - started > LAST_START:
                raise TimeoutError("No time was left for this run.")
            result |= run()
            if check != "step":
                if backend == "numba":
                    numbas[check, model] = result
                result |= beside(result, numbas[check, model])
        except Exception:  # One fault must not cost the other results of a borrowed machine.
            result |= {"passed": False, "error": traceback.format_exc()}
        print(result, flush=True)
        results.append(result)
        report = {"machine": machine, "seconds": time.monotonic() - started, "results": results}
        options.output.write_text(json.dumps(report, indent=1))
    return all(result["passed"] for result in results)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=Path("gpu.json"))
    parser.add_argument("--ids", type=Path, help="an ids.npy to use instead of a planted corpus")
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    parser.add_argument("--tokens", type=int, default=5_000_000, help="of the planted corpus")
    parser.add_argument("--timed-tokens", type=int, default=100_000_000, help="by repeating it")
    parser.add_argument("--epochs", type=int, choices=range(2, 101), default=10, metavar="N")
    parser.add_argument("--dim", type=int, default=Settings.dim)
    parser.add_argument("--threads", type=int, default=min(16, len(os.sched_getaffinity(0))))
    options = parser.parse_args()
    ids = np.load(options.ids) if options.ids else planted_ids(options.tokens)
    try:
        with claimed_device(options.device) as device:
            passed = measure(ids, options, device)
    except UserError as error:
        sys.exit(str(error))
    sys.exit(0 if passed else f"Some checks failed: see {options.output}.")


if __name__ == "__main__":
    main()
