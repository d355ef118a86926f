"""One training job: from a corpus and edge lists to vectors, and a record of how they were made."""

import hashlib
import json
import platform
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from importlib import metadata
from pathlib import Path
from typing import Any

import ordrum
from ordrum.cost import own_peak_bytes
from ordrum.files import write_json
from ordrum.training.checkpoint import Checkpoint
from ordrum.training.dispatch import input_digests, read_text, train_model
from ordrum.training.kept import keep, restore
from ordrum.training.outputs import exported, write_model
from ordrum.training.settings import Settings

_LIBRARIES = {
    "numba": ["numba"],
    "torch": ["numba", "torch"],
    "triton": ["numba", "torch", "triton"],
    "gensim": ["gensim"],
    "fasttext": ["fasttext-community"],
}
_OURS_ONLY = ("lambda0", "lambda1", "strengths", "backend", "batch_size")


@dataclass(frozen=True)
class Job:
    corpus: Path
    graphs: Sequence[Path]
    settings: Settings
    vectors: Path
    """The other outputs lie beside this one, with other suffixes."""
    work: Path
    """A folder of this run's own, which outlives a failure."""
    code: str
    """A digest of the engine's source."""

    @property
    def outputs(self) -> list[Path]:
        suffixes = [".vec", ".npz", ".json", *([".bin"] if self.settings.subwords else [])]
        return [self.vectors.with_suffix(suffix) for suffix in suffixes]


def run_training(job: Job, threads: int) -> None:
    """`threads` is what the scheduler granted, which can be fewer than the settings ask for."""
    started = time.perf_counter()
    inputs = input_digests(job.corpus, job.graphs)
    made_from = json.dumps([inputs, asdict(job.settings), job.code], sort_keys=True)
    key = hashlib.sha256(made_from.encode()).hexdigest()
    if restore(job.work / "kept", key, job.outputs):
        print("Inputs, settings and code are unchanged, so the trained model stands.")
        return

    text, checkpoint = read_text(job.corpus), Checkpoint(job.work / "checkpoint.npz", key)
    granted = replace(job.settings, threads=threads)
    trained = train_model(text, job.graphs, granted, job.work / "scratch", checkpoint)
    shown = exported(trained.model, text.counts, granted)
    write_model(job.vectors, text.words, trained.model, shown, threads)
    record = {
        "settings": _in_force(trained.settings),
        **({"gpu": trained.gpu} if trained.gpu else {}),
        "seed": granted.seed,
        "versions": _versions(trained.settings) | {"code": job.code},
        "inputs": inputs,
        "seconds": checkpoint.earlier_seconds + time.perf_counter() - started - trained.waited,
        "peak_memory_mb": own_peak_bytes() / 1e6,
        "epochs": [asdict(epoch) for epoch in trained.model.epochs],
    }
    write_json(job.vectors.with_suffix(".json"), record)
    keep(job.work / "kept", key, job.outputs)
    checkpoint.remove()


def _in_force(settings: Settings) -> dict[str, Any]:
    unused = () if settings.engine == "ordrum" else _OURS_ONLY
    return {key: value for key, value in asdict(settings).items() if key not in unused}


def _versions(settings: Settings) -> dict[str, str]:
    libraries = ("numpy", *_LIBRARIES[settings.backend or settings.engine])
    return {"python": platform.python_version(), "ordrum": ordrum.__version__} | {
        name: metadata.version(name) for name in libraries
    }
