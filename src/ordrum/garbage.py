"""Python's collector of cycles, which finds nothing in millions of words but walks them all."""

import atexit
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_ALLOCATIONS = 200_000
"""Between two collections. Python's own number is 700."""


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that makes many objects, and no cycles."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def collect_seldom() -> None:
    """For a process of our own. It also skips the collections at exit, a third of a second."""
    gc.set_threshold(_ALLOCATIONS)
    atexit.register(_skip_last_collections)


def _skip_last_collections() -> None:
    # Triton, which torch may load, prints a page of warnings about what is not collected.
    if "triton" not in sys.modules:
        gc.freeze()
