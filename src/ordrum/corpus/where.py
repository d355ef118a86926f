"""Metadata values as text, numbers and dates, and the key `where`, which selects by them."""

import logging
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import date
from itertools import takewhile
from math import nan
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, model_validator

from ordrum.corpus.formats.format import Metadata
from ordrum.corpus.formats.table import folded
from ordrum.errors import UserError
from ordrum.settings import Section

_MISSING = re.compile(
    r"(?i)|na|nan|nat|n/a|null|none|(?:0000-|0001-01-01|9999-|1900-01-00).*|0{6,}"
)
_YEAR = r"(?:1[5-9]|20)\d\d"
_COMPACT_DATE = re.compile(rf"({_YEAR})(0[1-9]|1[0-2])([0-3]\d)")
# The second is in milliseconds, as pandas writes dates to JSON.
_LONG_DATE = re.compile(rf"{_COMPACT_DATE.pattern}|\d{{9,10}}000")
_DATE = re.compile(r"(\d{4})(?:$|-(\d\d?)(?:-(\d\d?)(?: (\d\d?):(\d\d)(?::(\d\d))?)?)?(?!\d))")
_NUMERIC_DATE = re.compile(rf"{_YEAR}(?:0[1-9]|1[0-2])(?:[0-3]\d)?|\d{{9,10}}(?:\d{{3}})?")
"""Matches a month or a day that is written without hyphens, or a Unix time."""
_TIME = re.compile(rf"(?:1\d|2[01])\d\d(?:[-./].*)?|{_NUMERIC_DATE.pattern}")
_CODE = re.compile(r"0+|-\d|-?9+[89]|-([678])\1+")
_LONG_NUMBER = re.compile(r"-?\d{5,}(?:\.\d+)?")

logger = logging.getLogger(__name__)

MAX_SHOWN = 20
CHECKED_VALUES = 100
"""The number of different values after which a column is checked against its range."""

Value = str | float | bool | None


def cell_text(value: Any) -> str:
    """Spell a cell's value in one way, so that 1998, 1998.0 and "1998" are equal."""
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
    """The codes such as 0 and -99 in a column of which most other values are years or dates.

    Round numbers alone, as in 0, 1000 and 2000, are taken for amounts.
    """
    codes = set(filter(is_code, texts))
    others = [text for text in texts if text not in codes]
    are_round = all(re.fullmatch(r"\d{1,6}00", text) for text in others)
    return codes if _most(_TIME, others) and not are_round else set()


def refuse_year_for(texts: Collection[str], bound: float | str) -> None:
    """Raise ValueError if the bound is a year, and the values are not.

    Numbers such as 200903, Unix times and a spreadsheet's days would all lie on one side of it.
    """
    numbers = sorted((text for text in texts if not is_code(text)), key=lambda t: (len(t), t))
    if numbers and (_most(_NUMERIC_DATE, numbers) or all(map(_LONG_NUMBER.fullmatch, numbers))):
        _refuse_year(numbers[-1], cell_text(bound))


def _most(pattern: re.Pattern[str], texts: Collection[str]) -> bool:
    return 2 * sum(pattern.fullmatch(text) is not None for text in texts) > len(texts)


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
    """Parse a date into its year, and as much as is known of the month, the day and the time."""
    found = _COMPACT_DATE.fullmatch(text) or _DATE.match(text)
    parts = [int(part) for part in found.groups() if part] if found else []
    return parts if all(parts[:3]) else list(takewhile(bool, parts))


def file_names(path: Path) -> Metadata:
    """Make the metadata `file` and `folder`. They aren't the whole path, so that files can move."""
    names = {"file": path.name, "folder": path.parent.name}
    decoded = {key: os.fsencode(name).decode(errors="replace") for key, name in names.items()}
    return {key: unicodedata.normalize("NFC", name) for key, name in decoded.items()}


def _plain(value: Any) -> Any:
    """Convert a date or one of NumPy's numbers to what JSON can hold."""
    return cell_text(value) if isinstance(value, date) else getattr(value, "item", lambda: value)()


def _listed(value: Any) -> Any:
    if isinstance(value, Mapping | Range):
        return Range.model_validate(value)
    is_many = hasattr(value, "__iter__") and not isinstance(value, str)
    if values := sorted(set(map(cell_text, value if is_many else [value]))):
        return values
    raise ValueError("give at least one value.")


