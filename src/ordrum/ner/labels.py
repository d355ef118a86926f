"""From the labels of any usual scheme to IOB2."""

import re
from collections.abc import Iterable
from functools import cache

from ordrum.ner.entities import OUTSIDE

OUTSIDE_LABELS = ("O", "0", "_", "-", "NONE")
UNTYPED = "ENTITY"

_TYPE = r"(?P<type>[^\W\d_][\w./:-]*)"
_MARK = r"(?P<mark>[BIESLUM])"
_SCHEMES = [re.compile(p) for p in (f"{_MARK}[-_]{_TYPE}", f"{_TYPE}-{_MARK}", "(?P<mark>[BI])")]


@cache
def parse_label(label: str) -> tuple[str, str]:
    """The mark and the type: `B` and `PER`, `O` and none, or none and `PER`."""
    upper = label.upper()
    if upper in OUTSIDE_LABELS:
        return OUTSIDE, ""
    for scheme in _SCHEMES:
        if match := scheme.fullmatch(upper):
            return match["mark"], match.groupdict().get("type", UNTYPED)
    if re.fullmatch(_TYPE, upper) and not re.fullmatch(f"{_MARK}[-_]", upper):
        return "", upper
    raise ValueError(f"{label!r} is no label, such as O, B-PER or PER.")


def iob2(labels: Iterable[str]) -> tuple[str, ...]:
    """Without marks, neighbouring tokens of one type are one entity."""
    tags, unfinished = [], ""
    for mark, kind in map(parse_label, labels):
        continues = kind == unfinished and mark not in ("B", "S", "U")
        tags.append(f"{'I' if continues else 'B'}-{kind}" if kind else OUTSIDE)
        unfinished = "" if mark in ("E", "L", "S", "U") else kind
    return tuple(tags)
