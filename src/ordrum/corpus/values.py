"""Metadata values as text, numbers and dates, and the ways that people write a missing one."""

import re
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from itertools import takewhile
from math import nan
from typing import Any

_MISSING = re.compile(
    r"(?i)|na|nan|nat|n/a|null|none|(?:0000-|0001-01-01|9999-|1900-01-00).*|0{6,}"
)
_YEAR = r"(?:1[89]|20)\d\d"
_COMPACT_DATE = re.compile(rf"({_YEAR})(0[1-9]|1[0-2])([0-3]\d)")
# The second is in milliseconds, as pandas writes dates to JSON.
_LONG_DATE = re.compile(rf"{_COMPACT_DATE.pattern}|\d{{9,10}}000")
_DATE = re.compile(r"(\d{4})(?:$|-(\d\d?)(?:-(\d\d?)(?: (\d\d?):(\d\d)(?::(\d\d))?)?)?(?!\d))")
_CODE = re.compile(r"0+|-\d|-?9+[89]|-([678])\1+")
_LONG_NUMBER = re.compile(r"-?\d{5,}(?:\.\d+)?")


def cell_text(value: Any) -> str:
    """One spelling for 1998, 1998.0 and "1998", since a CSV file has no types."""
    text = "" if value is None else unicodedata.normalize("NFC", str(value).strip())
    if text.lower() in ("true", "false"):
        return text.lower()
    if text.endswith(".0") and text.removeprefix("-")[:-2].isdigit():
        return text[:-2]
    if timed := re.fullmatch(r"(\d{4}-\d\d?-\d\d?)[T ](\d\d?:[\d:.+Z-]+)", text):
        return timed[1] if timed[2] == "00:00:00" else f"{timed[1]} {timed[2]}"
    return text


def is_missing(text: str) -> bool:
    """Whether a cell is empty, or says so, as NA and 0000-00-00 do."""
    return _MISSING.fullmatch(text) is not None


def is_code(text: str) -> bool:
    """Whether surveys and databases write this for a missing number, as 0, -1, -99 and 9999."""
    return _CODE.fullmatch(text) is not None


def missing_dates(texts: Collection[str]) -> set[str]:
    """The codes such as 0 and -99 in a column whose other values are all years or dates."""
    codes = set(filter(is_code, texts))
    others = [text for text in texts if text not in codes]
    is_time = all(1000 <= (date_parts(text) or [0])[0] < 2200 for text in others)
    return codes if others and is_time else set()


def refuse_year_for(texts: Collection[str], bound: float | str) -> None:
    """Raise ValueError if the bound is a year, and no value is.

    Numbers such as 200903, Unix times and a spreadsheet's days would all lie on one side of it.
    """
    numbers = sorted(text for text in texts if not is_code(text))
    if numbers and all(map(_LONG_NUMBER.fullmatch, numbers)):
        _refuse_year(numbers[0], cell_text(bound))


def _refuse_year(text: str, limit: str) -> None:
    if re.fullmatch(_YEAR, limit):
        raise ValueError(
            f"{text} may be a date, and {limit} a year. Write the bound as the values are "
            f"written, or as {int(limit) - 0.5} if it is no year"
        )


def excess(text: str, bound: float | str) -> float:
    """A number whose sign says on which side of the bound a value is. 2010-12-31 is within 2010."""
    if is_missing(text):
        return nan
    limit = cell_text(bound)
    if _LONG_DATE.fullmatch(text):
        _refuse_year(text, limit)
    with suppress(ValueError):
        return float(text) - float(bound)
    ours, theirs = date_parts(text), date_parts(limit)
    if not (ours and theirs):
        raise ValueError(f"{text[:40]!r} and {limit!r} are not both numbers or dates as 2010-12-31")
    return next((a - b for a, b in zip(ours, theirs, strict=False) if a != b), 0)


def date_parts(text: str) -> list[int]:
    """The year, and as much as is known of the month, the day and the time."""
    found = _COMPACT_DATE.fullmatch(text) or _DATE.match(text)
    parts = [int(part) for part in found.groups() if part] if found else []
    return parts if all(parts[:3]) else list(takewhile(bool, parts))
