"""Check every back end against the CPU kernel, time them and the CPU's threads, and write JSON.

    python benchmarks/gpu.py
    python benchmarks/gpu.py --device cpu --checks threads

It needs numpy, scipy, numba, tqdm, torch and triton, and ordrum need not be installed.
"""

import argparse
import json
import platform
import sys
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from importlib import metadata
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
import torch
from scipy.stats import spearmanr

sys.path.insert(0, str(Path(__file__).parents[1] / "src"))

from ordrum.corpus.text import PIECE, Text
from ordrum.errors import UserError
from ordrum.graphs.edges import Edges
from ordrum.system import usable_cores
from ordrum.training.device import claimed_device
from ordrum.training.native import loop
from ordrum.training.native.backend import Problem
from ordrum.training.native.gpu import backend as device_backend
from ordrum.training.native.parameters import initial_theta
from ordrum.training.native.slices import Passages, SliceRows, layout_of
from ordrum.training.schedule import PASSES, SHRINKING_PASS, Pass
from ordrum.training.settings import BackendName, Settings

TOPICS, DOCUMENT, TOKENS_PER_WORD = 100, 200, 100
PIECES_IN_A_STEP = 16
CHECKS = ["step", "quality", "speed", "threads"]
THREADS = (1, 2, 4, 8, 16)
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


class Run(NamedTuple):
    check: str
    model: str
    backend: str
    run: Callable[[], Result]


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


def preset_trainings(text: Text) -> dict[str, Settings]:
    """Name each training of the presets. One that has a prior gets a graph, by its name."""
    # The presets need pydantic, which a borrowed machine may lack.
    try:
        from ordrum.training.spec import PRESETS, Size
    except ImportError as error:
        print(f"The presets are left out: {error}.")
        return {}
    size, found = Size(len(text.ids), len(text.words)), {}
    for name in ("fast", "general", "best"):
        for number, training in enumerate(PRESETS[name].resolve({}, size).trainings(), 1):
            has_prior = name == "best" and training.lambda1
            found[f"{name} {number}{', graph' if has_prior else ''}"] = training
    # `best` starts with the first training of `general`.
    del found["best 1"]
    return found


def structure_found(vectors: np.ndarray) -> float:
    """Spearman's correlation between cosines and the planted nearness of topics."""
    random = np.random.default_rng(0)
    a = random.integers(TOPICS, len(vectors) - 2 * TOPICS, 20_000)
    steps = random.integers(1, 12, len(a))
    b = a + steps
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return float(spearmanr(np.sum(unit[a] * unit[b], axis=1), -steps)[0])


def trained(
    text: Text, model: str, settings: Settings, device: str, planted: bool, resident: bool = True
) -> Result:
    has_room = device_backend.room_for_text

    def room_for_text(problem: Problem, copies: int) -> bool:
        return resident and (has_room(problem, copies) or device == "cpu")

    with patch.object(device_backend, "room_for_text", room_for_text):
        result = loop.train(text, edges_of(text, model), settings, device=device)
    last = result.epochs[-1]
    seconds = float(np.median([epoch.seconds for epoch in result.epochs[1:]]))
    return {
        "loss": last.held_out_loss or last.loss,
        "structure": structure_found(result.word) if planted else None,
        "tokens": len(text.ids),
        "tokens_kept": last.tokens_kept,
        "tokens_per_second": (len(text.ids) - len(text.held_out_pieces()) * PIECE) / seconds,
    }


def beside(ours: Result, reference: Result) -> Result:
    passed = ours["loss"] <= reference["loss"] * (1 + LOSS_TOLERANCE)
    passed &= abs(ours["tokens_kept"] / reference["tokens_kept"] - 1) < 0.01
    if ours["structure"] is not None:
        passed &= ours["structure"] >= reference["structure"] - STRUCTURE_TOLERANCE
    speed_up = ours["tokens_per_second"] / reference["tokens_per_second"]
    return {"passed": bool(passed), "speed_up": speed_up}


@contextmanager
def waits_refused(device: str) -> Iterator[None]:
    with ExitStack() as stack:
        if device != "cpu":
            torch.cuda.set_sync_debug_mode("error")
            stack.callback(torch.cuda.set_sync_debug_mode, "default")
        yield


