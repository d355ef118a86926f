"""From a file's tokens to tagged sentences, with the checks that all formats share."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ordrum.errors import UserError
from ordrum.ner.entities import OUTSIDE, TaggedSentence
from ordrum.ner.labels import iob2, parse_label

LONGEST_SENTENCE = 2_000
"""Attention takes memory by the square of this."""


class Token(NamedTuple):
    line: int
    text: str
    label: str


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
