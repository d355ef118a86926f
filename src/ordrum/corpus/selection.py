"""Which documents and tokens a corpus keeps, and the row that each document came from."""

import logging
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ordrum.corpus import store
from ordrum.corpus.encoder import BREAK, Encoded
from ordrum.corpus.formats.format import Batch, Documents
from ordrum.corpus.settings import TextSettings
from ordrum.corpus.store import index_as_bytes

if TYPE_CHECKING:
    import pandas as pd

logger = logging.getLogger(__name__)

BLOCK_DOCUMENTS = 1 << 12


class Selection:
    """Applies `sample` and `max_tokens` to batches in order, wherever those were cut."""

    def __init__(self, settings: TextSettings) -> None:
        self.tokens = 0
        self.tokens_seen = 0
        self.documents_seen = 0
        self.documents_kept = 0
        self.metadata: dict[int, Mapping[str, Any]] = {}
        """The last batch's metadata, by each document's number among all that were kept."""
        self.pieces: list[int] = []
        """For each document kept from the last batch, the number of BREAKs before its first
        word."""
        self.lengths = self.taken = np.zeros(0, np.intp)
        """The number of tokens in each piece of the last batch, and the number that are kept."""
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
        """Return the ids to keep from a batch, with one BREAK before each document."""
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

        given = batch.metadata
        rows = [given[min(piece, len(given)) - 1] for piece in self.pieces] if any(given) else []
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


class RowNumbers:
    """Numbers the rows through all the tables, and counts those that are dropped.

    Beside tables, a document that is no row gets a negative number, which no row has.
    """

    def __init__(self, files: store.CorpusFileSet) -> None:
        self._files = files
        self._numbers = files.scratch()
        """A file with each selected document's row number plus one as int64, or 0 if it is no
        row."""
        self._seen = 0
        self._dropped: Counter[str] = Counter()
        self._labels: list[tuple[int, pd.Index]] = []
        """The first selected document and the row labels of each batch that has labels."""

    def add(self, batch: Batch, selection: Selection) -> None:
        """Note the batch that `selection` has just taken."""
        if not (isinstance(batch, Documents) and batch.are_rows):
            return
        kept = np.array(selection.pieces, np.int64) - 1
        first = selection.documents_kept - len(kept)
        self._numbers.seek(8 * first)
        self._numbers.write((self._seen + kept + 1).data)
        if batch.labels is not None:
            self._labels.append((first, batch.labels.take(kept)))
        read = int(kept[-1]) + 1 if selection.is_full else len(batch.documents)
        with_words = int(np.count_nonzero(selection.lengths[1 : read + 1]))
        unwanted = sum(place < read for place in batch.unwanted)
        self._seen += read
        self._dropped["without a word"] += read - with_words - unwanted
        self._dropped["outside `where`"] += unwanted
        self._dropped["outside the `sample`"] += with_words - len(kept)

    def finish(self, remain: bytearray, origin: str, settings: TextSettings) -> None:
        """Write the index of the documents that `remain` has a 1 for, and report the other rows."""
        rare = f"with only words under min_count = {settings.min_count}"
        if settings.max_words or settings.stop_words:
            rare = "with no word of the vocabulary"
        rare_rows = self._write(remain) if self._seen else 0
        if dropped := self._dropped + Counter({rare: rare_rows}):
            causes = ", ".join(f"{count:,} {cause}" for cause, count in dropped.items())
            logger.warning(
                f"{origin}: left out {dropped.total():,} of {self._seen:,} rows: {causes}."
            )
        if others := remain.count(0) - rare_rows:
            logger.info(f"{origin}: left out {others:,} of {len(remain):,} documents, {rare}.")

    def _write(self, remain: bytearray) -> int:
        """Write the numbers and any labels. Return how many selected rows don't remain."""
        self._numbers.truncate(8 * len(remain))
        numbers, remains = np.memmap(self._numbers, np.int64, "r"), np.frombuffer(remain, bool)
        gone = 0
        with store.growing_array(self._files[store.ROWS], "<i8") as append:
            for start in range(0, len(remains), BLOCK_DOCUMENTS):
                block, stays = (a[start : start + BLOCK_DOCUMENTS] for a in (numbers, remains))
                append((np.where(block, block, -start - np.arange(len(block))) - 1)[stays])
                gone += int(np.count_nonzero(block[~stays]))
        if self._labels:
            self._files[store.LABELS].write(index_as_bytes(self._labelled(remain)))
        return gone

    def _labelled(self, remain: bytearray) -> "pd.Index":
        """The rows' numbers, with a table's own labels in their place where it has any."""
        import pandas as pd

        numbers, remains = store.mapped_array(self._files[store.ROWS]), np.frombuffer(remain, bool)
        before = np.append(0, np.cumsum(remains))
        parts, end = [], 0
        for start, labels in self._labels:
            parts.append(pd.Index(numbers[before[end] : before[start]]))
            end = start + len(labels)
            parts.append(labels[remains[start:end]])
        first, *rest = filter(len, [*parts, pd.Index(numbers[before[end] :])])
        return first.append(rest)
