"""Which documents and tokens a corpus keeps: `sample`, then `max_tokens`."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ordrum.corpus.encoder import BREAK, Encoded
from ordrum.corpus.settings import TextSettings


class Selection:
    """Takes batches in order. Where they were cut makes no difference to what it keeps."""

    def __init__(self, settings: TextSettings) -> None:
        self.tokens = 0
        self.tokens_seen = 0
        self.documents_seen = 0
        self.documents_kept = 0
        self.metadata: dict[int, Mapping[str, Any]] = {}
        """Of the last batch, by a document's number among all that were kept."""
        self.pieces: list[int] = []
        """Of the last batch: how many BREAKs stand before each kept document's first word."""
        self.lengths = self.taken = np.zeros(0, np.intp)
        """Of the last batch: how many tokens each piece has, and how many of them are kept."""
        self.pages_kept = 0
        self.pages_dropped: Counter[str] = Counter()
        self.dump_files: set[Path] = set()
        self._share = settings.sample
        self._max_tokens = settings.max_tokens
        self._random = np.random.default_rng(settings.sample_seed)
        self._inside_document = False
        self._keeps_document = False

    @property
    def is_full(self) -> bool:
        return self.tokens == self._max_tokens

    def take(self, batch: Encoded) -> NDArray[np.int32]:
        """The ids to keep, with one BREAK before each document."""
        ids = np.concatenate([np.full(1, BREAK, np.int32), batch.ids])
        # A piece is the words after a BREAK. The first may go on with the last batch's document.
        lengths = np.diff(np.flatnonzero(ids == BREAK), append=len(ids)) - 1
        starts, goes_on = lengths > 0, self._inside_document
        self._inside_document = bool(starts[-1]) or (goes_on and len(lengths) == 1)
        starts[0] &= not goes_on
        with_words = int(starts.sum())
        self.tokens_seen += int(lengths.sum())
        self.documents_seen += with_words

        taken = lengths
        if self._share < 1:
            keeps = np.append(self._keeps_document, self._random.random(with_words) < self._share)
            self._keeps_document = bool(keeps[-1])
            taken = lengths * keeps[np.cumsum(starts)]
        sampled = int(np.count_nonzero(taken[starts]))

        if self._max_tokens is not None:
            taken = np.diff(np.cumsum(taken).clip(max=self._max_tokens - self.tokens), prepend=0)
        self.tokens += int(taken.sum())
        self.lengths, self.taken = lengths, taken
        starts &= taken > 0
        self.pieces = np.flatnonzero(starts).tolist()
        kept = len(self.pieces)

        rows = [batch.metadata[piece - 1] for piece in self.pieces] if batch.metadata else []
        self.metadata = dict(enumerate(rows, self.documents_kept))
        self.documents_kept += kept
        if batch.dump_file:
            self.dump_files.add(batch.dump_file)
        self.pages_dropped += batch.dropped
        if batch.articles:
            self.pages_kept += kept
            self.pages_dropped += Counter(
                empty=batch.articles - with_words,
                sample=with_words - sampled,
                max_tokens=sampled - kept,
            )
        runs = np.column_stack([~starts, starts + taken, lengths - taken])
        return ids[np.repeat(np.tile([False, True, False], len(runs)), runs.ravel())]
