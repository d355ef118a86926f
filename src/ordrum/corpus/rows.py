"""Which row of a table, or item of an iterable, each document of a corpus came from."""

import logging
from collections import Counter
from typing import TYPE_CHECKING

import numpy as np

from ordrum.corpus import store
from ordrum.corpus.metadata import index_as_bytes
from ordrum.corpus.selection import Selection
from ordrum.formats.format import Batch, Documents

if TYPE_CHECKING:
    import pandas as pd

logger = logging.getLogger(__name__)

BLOCK_DOCUMENTS = 1 << 12


class RowNumbers:
    """Numbers the rows through all the tables, and counts those that are dropped.

    Beside tables, a document that is no row gets a negative number, which no row has.
    """

    def __init__(self, files: store.CorpusFileSet) -> None:
        self._files = files
        self._numbers = files.scratch()
        """int64 for each selected document: its row's number plus one, or 0 if it is no row."""
        self._seen = 0
        self._dropped: Counter[str] = Counter()
        self._labels: list[tuple[int, pd.Index]] = []
        """For the batches that have labels: the first selected document, and the labels."""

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

    def finish(self, remain: bytearray, origin: str, min_count: int) -> None:
        """Write the index of the documents that `remain` has a 1 for, and report the other rows."""
        rare = f"with only words under min_count = {min_count}"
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
