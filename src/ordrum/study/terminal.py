"""A quiet terminal: progress, ordrum's own notices, and the cause of a failure.

It follows the logs of the running jobs, so those on a cluster are shown like local ones.
Snakemake's own log file still has everything.
"""

import logging
import os
import re
import sys
import threading
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent
from tqdm import tqdm

from ordrum.study.job import ERROR, NOTICE

POLL_SECONDS = 0.3
PROGRESS_LINES = 5
"""How many lines of progress are printed where there is no terminal to draw a bar on."""

_LOCKED = (
    "This study is locked: another run is at work on it, or one was killed.\n"
    "If none is at work, give the same command once with --unlock at its end, and then without."
)
_KILLED = "A job was killed from outside, most likely because the machine ran out of memory."
_INTERRUPTED = "Interrupted. The same command goes on from here."
_EXIT = re.compile(r"Command '.*' (?:returned non-zero exit status|died with) (.*?)\.\n", re.DOTALL)
_SIGINT = ("130", "<Signals.SIGINT: 2>")
_SIGKILL = ("137", "<Signals.SIGKILL: 9>")
_WHERE_RAISED = re.compile(r'^WorkflowError[^\n]*:\n|\n  File ".*Snakefile", line .*\s*$')
_RESTART = re.compile(r"Trying to restart job (\d+)\.")
_SAID_ALREADY = re.compile(
    "At least one job did not complete|Exiting because a job|Removing output"
)


@dataclass
class _Log:
    path: Path
    is_local: bool
    earlier: float = 0
    """The modification time of an earlier run's log, which stays until the job starts."""
    read: int = 0
    in_error: bool = False
    last: str = ""


class QuietTerminal(LogHandlerBase):
    writes_to_stream = has_filter = has_formatter = True
    writes_to_file = needs_rulegraph = False

    def __post_init__(self) -> None:
        self._logs: dict[int, _Log] = {}
        self._failures: dict[int, list[_Log]] = defaultdict(list)
        self._printed: set[str] = set()
        self._bar: Any = None
        self._stop = threading.Event()
        threading.Thread(target=self._follow, daemon=True).start()

    def emit(self, record: logging.LogRecord) -> None:
        fields = vars(record)
        match fields.get("event"):
            case LogEvent.RUN_INFO:
                self._start(fields.get("stats", {}).get("total"))
            case LogEvent.JOB_INFO if fields["log"]:
                new = self._logs[fields["jobid"]] = _Log(Path(fields["log"][0]), fields["local"])
                with suppress(OSError):
                    # Events wait in a queue, so a local job may have begun its own log by now.
                    if (date := new.path.stat().st_mtime) < record.created or not new.is_local:
                        new.earlier = date
            case LogEvent.JOB_FINISHED:
                self._finish(fields["job_id"])
            case LogEvent.PROGRESS:
                self._advance(fields["done"], fields["total"])
            case LogEvent.JOB_ERROR:
                if (log := self._finish(fields["jobid"])) and _INTERRUPTED not in self._printed:
                    status = "" if log.is_local else f" {fields.get('rule_msg') or ''}".rstrip()
                    self._write(f"The job failed. Its log is {log.path}{status}")
                    self._failures[fields["jobid"]].append(log)
            case None if restart := _RESTART.fullmatch(record.getMessage()):
                if failed := self._failures[int(restart[1])]:
                    name, attempt = failed[-1].path.stem, len(failed) + 1
                    self._write(f"[{name}] Trying again: attempt {attempt}.")
            case _ if record.levelno >= logging.WARNING:
                self._print_once(_cause(fields.get("exception"), record.getMessage()))

    def close(self) -> None:
        self._stop.set()
        if self._bar is not None:
            self._bar.close()
        super().close()

    def _start(self, jobs: int | None) -> None:
        line = "{n} of {total} jobs |{bar:20}| {elapsed} {desc}"
        self._bar = tqdm(total=jobs, bar_format=line, leave=False, disable=None, dynamic_ncols=True)

    def _advance(self, done: int, total: int) -> None:
        if self._bar is not None and not self._bar.disable:
            self._bar.update(done - self._bar.n)
        elif done * PROGRESS_LINES // total > (done - 1) * PROGRESS_LINES // total:
            self._print_once(f"{done} of {total} jobs are done.")

    def _finish(self, job: int) -> _Log | None:
        if log := self._logs.pop(job, None):
            self._read(log)
        return log

    def _follow(self) -> None:
        while not self._stop.wait(POLL_SECONDS):
            self.acquire()
            try:
                for log in self._logs.values():
                    self._read(log)
                if self._bar is not None and not self._stop.is_set():
                    running = (f"{log.path.stem} {log.last}".strip() for log in self._logs.values())
                    self._bar.set_description_str("; ".join(running))
            finally:
                self.release()

    def _read(self, log: _Log) -> None:
        with suppress(OSError), log.path.open("rb") as stream:
            if os.fstat(stream.fileno()).st_mtime == log.earlier:
                return
            stream.seek(log.read)
            *lines, _ = stream.read().split(b"\n")
            log.read += sum(len(line) + 1 for line in lines)
            for line in (line.decode(errors="replace") for line in lines):
                if line.startswith((NOTICE, ERROR)):
                    log.in_error = line.startswith(ERROR) and line not in self._printed
                    self._print_once(line.removeprefix(NOTICE), f"[{log.path.stem}] ")
                elif log.in_error:
                    self._write(line)
                else:
                    log.last = line.partition(":")[0]

    def _print_once(self, text: str, label: str = "") -> None:
        """Print a text unless it has been printed, since a model's seeds often say the same."""
        if text and text not in self._printed:
            self._printed.add(text)
            self._write(label + text)

    def _write(self, text: str) -> None:
        tqdm.write(text, file=sys.stderr)


def _cause(exception: str | None, message: str) -> str:
    """Put Snakemake's message in plain words, or drop it if the job has given the cause."""
    if exception == "LockException":
        return _LOCKED
    if ended := _EXIT.search(message + "\n"):
        if ended[1] in _SIGKILL:
            return _KILLED
        if ended[1] in _SIGINT:
            return _INTERRUPTED
        return "" if ended[1] == "1" else f"A job ended with status {ended[1]}."
    if _SAID_ALREADY.search(message):
        return ""
    return _WHERE_RAISED.sub("", message).rstrip()
