"""The key `where`, which keeps the documents whose metadata match."""

import logging
import os
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, model_validator

from ordrum.corpus.values import (
    cell_text,
    excess,
    is_code,
    is_missing,
    missing_dates,
    refuse_year_for,
)
from ordrum.errors import UserError
from ordrum.formats.format import Metadata
from ordrum.formats.table import folded
from ordrum.settings.fields import Section

logger = logging.getLogger(__name__)

MAX_SHOWN = 20
CHECKED_VALUES = 100
"""So many different values tell what kind of column a range is set on."""


def file_names(path: Path) -> Metadata:
    """What every document has. Not the whole path, so that files can be moved."""
    names = {"file": path.name, "folder": path.parent.name}
    decoded = {key: os.fsencode(name).decode(errors="replace") for key, name in names.items()}
    return {key: unicodedata.normalize("NFC", name) for key, name in decoded.items()}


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


Value = str | float | bool | None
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
        """Call it when all documents have been seen."""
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
