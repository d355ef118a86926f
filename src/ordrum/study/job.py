"""Running one job: its script, from its description, with a log and a stamp."""

import inspect
import json
import logging
import os
import runpy
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from ordrum.cache import Cache
from ordrum.errors import cause_of
from ordrum.registry import load_plugin
from ordrum.study.logs import start_log
from ordrum.study.stamps import Stamp, content_digest

logger = logging.getLogger(__name__)

FROM_ENVIRONMENT = "$environment"
"""The key of an object that stands for a variable's value, which neither `ps` nor a log shows."""
_INTERRUPTED = 130


@dataclass(frozen=True)
class JobContext:
    """What a script gets as `job`, beside the arguments that the plan gave it."""

    outputs: dict[str, Path]
    threads: int
    digests: dict[Path, str]
    """Of each input, as the job found it."""
    code: str
    """A digest of the code that shapes the result."""
    key: str
    """A digest of the arguments and the code."""

    def cache(self, folder: Path) -> Cache:
        """For work that depends on all of the job's arguments, inputs and code."""
        return Cache(folder, self.key, list(self.digests.values()))

    def keep(self, cache: Cache, write: Callable[[], object]) -> bool:
        """Call `write`, or else put back the outputs of an earlier run and return True."""
        if is_kept := cache.files(list(self.outputs.values()), write):
            logger.debug("Inputs, settings and code are unchanged, so the result is up to date.")
        return is_kept


def run(scripts: Path, threads: int, description: str) -> None:
    """Call the script's `main`. A user's mistake ends in one line, without a traceback."""
    job = json.loads(description, object_hook=_from_environment)
    start_log(Path(job["log"]))
    try:
        stamp, notes = job["stamp"] and Path(job["stamp"]), Path(job["notes"])
        digests = {path: content_digest(path, notes) for path in map(Path, job["inputs"])}
        for plugin in job["plugins"]:
            load_plugin(Path(plugin))
        outputs = {name: Path(path) for name, path in job["outputs"].items()}
        main = runpy.run_path(str(scripts / f"{job['script']}.py"))["main"]
        kinds = inspect.get_annotations(main)
        arguments = {
            k: TypeAdapter(kinds[k]).validate_python(v) for k, v in job["arguments"].items()
        }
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


def _from_environment(value: dict[str, Any]) -> Any:
    return os.environ.get(value[FROM_ENVIRONMENT]) if FROM_ENVIRONMENT in value else value
