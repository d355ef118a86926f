"""Running one job: its script, its log, and its stamp with digests of all that it was made from."""

import hashlib
import inspect
import json
import logging
import os
import runpy
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from pydantic import TypeAdapter

from ordrum.errors import UserError, cause_of
from ordrum.graphs.lexicons.pages.files import pages_in
from ordrum.io.cache import Cache, digest_of
from ordrum.io.files import read_json, sha256, write_json
from ordrum.registry import load_plugin
from ordrum.system import QUIET

logger = logging.getLogger(__name__)

FROM_ENVIRONMENT = "$environment"
"""The JSON key that names an environment variable in place of a secret value."""
_INTERRUPTED = 130
NOTICE, ERROR = "Note: ", "Error: "
"""The prefixes of the log lines that a quiet terminal shows."""
_QUICK_TO_READ = 1 << 18


class Stamp(NamedTuple):
    """A record of what a job's outputs were made from, which tells whether they are stale."""

    key: str
    """A digest of the job's settings and code."""
    inputs: list[str]
    """A digest of each input's content."""

    @classmethod
    def load(cls, path: Path) -> Self | None:
        try:
            return cls(**read_json(path))
        except (UserError, TypeError):
            return None

    def save(self, path: Path) -> None:
        write_json(path, self._asdict())


@dataclass(frozen=True)
class Address:
    """A job's argument that says where to download from.

    It can hold a secret, so it reaches the job through the environment. It reruns nothing.
    """

    text: str | None


@dataclass(frozen=True)
class JobContext:
    """What a script gets as `job`, beside the arguments that the plan gave it."""

    outputs: dict[str, Path]
    threads: int
    digests: dict[Path, str]
    """A digest of each input's content, as the job found it."""
    code: str
    """A digest of the code that shapes the result."""
    key: str
    """A digest of the arguments and the code."""

    def cache(self, folder: Path) -> Cache:
        """Open a cache for work that depends on all of the job's arguments, inputs and code."""
        return Cache(folder, self.key, list(self.digests.values()))

    def keep(self, cache: Cache, write: Callable[[], object]) -> bool:
        """Restore a job's outputs from a cache and return True, or else call `write`."""
        if is_kept := cache.files(list(self.outputs.values()), write):
            logger.debug("Inputs, settings and code are unchanged, so the result is up to date.")
        return is_kept


def content_digest(path: Path, notes: Path) -> str:
    """Digest a file or a folder of pages. A large file is read again only if its status changes."""
    if path.is_dir():
        return digest_of([content_digest(file, notes) for file in pages_in(path)])
    # The job that reads the file says what is wrong with it.
    with suppress(PermissionError, FileNotFoundError):
        return _digest(path, notes)
    return ""


def _digest(file: Path, notes: Path) -> str:
    status = file.stat()
    if status.st_size < _QUICK_TO_READ:
        return sha256(file)
    note = notes / hashlib.sha256(bytes(file.resolve())).hexdigest()[:32]
    # Unlike the modification time, the change time can't be set back by a copy.
    state = f" {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}\n"
    return cached_digest(note, state, lambda: sha256(file))


def cached_digest(note: Path, state: str, compute: Callable[[], str]) -> str:
    """Read the digest that a file has noted for this state, or else compute and note it."""
    # The state comes last, so a note that is half written doesn't count.
    with suppress(OSError):
        if (noted := note.read_text("utf-8", "replace")).endswith(state):
            return noted.removesuffix(state)
    digest = compute()
    # A full or read-only disk only loses the shortcut.
    with suppress(OSError):
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text(digest + state, "utf-8")
    return digest


def run(scripts: Path, threads: int, description: str) -> None:
    """Run a job's script. A user's mistake ends in one line, without a traceback."""
    job = read_description(description)
    start_log(Path(job["log"]))
    try:
        stamp, notes = job["stamp"] and Path(job["stamp"]), Path(job["notes"])
        digests = {path: content_digest(path, notes) for path in map(Path, job["inputs"])}
        for plugin in job["plugins"]:
            load_plugin(Path(plugin))
        outputs = {name: Path(path) for name, path in job["outputs"].items()}
        main = runpy.run_path(str(scripts / f"{job['script']}.py"))["main"]
        arguments = typed_arguments(main, job["arguments"])
        for file in filter(None, [stamp, *job["obsolete"]]):
            Path(file).unlink(missing_ok=True)
        main(JobContext(outputs, threads, digests, job["code"], job["key"]), **arguments)
        if stamp:
            # Of a file that changed meanwhile, nobody knows which version the job has read.
            read = [d if d == content_digest(p, notes) else "changed" for p, d in digests.items()]
            Stamp(job["key"], read).save(stamp)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except Exception as error:
        logger.error(
            cause_of(error) or f"this is a bug. Please report it:\n{traceback.format_exc()}"
        )
        sys.exit(1)


def read_description(description: str) -> Any:
    """Parse a job's JSON, and fill in the secrets that it leaves to the environment."""
    return json.loads(description, object_hook=_from_environment)


def typed_arguments(main: Callable[..., None], values: dict[str, Any]) -> dict[str, Any]:
    """Turn JSON values into the types that a script's `main` declares."""
    kinds = inspect.get_annotations(main)
    return {name: TypeAdapter(kinds[name]).validate_python(v) for name, v in values.items()}


def _from_environment(value: dict[str, Any]) -> Any:
    return os.environ.get(value[FROM_ENVIRONMENT]) if FROM_ENVIRONMENT in value else value


class _Formatter(logging.Formatter):
    def __init__(self, label: str = "") -> None:
        super().__init__()
        self._label = label

    def format(self, record: logging.LogRecord) -> str:
        kind = ""
        if record.levelno >= logging.INFO:
            kind = ERROR if record.levelno >= logging.ERROR else NOTICE
        return f"{self._label}{kind}{record.getMessage()}"


def start_log(path: Path) -> None:
    """Log to a file, and also to standard error unless a quiet terminal follows the file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    handlers: dict[str, logging.Handler] = {"": logging.FileHandler(path, "w", "utf-8")}
    if QUIET not in os.environ:
        handlers[f"[{path.stem}] "] = logging.StreamHandler()
    # Not the root logger, since urllib3 logs whole addresses.
    ours = logging.getLogger("ordrum")
    for label, handler in handlers.items():
        handler.setFormatter(_Formatter(label))
        ours.addHandler(handler)
    ours.setLevel(logging.DEBUG)
    # The plan has already said what there is to say about the study's language codes.
    logging.getLogger("ordrum.text.languages").disabled = True
