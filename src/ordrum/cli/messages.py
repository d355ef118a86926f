"""How a command shows the library's notices, and a user's mistake."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from ordrum.errors import cause_of


@contextmanager
def on_terminal() -> Iterator[None]:
    logger, handler = logging.getLogger("ordrum"), logging.StreamHandler()
    level = logger.level
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    except Exception as error:
        if (cause := cause_of(error)) is None:
            raise
        typer.echo(f"Error: {cause}", err=True)
        raise typer.Exit(1) from None
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
