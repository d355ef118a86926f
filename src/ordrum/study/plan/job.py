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

PYTHON_MB = 800
"""The memory that the interpreter takes with numpy, pandas and numba's compiler."""
TORCH_MB = 2000
MEMORY_MARGIN, TIME_MARGIN, MIN_MINUTES = 2, 3, 10
GPU_AS_THREADS = 16
"""How many CPU threads a GPU is taken to equal in training. An assumption: none was measured."""
MAX_GPU_MINUTES = 24 * 60
"""The longest time that a resumable GPU job asks for: a usual limit of GPU partitions."""
_RESUMING = ("train", "search", "prepare")
"""The scripts that go on from a checkpoint, or from the last trial of a search."""
COMPRESSION_RATIO = 2.5
"""How many times larger a text is than its gzip."""
BYTES_PER_TOKEN = 5.5
MAX_PARSED_MB = 4000
"""The most memory to assume for parsed inputs. Larger ones are arrays, or are streamed."""
_addresses: dict[str, int] = {}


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
    """The job that makes this file, or None if it is the user's own."""

    @classmethod
    def at(cls, path: Path, producer: "Job | None" = None) -> Self:
        file = cls(path)
        file.producer = producer
        return file


class Cost(NamedTuple):
    """A job's estimated memory, and the time that one thread would take."""

    mb: float
    seconds: float


@dataclass(eq=False)
class Job:
    """One planned run of a script, with its inputs, outputs and resources."""

    call: Call
    stage: str
    """The job's row in the report's table of time and memory."""
    outputs: dict[str, Path]
    code: Sequence[Code] | None = ()
    """The code that the script loads by name, or None if no edit to code should rerun the job."""
    also_reads: Sequence[Input] = ()
    obsolete: Sequence[Path] = ()
    """Files that an earlier run may have left, and that the job removes first."""
    threads: int = 1
    worker_mb: int = 0
    """The further megabytes of memory for each thread that is a process."""
    gpus: int = 0
    cost: Callable[[], Cost] | None = None
    """Estimates the job's memory and time. By default they follow the size of its inputs."""
    stamp: Literal["needed", "optional", "none"] = "needed"
    """Whether the job writes a stamp, and whether outputs without one count as out of date."""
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
        """The files that the job reads, each once, in the order of its arguments."""
        found: list[Input] = []
        json.dumps(self.arguments, default=partial(_for_digest, found.append), sort_keys=True)
        return list(dict.fromkeys([*found, *self.also_reads]))

    @cached_property
    def settings(self) -> str:
        """A digest of the job's arguments, without the places of files."""
        text = json.dumps(self.arguments, default=partial(_for_digest, id), sort_keys=True)
        return digest_of(self.script, text)

    @property
    def producers(self) -> list["Job"]:
        """The jobs that make this job's inputs."""
        return list(dict.fromkeys(each.producer for each in self.inputs if each.producer))

    def description(self, **more: Any) -> str:
        """Write the job as the JSON that `ordrum.study.job.run` reads."""
        keys = "script", "arguments", "inputs", "outputs", "obsolete"
        return json.dumps({key: getattr(self, key) for key in keys} | more, default=_for_job)

    def with_upstream(self) -> Iterator["Job"]:
        """Yield this job and all that it depends on, each once."""
        seen, pending = {self}, [self]
        while pending:
            yield (job := pending.pop(0))
            new = [producer for producer in job.producers if producer not in seen]
            seen.update(new)
            pending += new


def planned(
    build: Callable[Concatenate["Plan", P], Job],
) -> Callable[Concatenate["Plan", P], Job]:
    """Decorate a function of a plan and a rule's wildcards, to build each job once and name it."""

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
    """Make the pattern of a rule's job names, such as `train.{corpus}.{model}.seed{seed}`."""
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


def _plain(value: Any) -> Any:
    if isinstance(value, ModelSpec):
        return value.given()
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json")
    if isinstance(value, Task):
        return task_to_json(value)
    return {each.name: getattr(value, each.name) for each in fields(value)}


class Resources(NamedTuple):
    mem_mb: int
    runtime: int
    """The time limit in minutes."""


def resources_for(job: Job, threads: int, attempt: int = 1) -> Resources:
    """Ask for a job's estimated cost with a margin, and twice as much at each retry."""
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
    """Estimate the cost of parsing files: ten times their size, and a second a megabyte."""
    size = unpacked_mb(files)
    return Cost(max(min(10 * size, MAX_PARSED_MB), size), 30 + size)


def training_cost(settings: Settings, size: Size) -> Cost:
    """Estimate the cost of all a model's trainings, one after the other."""
    costs = [_one_training(training, size) for training in settings.trainings()]
    copies = 2 * len(settings.join) + (4 if settings.mix or settings.mix_ngrams else 0)
    copies += 3 if settings.encoder else 0
    mb = max(cost.mb for cost in costs) + 4 * copies * size.words * settings.dim / 1e6
    return Cost(mb, sum(cost.seconds for cost in costs))


def _one_training(settings: Settings, size: Size) -> Cost:
    """Estimate one training, at 0.3 microseconds for each usual example that subsampling keeps."""
    in_torch = settings.backend_on(settings.device) != "numba"
    is_adam_on_cpu = settings.backend == "torch" and settings.device != "cuda"
    ngram_rows, ngram_cost = (size.words // 2, 1.5) if settings.subwords else (0, 1)
    if settings.ngram_lengths:
        ngram_rows, ngram_cost = settings.buckets, 5
    rows = 2 * size.words + ngram_rows
    values = rows * settings.dim * (3 if is_adam_on_cpu else 1.5)
    mb = (4 * values + 2 * size.tokens + 100 * size.words) / 1e6 + (TORCH_MB if in_torch else 0)

    outputs = 1 + (12 if settings.has_tree else settings.negatives)
    if settings.architecture == "cbow":
        touched = 2 * settings.window + outputs
    else:
        touched = 2 * settings.window * outputs
    microseconds = 0.3 * touched / 16 * max(settings.dim, 50) / 100 * ngram_cost
    slowdown = 10 if is_adam_on_cpu else ENGINES[settings.engine].slowdown
    speedup = _speedup(GPU_AS_THREADS) if settings.device == "cuda" else 1
    kept = size.tokens * (1 / 3 if 0 < settings.subsample <= 1e-5 else 1)
    return Cost(mb, 30 + settings.epochs * kept * microseconds * slowdown / speedup / 1e6)


def estimated_size(megabytes: float, settings: "CorpusSettings") -> Size:
    """Estimate a text's tokens and words by Heaps's law, with constants that suit Swedish."""
    tokens = max(settings.sample * megabytes * 1e6 / BYTES_PER_TOKEN, 1)
    tokens = min(tokens, settings.max_tokens or tokens)
    return Size(int(tokens), int(1 + min(tokens, 8 * tokens**0.68) / settings.min_count**0.9))


def unpacked_mb(paths: Iterable[Path]) -> float:
    """Estimate the unpacked megabytes of the files that exist, including those in folders."""
    files = (file for path in paths if path.exists() for file in matches(path))
    packed = (*DECOMPRESSORS, ".zip", ".tgz", ".parquet", ".xlsx", ".docx")
    return (
        sum(
            f.stat().st_size * (COMPRESSION_RATIO if f.suffix.lower() in packed else 1)
            for f in files
        )
        / 1e6
    )
