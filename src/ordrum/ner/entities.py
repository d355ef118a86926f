"""Sentences with IOB2 tags, and the entities that tags mark."""

from collections.abc import Sequence
from typing import NamedTuple

OUTSIDE = "O"

Entity = tuple[str, int, int]
"""The type, the first token, and the token after the last."""


class TaggedSentence(NamedTuple):
    tokens: tuple[str, ...]
    tags: tuple[str, ...]


def entities(tags: Sequence[str]) -> set[Entity]:
    """As conlleval and seqeval read tags: an `I-` that continues nothing starts an entity."""
    found, kind, start = set(), "", 0
    for place, tag in enumerate([*tags, OUTSIDE]):
        if tag[0] != "I" or tag[2:] != kind:
            if kind:
                found.add((kind, start, place))
            kind, start = tag[2:], place
    return found
