"""How large a job's inputs are: as measured once they exist, and as estimated before."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

from ordrum.files import DECOMPRESSORS

BYTES_A_TOKEN = 5.5
PACKING = 2.5
"""How many times larger a text is than its gzip."""


@dataclass(frozen=True)
class TextSize:
    tokens: float
    words: float
    """Those that reach `min_count`."""
    distinct_words: float
    curve: tuple[tuple[float, float], ...]
    """Rank and count of some of the words."""

    def kept_tokens(self, subsample: float) -> float:
        """What subsampling leaves of an epoch."""
        if not subsample:
            return self.tokens
        return sum(n * min(c, math.sqrt(subsample * self.tokens * c)) for n, c in self._bands)

    @cached_property
    def _bands(self) -> list[tuple[float, float]]:
        """How many words have about each count."""
        ends = pairwise([(0, self.curve[0][1]), *self.curve])
        return [
            (min(last, self.words) - first, math.sqrt(most * least))
            for (first, most), (last, least) in ends
            if first < self.words
        ]


@cache
def estimated_text(tokens: float, min_count: int) -> TextSize:
    """By Heaps's and Zipf's laws, with constants that suit Swedish, which has many words."""
    tokens = max(tokens, 1)
    distinct = min(tokens, 8 * tokens**0.68)
    words = max(1, distinct / min_count**0.9)
    ranks = [words ** (step / 20) for step in range(21)]
    top = tokens / (math.log(words) + 1)
    return TextSize(tokens, words, distinct, tuple((rank, top / rank) for rank in ranks))


def measured_text(statistics: Path) -> TextSize | None:
    try:
        return _measured_text(statistics, statistics.stat().st_mtime_ns)
    except (OSError, ValueError, KeyError):
        # The corpus is yet to be built, or to be built again.
        return None


@cache
def _measured_text(statistics: Path, modified: int) -> TextSize:
    figures: dict[str, Any] = json.loads(statistics.read_bytes())
    curve = zip(*(figures["rank_frequency"][key] for key in ("ranks", "counts")), strict=True)
    return TextSize(figures["tokens"], figures["words"], figures["distinct_words"], tuple(curve))


def unpacked_bytes(paths: Iterable[str | Path]) -> float:
    """Of the files that exist, and of those in folders."""
    total = 0.0
    for path in map(Path, paths):
        if path.is_file():
            packed = path.suffix.lower() in (*DECOMPRESSORS, ".zip")
            total += path.stat().st_size * (PACKING if packed else 1)
        elif path.is_dir():
            total += unpacked_bytes(file for file in path.rglob("*") if file.is_file())
    return total
