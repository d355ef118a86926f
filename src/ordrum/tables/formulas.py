"""Keeping text as text in a table that a spreadsheet opens."""

import re

_FORMULA = re.compile(r"(?![+-]?[\d.]*$)[=+@\t\r-]")


def as_text(text: str) -> str:
    """A spreadsheet would run a word such as `=a+b`."""
    return f"'{text}" if _FORMULA.match(text) else text
