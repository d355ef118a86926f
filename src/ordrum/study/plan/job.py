"""One job of a study: its script, its arguments and its outputs."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property, partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Concatenate, Literal, NamedTuple, ParamSpec

from pydantic import BaseModel

from ordrum.cache import digest_of
from ordrum.study.job import FROM_ENVIRONMENT
from ordrum.study.plan.code import Code

if TYPE_CHECKING:
    from ordrum.study.plan.plan import Plan

P = ParamSpec("P")


@dataclass(frozen=True)
class Input:
    """An argument that is a file to read. Any plain `Path` is only a place, and reruns nothing."""

    path: Path
    producer: "Job | None" = None
    """None for the user's own file."""


@dataclass(frozen=True)
class Address:
    """An argument that says where to download from. It can hold a secret, and reruns nothing."""

    text: str | None


class Cost(NamedTuple):
    """What a job holds in memory, and how long one thread would take."""

    mb: float
    seconds: float


@dataclass(eq=False)
class Job:
    script: str
    stage: str
    """Its row in the report's table of time and memory."""
    arguments: dict[str, Any]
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

    def made(self, output: str) -> Input:
        return Input(self.outputs[output], self)

    @cached_property
    def inputs(self) -> list[Input]:
        """Each once, in the order of the arguments."""
        found: list[Input] = []
        json.dumps(self.arguments, default=partial(_for_digest, found.append), sort_keys=True)
        return list({each.path: each for each in [*found, *self.also_reads]}.values())

    @cached_property
    def settings(self) -> str:
        """A digest of the arguments, without the places of files."""
        text = json.dumps(self.arguments, default=partial(_for_digest, id), sort_keys=True)
        return digest_of(self.script, text)

    @property
    def producers(self) -> list["Job"]:
        """The jobs that make its inputs."""
        return list(dict.fromkeys(each.producer for each in self.inputs if each.producer))

    def described(self, **more: Any) -> str:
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
    parts = ("seed" * (name == "seed") + f"{{{name}}}" for name in wildcards_of(build))
    return ".".join([build.__name__, *parts])


def _for_digest(note: Callable[[Input], object], value: Any) -> Any:
    if isinstance(value, Input):
        note(value)
        # The name of the user's file can choose its format.
        return "" if value.producer else value.path.name
    return "" if isinstance(value, Path | Address) else _plain(value)


def _for_job(value: Any) -> Any:
    if isinstance(value, Address):
        if not value.text:
            return None
        # Jobs that download run on this machine, and inherit its environment.
        variable = f"ORDRUM_ADDRESS_{_addresses.setdefault(value.text, len(_addresses))}"
        os.environ[variable] = value.text
        return {FROM_ENVIRONMENT: variable}
    if isinstance(value, Input | Path):
        return str(value.path if isinstance(value, Input) else value)
    return _plain(value)


_addresses: dict[str, int] = {}


def _plain(value: Any) -> Any:
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json")
    return {each.name: getattr(value, each.name) for each in fields(value)}
