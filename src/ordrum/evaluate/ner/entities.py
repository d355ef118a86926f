"""Tagged sentences: from a file's tokens and labels to IOB2 tags and the entities they mark."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ordrum.errors import UserError

LONGEST_SENTENCE = 2_000
"""The most tokens that a sentence may have, since attention's memory grows by the square."""
OUTSIDE = "O"
OUTSIDE_LABELS = ("O", "0", "_", "-", "NONE")
UNTYPED = "ENTITY"
_TYPE = r"(?P<type>[^\W\d_][\w./:-]*)"
_MARK = r"(?P<mark>[BIESLUM])"
_SCHEMES = [re.compile(p) for p in (f"{_MARK}[-_]{_TYPE}", f"{_TYPE}-{_MARK}", "(?P<mark>[BI])")]

Entity = tuple[str, int, int]
"""A named entity as its type, its first token's place, and the place after its last."""


class Token(NamedTuple):
    line: int
    text: str
    label: str


class TaggedSentence(NamedTuple):
    tokens: tuple[str, ...]
    tags: tuple[str, ...]


def entities(tags: Sequence[str]) -> set[Entity]:
    """Find the entities in IOB2 tags. As in seqeval, an `I-` that continues nothing starts one."""
    found, kind, start = set(), "", 0
    for place, tag in enumerate([*tags, OUTSIDE]):
        if tag[0] != "I" or tag[2:] != kind:
            if kind:
                found.add((kind, start, place))
            kind, start = tag[2:], place
    return found


@cache
def parse_label(label: str) -> tuple[str, str]:
    """Split a label into its mark and type: `B` and `PER`, `O` and none, or none and `PER`."""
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
    """Convert labels to IOB2 tags. Without marks, neighbours of one type are one entity."""
    tags, unfinished = [], ""
    for mark, kind in map(parse_label, labels):
        continues = kind == unfinished and mark not in ("B", "S", "U")
        tags.append(f"{'I' if continues else 'B'}-{kind}" if kind else OUTSIDE)
        unfinished = "" if mark in ("E", "L", "S", "U") else kind
    return tuple(tags)


def checked_sentences(path: Path, groups: Sequence[Sequence[Token]]) -> list[TaggedSentence]:
    _check_labels(path, [token for group in groups for token in group])
    for group in groups:
        if len(group) > LONGEST_SENTENCE:
            raise UserError(
                f"{path}, line {group[0].line}: this sentence has {len(group):,} tokens, and the "
                f"limit is {LONGEST_SENTENCE:,}. Put an empty line after each sentence."
            )
    if all(len(group) == 1 for group in groups):
        raise UserError(f"{path}: no sentence has two tokens. An empty line ends a sentence.")
    return [
        TaggedSentence(tuple(token.text for token in group), iob2(token.label for token in group))
        for group in groups
    ]


def _check_labels(path: Path, tokens: Sequence[Token]) -> None:
    counts = Counter(token.label for token in tokens)
    first = {token.label: token.line for token in reversed(tokens)}
    marks = {}
    for label in counts:
        try:
            marks[label] = parse_label(label)[0]
        except ValueError as error:
            raise UserError(f"{path}, line {first[label]}: {error}") from error
    bare = [label for label, mark in marks.items() if not mark]
    if bare and set(marks.values()) - {"", OUTSIDE}:
        raise UserError(
            f"{path}, line {first[bare[0]]}: {bare[0]!r} lacks the B- or I- that other labels "
            "have. Write O outside entities. If the line is a header, set `header: true`, and if "
            "a title, start it with '# '."
        )
    if bare and bare[0] == tokens[0].label and counts[bare[0]] == 1:
        raise UserError(
            f"{path}, line {tokens[0].line}: no other row has the label {bare[0]!r}. "
            "If the line is a header, set `header: true`. If a title, start it with '# '."
        )
    if bare and OUTSIDE not in marks.values():
        commonest = counts.most_common(1)[0][0]
        raise UserError(
            f"{path}, line {first[commonest]}: every token is in an entity, most of them "
            f"{commonest!r}. Write O for a token that is in none."
        )
