"""The periods or groups that a contrast compares."""

import hashlib
import logging
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ordrum.contrasts.columns import Column, read_column
from ordrum.contrasts.settings import MAX_SLICES, ContrastSettings
from ordrum.corpus.where import date_parts, excess
from ordrum.errors import UserError
from ordrum.settings.spelling import nearest

if TYPE_CHECKING:
    from ordrum.corpus.corpus import Corpus

logger = logging.getLogger(__name__)

_START_OF_YEAR = [0, 1, 1, 0, 0, 0]


@dataclass(frozen=True, eq=False)
class Slices:
    names: list[str]
    of_document: NDArray[np.int32]
    """A place in `names`, or -1 for a document that is left out or repeats another."""
    ordered: bool
    """Whether they are periods in a chain, as against groups."""


def slices_of(corpus: "Corpus", settings: ContrastSettings) -> Slices:
    """A document is left out if it lacks a value for `by`, `cluster` or `within`."""
    column = read_column(corpus, "by", settings.by, settings.groups)
    if settings.cuts:
        names, of_value = _periods(column, settings)
    elif settings.groups:
        names, of_value = settings.groups, _groups(column, settings)
    else:
        names, of_value = column.values, _each_value(column, settings)
    of_document = np.array([*of_value, -1], np.int32)[column.of_document]
    for key in ("by", "cluster", "within"):
        if name := getattr(settings, key):
            missing = (column if key == "by" else read_column(corpus, key, name)).of_document < 0
            if count := (missing if key == "by" else missing & (of_document >= 0)).sum():
                logger.warning(f"{key}: left out the documents that have no {name!r} ({count:,}).")
            of_document[missing] = -1
    if repeats := _repeats(corpus, of_document >= 0):
        logger.info(f"Left out the documents that repeat an earlier one ({len(repeats):,}).")
        of_document[repeats] = -1

    sizes = np.bincount(of_document + 1, minlength=len(names) + 1)[1:]
    empty = [name for name, size in zip(names, sizes, strict=True) if not size]
    if empty and (settings.cuts or settings.groups or len(names) - len(empty) < 2):
        raise UserError(
            f"by: the slice {empty[0]!r} has no document of its own. The values of "
            f"{settings.by!r} run from {column.values[0][:40]} to {column.values[-1][:40]}."
        )
    places = np.append(np.cumsum(sizes > 0) - 1, -1).astype(np.int32)
    ordered = bool(settings.cuts) or (column.ordered and not settings.groups)
    return Slices([name for name in names if name not in empty], places[of_document], ordered)


def _each_value(column: Column, settings: ContrastSettings) -> list[int]:
    if len(column.values) == 1:
        raise UserError(f"by: every document's {settings.by!r} is {column.values[0][:40]!r}.")
    if len(column.values) > MAX_SLICES:
        raise UserError(
            f"by: {settings.by!r} has {len(column.values):,} values, and the limit is "
            f"{MAX_SLICES} slices. Give `cuts` or `groups`."
        )
    strays = [value for value in column.values if not date_parts(value)]
    if not column.ordered and 0 < len(strays) < len(column.values) / 2:
        logger.warning(
            f"by: {strays[0][:40]!r} is no year or date, so the values of {settings.by!r} are "
            "taken as groups, and not as periods. Leave such cells empty."
        )
    return list(range(len(column.values)))


def _groups(column: Column, settings: ContrastSettings) -> list[int]:
    for group in settings.groups:
        if group not in column.values:
            raise UserError(
                f"groups: no document's {settings.by!r} is {group!r}. "
                f"{nearest(group, column.values)}"
            )
    return [settings.groups.index(v) if v in settings.groups else -1 for v in column.values]


def _periods(column: Column, settings: ContrastSettings) -> tuple[list[str], list[int]]:
    cuts = settings.cuts
    try:
        if not all(excess(later, earlier) > 0 for earlier, later in pairwise(cuts)):
            raise UserError(f"cuts: give them in rising order, not as {', '.join(cuts)}.")
        of_value = [sum(_is_from(value, cut) for cut in cuts) for value in column.values]
    except ValueError as error:
        raise UserError(f"cuts: {settings.by!r} can't be cut: {error}.") from None
    between = [f"{earlier} to before {later}" for earlier, later in pairwise(cuts)]
    return [f"before {cuts[0]}", *between, f"from {cuts[-1]}"], of_value


def _is_from(value: str, cut: str) -> bool:
    side, known = excess(value, cut), len(date_parts(value))
    finer = date_parts(cut)[known:]
    if side == 0 and finer != _START_OF_YEAR[known : known + len(finer)]:
        raise ValueError(f"{value} lies on both sides of {cut}")
    return side >= 0


def _repeats(corpus: "Corpus", is_used: NDArray[np.bool_]) -> list[int]:
    """The documents with the same tokens as an earlier one that is used."""
    ids, starts = np.asarray(corpus.ids), corpus.documents.tolist()
    first: dict[bytes, int] = {}
    repeats = []
    for document in np.flatnonzero(is_used).tolist():
        tokens = ids[starts[document] : starts[document + 1]]
        digest = hashlib.blake2b(tokens.data, digest_size=16).digest()
        if first.setdefault(digest, document) != document:
            repeats.append(document)
    return repeats
