"""Cutting texts in memory into word ids, by the same fast path as a corpus is read."""

import sys
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ordrum.corpus.encoder import BREAK, Encoder, Ids, Packed, token_lines
from ordrum.text.policy import TextPolicy

MARKS = 3
"""The number of ids at the start that stand for no token."""
_BATCH_CHARACTERS = 1 << 20

Texts = Sequence[str | Sequence[str]]


class Tokens(NamedTuple):
    """Texts as ids among their own distinct words."""

    words: list[str]
    """The distinct words, after a line break for each of the MARKS."""
    ids: Ids
    """Each text's ids, between two BREAKs. With phrases, an id may have AFTER_STOP added."""
    has_lists: bool
    """Whether any text was a list of tokens, which no policy has spelled."""

    def bounds(self) -> NDArray[np.intp]:
        """Find the place of each BREAK."""
        return np.flatnonzero(self.ids == BREAK)


class _TextEncoder(Encoder):
    """An encoder that needs no corpus to settle a hyphen, and keeps a line of one token."""

    def _text_ids(self, text: bytes) -> Ids:
        return self._running.ids(self._policy.join_chunks(text))


def text_batches(texts: Texts, characters: int) -> list[Texts]:
    """Group texts into batches of about so many characters, or tokens."""
    ends = np.cumsum(np.fromiter(map(len, texts), np.int64) + 1)
    starts = np.flatnonzero(np.diff(ends // characters, prepend=-1)).tolist()
    return [texts[start:end] for start, end in pairwise([*starts, len(texts)])]


def tokenise(texts: Texts, policy: TextPolicy) -> Tokens:
    """Cut strings into tokens as `policy.tokens` does. Lists of tokens stay as they are."""
    encoder = _TextEncoder(policy, sys.maxsize, False)
    if len(batches := text_batches(texts, _BATCH_CHARACTERS)) > 1:
        encoder.compile()
    ids, words, has_lists = [np.full(1, BREAK, np.int32)], [], False
    for batch in batches:
        are_tokens = [not isinstance(text, str) for text in batch]
        has_lists |= any(are_tokens)
        lines = [
            (t if isinstance(t, str) else token_lines(t)).encode("utf-8", "replace") for t in batch
        ]
        encoded = encoder.encode(Packed(lines, [], are_tokens))
        ids.append(encoded.ids[1:])
        words += encoded.new_words.decode(errors="replace").split("\n")[:-1]
    words[:MARKS] = "\n" * MARKS
    return Tokens(words, np.concatenate(ids), has_lists)