def one_chunk(text: Text, edges: Edges, settings: Settings, device: str) -> Result:
    """The loss must be that of torch on the CPU, and fall in a step that never waits."""
    problem = Problem(text, edges, settings, layout_of(text, settings))
    theta, pieces = initial_theta(problem.layout, 1) * 50, text.training_pieces()
    pieces = pieces[:: -(-len(pieces) // PIECES_IN_A_STEP)]
    on_cpu = replace(problem, settings=replace(settings, backend="torch"))
    with closing(loop._backend(on_cpu, {"theta": theta})) as backend:
        expected = backend.measure(pieces)
    ours: Any = loop._backend(replace(problem, device=device), {"theta": theta})
    with closing(ours):
        measured, chunk = ours.measure(pieces), ours._drawer.draw(pieces, 0)
        with waits_refused(device):
            ours._learn(chunk, len(pieces), 1.0, 1.0)
            ours._end_pass(Pass(SHRINKING_PASS, pieces, 0, PASSES))
        after = ours.measure(pieces).loss
    passed = np.allclose(measured, expected, rtol=1e-4) and after < measured.loss
    return {"passed": bool(passed), "loss": measured.loss, "after": after}


def runs(ids: np.ndarray, options: argparse.Namespace, device: str) -> Iterator[Run]:
    """The first run of a check and model is numba's, and is the measure of the others."""
    places = {"numba": "cpu"} | dict.fromkeys(options.backends, device)
    text, planted = text_of(ids), options.ids is None
    base = Settings(
        threads=options.threads,
        epochs=options.epochs,
        dim=options.dim,
        window=options.window,
        negatives=options.negatives,
        subsample=options.subsample,
    )
    halves = replace(text, documents=np.array([0, len(ids) // 2, len(ids)]))
    passages = Passages.of(halves, np.arange(2, dtype=np.int32))
    rows = SliceRows.of(passages, 2, ordered=True)
    for backend in options.backends:
        arguments = rows.text_of(passages), rows.ties(), replace(base, backend=backend), device
        yield Run("step", "cbow, slices", backend, partial(one_chunk, *arguments))
    for model, backend in product(options.models, places):
        settings, place = replace(base, backend=backend, **MODELS[model]), places[backend]
        if backend != "numba":
            step = partial(one_chunk, text, edges_of(text, model), settings, place)
            yield Run("step", model, backend, step)
        yield Run(
            "quality", model, backend, partial(trained, text, model, settings, place, planted)
        )

    def timed(text: Text, model: str, backend: BackendName, **keys: Any) -> partial[Result]:
        settings = replace(base, backend=backend, epochs=2, **MODELS[model], **keys)
        return partial(trained, text, model, settings, places[backend], planted)

    long = text_of(ids, max(1, options.timed_tokens // len(ids)))
    for model, backend in product(options.models[:2], places):
        yield Run("speed", model, backend, run := timed(long, model, backend))
        if backend != "numba" and model == options.models[0]:
            yield Run("speed", model, f"{backend}, streamed", partial(run, resident=False))
    # A shorter text, since one thread must get through it too.
    long = text_of(ids, max(1, options.timed_tokens // 5 // len(ids)))
    counts = sorted({min(count, options.threads) for count in (*THREADS, options.threads)})
    models = {model: replace(base, **MODELS[model]) for model in options.models[:3]}
    for (model, settings), count in product((models | preset_trainings(long)).items(), counts):
        settings = replace(settings, backend="numba", epochs=2, threads=count)
        run = partial(trained, long, model, settings, "cpu", planted)
        yield Run("threads", model, f"numba, {count}" if count > 1 else "numba", run)


def measure(ids: np.ndarray, options: argparse.Namespace, device: str) -> bool:
    started, references, results = time.monotonic(), {}, []
    machine = {
        "gpu": None if device == "cpu" else torch.cuda.get_device_name(device),
        "threads": options.threads,
        "python": platform.python_version(),
        **{name: metadata.version(name) for name in ("numba", "torch", *options.backends)},
    }
    for check, model, backend, run in runs(ids, options, device):
        if check not in options.checks:
            continue
        result: Result = {"check": check, "model": model, "backend": backend}
        try:
            if time.monotonic() - started > options.seconds:
                raise TimeoutError("No time was left for this run.")
            result |= run()
            if check != "step":
                if backend == "numba":
                    references[check, model] = result
                result |= beside(result, references[check, model])
        except Exception:  # One fault must not cost the other results of a borrowed machine.
            result |= {"passed": False, "error": traceback.format_exc()}
        print(result, flush=True)
        results.append(result)
        report = {"machine": machine, "seconds": time.monotonic() - started, "results": results}
        options.output.write_text(json.dumps(report, indent=1))
    return all(result["passed"] for result in results)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--output", type=Path, default=Path("gpu.json"))
    parser.add_argument("--ids", type=Path, help="an ids.npy to use instead of a planted corpus")
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    parser.add_argument("--checks", nargs="+", choices=CHECKS, default=CHECKS)
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    parser.add_argument("--backends", nargs="+", choices=["torch", "triton"])
    parser.add_argument("--tokens", type=int, default=5_000_000, help="of the planted corpus")
    parser.add_argument("--timed-tokens", type=int, default=100_000_000, help="by repeating it")
    parser.add_argument("--epochs", type=int, choices=range(2, 101), default=10, metavar="N")
    for key in ("dim", "window", "negatives", "subsample"):
        usual = getattr(Settings, key)
        parser.add_argument(f"--{key}", type=type(usual), default=usual)
    parser.add_argument("--threads", type=int, default=min(THREADS[-1], usable_cores()))
    parser.add_argument("--seconds", type=float, default=390, help="after which no run starts")
    options = parser.parse_args(arguments)
    options.backends = options.backends or ["torch", *["triton"] * (options.device == "cuda")]
    ids = np.load(options.ids) if options.ids else planted_ids(options.tokens)
    try:
        with claimed_device(options.device) as device:
            passed = measure(ids, options, device)
    except UserError as error:
        sys.exit(str(error))
    if not passed:
        sys.exit(f"Some checks failed: see {options.output}.")


if __name__ == "__main__":
    main()
