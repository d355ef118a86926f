"""One job of a study: its script, arguments and outputs, and what it asks of a scheduler."""

import json
import math
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property, partial, wraps
from pathlib import Path, PosixPath
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, Concatenate, Literal, NamedTuple, ParamSpec, Self

from pydantic import BaseModel

from ordrum.evaluate.task import Task
from ordrum.io.cache import digest_of
from ordrum.io.files import DECOMPRESSORS
from ordrum.io.patterns import matches
from ordrum.registry import ENGINES
from ordrum.study.arguments import task_to_json
from ordrum.study.job import FROM_ENVIRONMENT, Address, JobContext
from ordrum.study.plan.code import Code
from ordrum.training.settings import Settings
from ordrum.training.spec import ModelSpec, Size

if TYPE_CHECKING:
    import scripts as scripts

    from ordrum.corpus.settings import CorpusSettings
    from ordrum.study.plan.plan import Plan
else:

    class _ScriptNames:
        """Stands in for workflow/scripts, whose imports are too slow for a dry run."""

        def __getattr__(self, name: str) -> SimpleNamespace:
            return SimpleNamespace(main=name)

    scripts = _ScriptNames()

P = ParamSpec("P")


class Call(NamedTuple):
    """A script's name, and the arguments for its `main`."""

    script: str
    arguments: dict[str, Any]


def call(
    main: Callable[Concatenate[JobContext, P], None], /, *unnamed: P.args, **arguments: P.kwargs
) -> Call:
    """Plan a call of a script, as in `call(scripts.choose.main, trials=files)`.

    The type checker compares the arguments with the script's parameters. They reach the job as
    JSON, and the parameters' annotations turn that into the same objects again.
    """
    assert not unnamed
    return Call(str(main), arguments)


class Input(PosixPath):
    """The path of a file that a job reads. A plain `Path` is only a place, and reruns nothing."""

    producer: "Job | None"
    """The job that makes the file, or None for the user's own."""

    @classmethod
    def at(cls, path: Path, producer: "Job | None" = None) -> Self:
        file = cls(path)
        file.producer = producer
        return file


class Cost(NamedTuple):
    """What a job holds in memory, and how long one thread would take."""

    mb: float
    seconds: float


@dataclass(eq=False)
class Job:
    call: Call
    stage: str
    """Its row in the report's table of time and memory."""
    outputs: dict[str, Path]
    code: Sequence[Code] | None = ()
    """What its script loads by name. None if no edit to the code should rerun it."""
    also_reads: Sequence[Input] = ()
    obsolete: Sequence[Path] = ()
    """What it may not write this time, and so removes first."""
    threads: int = 1
    worker_mb: int = 0
    """Beyond its cost, for each thread that is a process."""
    gpus: int = 0
    cost: Callable[[], Cost] | None = None
    """Left out, it follows the size of the inputs."""
    stamp: Literal["needed", "optional", "none"] = "needed"
    """Without a stamp, outputs count as out of date only where one is needed."""
    needs_network: bool = False
    name: str = field(init=False)

    @property
    def script(self) -> str:
        return self.call.script

    @property
    def arguments(self) -> dict[str, Any]:
        return self.call.arguments

    def made(self, output: str) -> Input:
        return Input.at(self.outputs[output], self)

    @cached_property
    def inputs(self) -> list[Input]:
        """Each once, in the order of the arguments."""
        found: list[Input] = []
        json.dumps(self.arguments, default=partial(_for_digest, found.append), sort_keys=True)
        return list(dict.fromkeys([*found, *self.also_reads]))

    @cached_property
    def settings(self) -> str:
        """A digest of the arguments, without the places of files."""
        text = json.dumps(self.arguments, default=partial(_for_digest, id), sort_keys=True)
        return digest_of(self.script, text)

    @property
    def producers(self) -> list["Job"]:
        """The jobs that make its inputs."""
        return list(dict.fromkeys(each.producer for each in self.inputs if each.producer))

    def description(self, **more: Any) -> str:
        """As `ordrum.study.job.run` reads it."""
        keys = "script", "arguments", "inputs", "outputs", "obsolete"
        return json.dumps({key: getattr(self, key) for key in keys} | more, default=_for_job)

    def with_upstream(self) -> Iterator["Job"]:
        """This job and all that it depends on, each once."""
        seen, pending = {self}, [self]
        while pending:
            yield (job := pending.pop(0))
            new = [producer for producer in job.producers if producer not in seen]
            seen.update(new)
            pending += new


def planned(
    build: Callable[Concatenate["Plan", P], Job],
) -> Callable[Concatenate["Plan", P], Job]:
    """Makes a function of a plan and a rule's wildcards build each job once, and name it."""

    @wraps(build)
    def job(plan: "Plan", /, *wildcards: P.args, **_: P.kwargs) -> Job:
        key = build.__name__, *map(str, wildcards)
        if key not in plan.jobs:
            plan.jobs[key] = build(plan, *wildcards, **_)
            plan.jobs[key].name = name_pattern(build).format(
                **dict(zip(wildcards_of(build), wildcards, strict=True))
            )
        return plan.jobs[key]

    return job


def wildcards_of(build: Callable[..., Job]) -> list[str]:
    return [name for name in build.__annotations__ if name not in ("plan", "return")]


def name_pattern(build: Callable[..., Job]) -> str:
    """Such as `train.{corpus}.{model}.seed{seed}`."""
    parts = ("seed{seed}" if name == "seed" else f"{{{name}}}" for name in wildcards_of(build))
    return ".".join([build.__name__, *parts])


def _for_digest(note: Callable[[Input], object], value: Any) -> Any:
    if isinstance(value, Input):
        note(value)
        # The name of the user's file can choose its format.
        return "" if value.producer else value.name
    return "" if isinstance(value, Path | Address) else _plain(value)


def _for_job(value: Any) -> Any:
    if isinstance(value, Address):
        if not value.text:
            return {"text": None}
        # Jobs that download run on this machine, and inherit its environment.
        variable = f"ORDRUM_ADDRESS_{_addresses.setdefault(value.text, len(_addresses))}"
        os.environ[variable] = value.text
        return {"text": {FROM_ENVIRONMENT: variable}}
    return str(value) if isinstance(value, Path) else _plain(value)


_addresses: dict[str, int] = {}


def _plain(value: Any) -> Any:
    if isinstance(value, ModelSpec):
        return value.given()
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json")
    if isinstance(value, Task):
        return task_to_json(value)
    return {each.name: getattr(value, each.name) for each in fields(value)}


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
    mb, seconds = job.cost() if job.cost else reading_cost(job.inputs)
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
