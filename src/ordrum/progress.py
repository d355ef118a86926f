"""Progress bars, which show on a terminal and in a notebook."""

import os
import sys
import warnings
from typing import Any

QUIET = "ORDRUM_NO_PROGRESS"
"""Hides the bars if it is set in the environment."""


def progress_bar(description: str, total: float | None, unit: str, initial: float = 0) -> Any:
    with warnings.catch_warnings():
        # Without ipywidgets, tqdm warns that it draws its plain bar.
        warnings.simplefilter("ignore")
        from tqdm.auto import tqdm

    is_seen = sys.stderr.isatty() or "ipykernel" in sys.modules
    return tqdm(
        desc=description,
        total=total,
        initial=initial,
        unit=unit,
        unit_scale=unit in (" tokens", " words", "B"),
        leave=False,
        disable=not is_seen or QUIET in os.environ,
    )
