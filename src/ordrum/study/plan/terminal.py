"""Keeping the cause of a fault readable among Snakemake's own lines. Its log file keeps all."""

import logging
import re
from collections.abc import Callable
from typing import Any

from snakemake.logging import logger
from snakemake_interface_logger_plugins.common import LogEvent

_LOCKED = (
    "This study is locked: another run is at work on it, or one was killed.\n"
    "If none is at work, give the same command once with --unlock at its end, and then without."
)
_KILLED = "A job was killed from outside, most likely because the machine ran out of memory."
_EXIT = re.compile(r"Command '.*' (?:returned non-zero exit status|died with) (.*)\.\n", re.DOTALL)
_EXPLAINED = ("1", "130", "<Signals.SIGINT: 2>")
_SIGKILL = ("137", "<Signals.SIGKILL: 9>")


def shorten_errors(workflow: Any) -> None:
    """A local job has printed its cause. Snakemake would bury it under its command and its log."""
    if workflow.output_settings.verbose:
        return
    for handler in logger.handlers:
        if handler.name == "DefaultStreamHandler":
            handler.addFilter(_shortening(workflow, handler))


def _shortening(workflow: Any, handler: logging.Handler) -> Callable[[logging.LogRecord], bool]:
    def passes(record: logging.LogRecord) -> bool:
        shorter = _shorter(workflow, record)
        if shorter:
            level = {"levelno": record.levelno, "levelname": record.levelname}
            handler.handle(logging.makeLogRecord({"msg": shorter, **level}))
        return shorter is None

    return passes


def _shorter(workflow: Any, record: logging.LogRecord) -> str | None:
    """None keeps the record, and an empty text drops it."""
    fields = vars(record)
    if fields.get("exception") == "LockException":
        return _LOCKED
    if fields.get("exception") == "RuleException" and (
        ended := _EXIT.search(record.getMessage() + "\n")
    ):
        status = ended[1].partition(".\n")[0]
        return "" if status in _EXPLAINED else _KILLED if status in _SIGKILL else None
    if fields.get("event") == LogEvent.JOB_ERROR and fields["log"]:
        is_local = workflow.is_local(workflow.get_rule(fields["rule_name"]))
        return f"The job failed. Its log is {fields['log'][0]}" if is_local else None
    return None
