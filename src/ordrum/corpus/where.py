"""The key `where`, which keeps the documents whose metadata match."""

import logging
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from math import nan
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, model_validator

from ordrum.errors import UserError
from ordrum.formats.format import Metadata
from ordrum.formats.table import folded
from ordrum.settings.fields import Section

logger = logging.getLogger(__name__)

MAX_SHOWN = 20
MISSING = ("", "na", "n/a", "null", "none")
_YEAR = r"(?:1[89]|20)\d\d"
_COMPACT_DATE = re.compile(rf"({_YEAR})(0[1-9]|1[0-2])([0-3]\d)")
# The second is in milliseconds, as pandas writes dates to JSON.
_LONG_DATE = re.compile(rf"{_COMPACT_DATE.pattern}|\d{{9,10}}000")
_DATE = re.compile(r"(\d{4})(?:$|-(\d\d?)(?:-(\d\d?)(?: (\d\d?):(\d\d)(?::(\d\d))?)?)?(?!\d))")


def file_names(path: Path) -> Metadata:
    """What every document has. Not the whole path, so that files can be moved."""
    names = {"file": path.name, "folder": path.parent.name}
    decoded = {key: os.fsencode(name).decode(errors="replace") for key, name in names.items()}
    return {key: unicodedata.normalize("NFC", name) for key, name in decoded.items()}


def cell_text(value: Any) -> str:
    """One spelling for 1998, 1998.0 and "1998", since a CSV file has no types."""
    text = "" if value is None else unicodedata.normalize("NFC", str(value).strip())
    if text.lower() in ("true", "false"):
        return text.lower()
    if text[:1].isdigit():
        return text.removesuffix(".0").replace("T", " ", 1).removesuffix(" 00:00:00")
    return text


def _plain(value: Any) -> Any:
    """A date or one of NumPy's numbers as JSON has them."""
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


def excess(text: str, bound: float | str) -> float:
    """Its sign says on which side of the bound a value is. The day 2010-12-31 is within 2010."""
    if text.lower() in MISSING:
        return nan
    limit = cell_text(bound)
    if _LONG_DATE.fullmatch(text) and re.fullmatch(_YEAR, limit):
        raise ValueError(
            f"{text} may be a date, and {limit} a year. Write the bound as the values are written"
        )
    with suppress(ValueError):
        return float(text) - float(bound)
    ours, theirs = date_parts(text), date_parts(limit)
    if not (ours and theirs):
        raise ValueError(f"{text[:40]!r} and {limit!r} are not both numbers or dates as 2010-12-31")
    return next((a - b for a, b in zip(ours, theirs, strict=False) if a != b), 0)


def date_parts(text: str) -> list[int]:
    """The year, and as much as there is of the month, the day and the time."""
    found = _COMPACT_DATE.fullmatch(text) or _DATE.match(text)
    return [int(part) for part in found.groups() if part] if found else []


Value = str | float | bool | None
Condition = Annotated[
    list[str] | Range,
    BeforeValidator(_listed, json_schema_input_type=Value | list[Value] | Range),
]


class Filter:
    """Tests documents, and remembers enough of them to explain a condition that none meets."""

    def __init__(self, conditions: Mapping[str, list[str] | Range]) -> None:
        self._conditions = {
            name: set(wanted) if isinstance(wanted, list) else wanted
            for name, wanted in conditions.items()
        }
        self._columns: dict[str, None] = {}
        self._examples: dict[str, set[str]] = defaultdict(set)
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
        """Call it when all documents have been seen."""
        for name, wanted in self._conditions.items():
            if name not in self._examples:
                columns = ", ".join(map(repr, self._columns))
                raise UserError(f"where: no document has {name!r}. They have {columns}.")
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
            if found := wanted.intersection(texts):
                self._met[name] |= found
            return bool(found)
        try:
            is_met = any(map(wanted.holds, texts))
        except ValueError as error:
            raise UserError(f"where: {name} in {cells.get('file')}: {error}.") from None
        if is_met:
            self._met.setdefault(name, set())
        return is_met
