"""A job's log."""

import logging
import os
from pathlib import Path

from ordrum.system import QUIET

NOTICE, ERROR = "Note: ", "Error: "
"""The lines that a quiet terminal shows start with these."""


class _Formatter(logging.Formatter):
    def __init__(self, label: str = "") -> None:
        super().__init__()
        self._label = label

    def format(self, record: logging.LogRecord) -> str:
        kind = (
            ERROR if record.levelno >= logging.ERROR else NOTICE * (record.levelno >= logging.INFO)
        )
        return f"{self._label}{kind}{record.getMessage()}"


def start_log(path: Path) -> None:
    """A quiet terminal reads the log. Otherwise its lines also go to standard error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    handlers: dict[str, logging.Handler] = {"": logging.FileHandler(path, "w", "utf-8")}
    if QUIET not in os.environ:
        handlers[f"[{path.stem}] "] = logging.StreamHandler()
    # Not the root logger, since urllib3 logs whole addresses.
    logger = logging.getLogger("ordrum")
    for label, handler in handlers.items():
        handler.setFormatter(_Formatter(label))
        logger.addHandler(handler)
    logger.setLevel(logging.DEBUG)
    # The plan has already said what there is to say about the study's language codes.
    logging.getLogger("ordrum.text.languages").disabled = True
