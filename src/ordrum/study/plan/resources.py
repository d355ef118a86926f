"""What a job asks of a scheduler. A local run heeds only the threads."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ordrum.files import DECOMPRESSORS
from ordrum.models.presets import Size
from ordrum.patterns import matches
from ordrum.registry import ENGINES
from ordrum.study.plan.job import Cost, Job
from ordrum.training.settings import Settings

if TYPE_CHECKING:
    from ordrum.corpus.settings import CorpusSettings

PYTHON_MB = 800
"""The interpreter with numpy, pandas and numba's compiler."""
TORCH_MB = 2000
MEMORY_MARGIN, TIME_MARGIN, MIN_MINUTES = 2, 3, 10
GPU_AS_THREADS = 16
"""How many CPU threads a GPU is taken to equal in training. An assumption: none was measured."""
MAX_GPU_MINUTES = 24 * 60
"""A usual limit of GPU partitions. It holds only for jobs that resume at their retry."""
_RESUMING = ("train", "search", "prepare")
"""The scripts that go on from a checkpoint, or from the last trial of a search."""
PACKING = 2.5
"""How many times larger a text is than its gzip."""
BYTES_A_TOKEN = 5.5
MAX_PARSED_MB = 4000
"""Larger inputs are arrays, or are read as a stream."""


class Resources(NamedTuple):
    mem_mb: int
    runtime: int
    """Minutes."""


def resources_for(job: Job, threads: int, attempt: int = 1) -> Resources:
    """The job's cost with a margin, and twice as much at each retry."""
    mb, seconds = job.cost() if job.cost else reading_cost(each.path for each in job.inputs)
    minutes = TIME_MARGIN * seconds / 60 / (1 if job.gpus else _speedup(threads))
    hundreds = math.ceil((PYTHON_MB + MEMORY_MARGIN * (mb + threads * job.worker_mb)) / 100)
    factor = 2 ** (attempt - 1)
    runtime = max(math.ceil(minutes), MIN_MINUTES) * factor
    if job.gpus and job.script in _RESUMING:
        runtime = min(runtime, MAX_GPU_MINUTES)
    return Resources(100 * hundreds * factor, runtime)


def _speedup(threads: int) -> float:
    return threads**0.75


def reading_cost(files: Iterable[Path]) -> Cost:
    """A file takes ten times its size as Python's objects, and a second a megabyte."""
    size = unpacked_mb(files)
    return Cost(max(min(10 * size, MAX_PARSED_MB), size), 30 + size)


def training_cost(settings: Settings, size: Size) -> Cost:
    """Of all a model's trainings, one after the other."""
    costs = [_one_training(training, size) for training in settings.trainings()]
    copies = 2 * len(settings.join) + 4 * bool(settings.mix or settings.mix_ngrams)
    mb = max(cost.mb for cost in costs) + 4 * copies * size.words * settings.dim / 1e6
    return Cost(mb, sum(cost.seconds for cost in costs))


def _one_training(settings: Settings, size: Size) -> Cost:
    """As if subsampling kept a third of the tokens, at 0.3 microseconds for the usual example."""
    in_torch = settings.backend_on(settings.device) != "numba"
    is_adam_on_cpu = settings.backend == "torch" and settings.device != "cuda"
    rows = 2 * size.words + (settings.buckets if settings.subwords else 0)
    values = rows * settings.dim * (3 if is_adam_on_cpu else 1.5)
    mb = (4 * values + 2 * size.tokens + 100 * size.words) / 1e6 + TORCH_MB * in_torch

    outputs = 1 + (12 if settings.loss == "hierarchical-softmax" else settings.negatives)
    if settings.architecture == "cbow":
        touched = 2 * settings.window + outputs
    else:
        touched = 2 * settings.window * outputs
    microseconds = (
        0.3 * touched / 16 * max(settings.dim, 50) / 100 * (5 if settings.subwords else 1)
    )
    slowdown = 10 if is_adam_on_cpu else ENGINES[settings.engine].slowdown
    speedup = _speedup(GPU_AS_THREADS) if settings.device == "cuda" else 1
    kept = size.tokens * (1 / 3 if 0 < settings.subsample <= 1e-5 else 1)
    return Cost(mb, 30 + settings.epochs * kept * microseconds * slowdown / speedup / 1e6)


def estimated_size(megabytes: float, settings: "CorpusSettings") -> Size:
    """By Heaps's law, with constants that suit Swedish, which has many words."""
    tokens = max(settings.sample * megabytes * 1e6 / BYTES_A_TOKEN, 1)
    tokens = min(tokens, settings.max_tokens or tokens)
    return Size(int(tokens), int(1 + min(tokens, 8 * tokens**0.68) / settings.min_count**0.9))


def unpacked_mb(paths: Iterable[Path]) -> float:
    """Of the files that exist, and of those in folders."""
    files = (file for path in paths if path.exists() for file in matches(path))
    packed = (*DECOMPRESSORS, ".zip", ".tgz", ".parquet", ".xlsx", ".docx")
    return (
        sum(f.stat().st_size * (PACKING if f.suffix.lower() in packed else 1) for f in files) / 1e6
    )
