"""The training text as the file of lines that gensim and fastText read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ordrum.errors import UserError
from ordrum.training.text import PIECE, Text

ONE_TOKEN = re.compile(r"[^\0\t-\r ]+")
"""What both libraries read as one word."""
GENSIM_BATCH = 10_000
"""gensim reads lines until it has more tokens than this, and drops the kept ones beyond it."""
FILLER = b" \0"
"""Ends gensim's batch before it overflows: an unknown word to gensim, and a space to fastText."""


@dataclass(frozen=True)
class LineFile:
    path: Path
    lines: int
    tokens: int
    fillers: int


def write_lines(text: Text, seed: int, path: Path, share: int = 0, shares: int = 1) -> LineFile:
    """Write the training pieces in the seed's order, or one of `shares` equal runs of them."""
    _check_words(text.words)
    spelled = np.array([word.encode() for word in text.words], dtype=object)
    shuffled = np.random.default_rng(seed).permutation(text.training_pieces())
    pieces = np.array_split(shuffled, shares)[share]
    boundaries = text.boundaries()
    lines = tokens = fillers = 0
    with path.open("wb") as stream:
        for start in range(0, len(pieces), GENSIM_BATCH // PIECE):
            batch = list(lines_of(text, pieces[start : start + GENSIM_BATCH // PIECE], boundaries))
            size = sum(map(len, batch))
            stream.write(b"\n".join(b" ".join(spelled[line].tolist()) for line in batch))
            stream.write(FILLER * (GENSIM_BATCH + 1 - size) + b"\n")
            lines += len(batch)
            tokens += size
            fillers += GENSIM_BATCH + 1 - size
    return LineFile(path, lines, tokens, fillers)


def lines_of(
    text: Text, pieces: NDArray[np.int64], boundaries: NDArray[np.int64]
) -> Iterator[NDArray[np.int32]]:
    """Each piece, cut at the boundaries. None is longer than either library reads at once."""
    ids = np.asarray(text.ids)  # Slicing is slower on a memmap than on a plain view of it.
    starts = pieces * PIECE
    ends = np.minimum(starts + PIECE, len(ids))
    firsts = np.searchsorted(boundaries, starts, side="right")
    lasts = np.searchsorted(boundaries, ends)
    for start, end, first, last in zip(starts, ends, firsts, lasts, strict=True):
        for left, right in pairwise([start, *boundaries[first:last], end]):
            yield ids[left:right]


def _check_words(words: list[str]) -> None:
    if len(words) < 2:
        raise UserError("The corpus has under two different words. Add text, or lower `min_count`.")
    for word in words:
        if not ONE_TOKEN.fullmatch(word):
            raise UserError(f"gensim and fastText can't read {word!r} in the corpus as one word.")