Bound = Annotated[float | str | None, BeforeValidator(_plain)]


class Range(Section):
    """Numbers, or dates such as 2010-12-31."""

    min: Bound = None
    """The lowest value to keep."""
    max: Bound = None
    """The highest value to keep."""

    @model_validator(mode="after")
    def _has_bound(self) -> Self:
        if self.min is None and self.max is None:
            raise ValueError("give `min`, `max` or both.")
        return self

    def holds(self, text: str) -> bool:
        is_high = self.min is None or excess(text, self.min) >= 0
        return is_high and (self.max is None or excess(text, self.max) <= 0)


Condition = Annotated[
    list[str] | Range,
    BeforeValidator(_listed, json_schema_input_type=Value | list[Value] | Range),
]


class Filter:
    """Tests documents, and remembers enough of them to explain a condition that none meets."""

    def __init__(self, conditions: Mapping[str, list[str] | Range]) -> None:
        self._conditions = {
            name: set(map(str.casefold, wanted)) if isinstance(wanted, list) else wanted
            for name, wanted in conditions.items()
        }
        self._columns: dict[str, None] = {}
        self._examples: dict[str, set[str]] = defaultdict(set)
        self._ranged: dict[str, set[str]] = defaultdict(set)
        self._met: dict[str, set[str]] = defaultdict(set)
        self._lacking: set[str] = set()
        self._has_kept = False

    def keeps(self, metadata: Metadata) -> bool:
        if not self._conditions:
            return True
        if len(self._columns) < MAX_SHOWN:
            self._columns |= dict.fromkeys(metadata)
        cells = {folded(name): value for name, value in metadata.items()}
        met = [self._meets(name, cells) for name in self._conditions]
        self._has_kept |= all(met)
        return all(met)

    def check(self) -> None:
        """Report conditions that no document met. Call it once all documents have been seen."""
        for name, wanted in self._conditions.items():
            if name not in self._examples:
                columns = ", ".join(map(repr, self._columns))
                raise UserError(f"where: no document has {name!r}. They have {columns}.")
            if isinstance(wanted, Range):
                self._check_range(name, wanted)
            examples = ", ".join(repr(value[:40]) for value in sorted(self._examples[name]))
            if name not in self._met:
                raise UserError(
                    f"where: no document has such a {name!r}. Its values include {examples}."
                )
            if name in self._lacking:
                logger.warning(f"where: some documents have no {name!r}, and were left out.")
            if isinstance(wanted, set) and (unmet := sorted(wanted - self._met[name])):
                logger.warning(f"where: no document's {name!r} is {', '.join(unmet[:MAX_SHOWN])}.")
        if self._conditions and not self._has_kept:
            raise UserError("where: each condition is met by some document, but none meets all.")

    def _meets(self, name: str, cells: Metadata) -> bool:
        if folded(name) not in cells:
            self._lacking.add(name)
            return False
        wanted, cell = self._conditions[name], cells[folded(name)]
        texts = list(map(cell_text, cell if isinstance(cell, list) else [cell]))
        if len(self._examples[name]) < MAX_SHOWN:
            self._examples[name].update(texts[:MAX_SHOWN])
        if isinstance(wanted, set):
            if found := wanted.intersection(map(str.casefold, texts)):
                self._met[name] |= found
            return bool(found)
        try:
            is_met = any(map(wanted.holds, texts))
        except ValueError as error:
            raise UserError(f"where: {name} in {cells.get('file')}: {error}.") from None
        seen = self._ranged[name]
        if len(seen) < CHECKED_VALUES:
            seen.update(text for text in texts if not is_missing(text))
            if len(seen) >= CHECKED_VALUES:
                self._check_range(name, wanted)
        if is_met:
            self._met[name].update(text for text in texts if is_code(text) and wanted.holds(text))
        return is_met

    def _check_range(self, name: str, wanted: Range) -> None:
        """Refuse a range that only seems to choose years."""
        bounds = wanted.min, wanted.max
        seen, kept = self._ranged[name], self._met.get(name, set())
        try:
            for bound in filter(None, bounds):
                refuse_year_for(seen, bound)
        except ValueError as error:
            raise UserError(f"where: {name}: {error}.") from None
        if None in bounds and (codes := missing_dates(seen | kept) & kept):
            raise UserError(
                f"where: the range would keep the documents whose {name!r} is {min(codes)}, which "
                "among these years means that it is missing. Give both `min` and `max`."
            )
