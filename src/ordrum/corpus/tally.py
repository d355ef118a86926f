"""Exact counts of every word, gathered from the encoders."""

from array import array
from collections.abc import Iterable
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from ordrum.corpus.encoder import BREAK, BREAK_MARK, Encoded
from ordrum.corpus.interner import NEWLINE, Interner
from ordrum.text.phrases import AFTER_STOP
from ordrum.text.policy import STOP, TextPolicy


class Tally:
    """Counts words under one id each, whichever encoder saw them. The ids depend on timing."""

    def __init__(self) -> None:
        self._words = Interner(NEWLINE)
        self._counts = array("q")
        self._ids_by_encoder: dict[int, array[int]] = {}
        self._is_after_stop = False
        self.ids([BREAK_MARK, STOP.encode()])

    def __len__(self) -> int:
        return len(self._words) - 2

    def add(self, batch: Encoded, kept: NDArray[np.int32]) -> NDArray[np.int32]:
        """Count the ids that are kept of a batch, and return them as the tally's own.

        They keep their AFTER_STOP, and the first gets one if the last batch ended in punctuation.
        """
        if batch.is_compiled:
            self._words.compile()
        own_ids = self._ids_by_encoder.setdefault(batch.encoder, array("i"))
        del own_ids[batch.first_new_id :]  # An encoder whose cache was full has started again.
        own_ids.frombytes(self.ids([batch.new_words]).tobytes())
        ids = np.frombuffer(own_ids, np.int32).take(kept & ~AFTER_STOP)
        self.count(ids)
        ids |= kept & AFTER_STOP
        if self._is_after_stop and len(ids) and ids[0] != BREAK:
            ids[0] |= AFTER_STOP
        self._is_after_stop = batch.ends_with_stop or (self._is_after_stop and not len(batch.ids))
        return ids

    def ids(self, words: Iterable[bytes]) -> NDArray[np.int32]:
        """The id of each word. One that had none gets one, with a count of zero."""
        ids = self._words.add(NEWLINE.join(words))
        self._counts.frombytes(bytes(8 * (len(self._words) - len(self._counts))))
        return ids

    def count(self, ids: NDArray[np.int32]) -> None:
        np.add.at(np.frombuffer(self._counts, np.int64), ids, 1)
        self._counts[BREAK] = 0

    def containing(self, part: bytes) -> NDArray[np.intp]:
        """The ids of the words that have this part."""
        before = self._words.lines().split(part)[:-1]
        return np.unique(np.cumsum([text.count(NEWLINE) for text in before], dtype=np.intp))

    def merge(self, old: NDArray[np.intp], new: NDArray[np.int32]) -> None:
        """Move the counts of the `old` ids to the `new`."""
        counts = np.frombuffer(self._counts, np.int64)
        moved, counts[old] = counts[old], 0
        np.add.at(counts, new, moved)

    def start_again(self) -> None:
        """Set all counts to zero."""
        self._counts = array("q", bytes(8 * len(self._words)))

    def words(self, ids: NDArray[np.integer]) -> list[bytes]:
        lines = self._words.lines()
        ends = np.append(-1, np.flatnonzero(np.frombuffer(lines, np.uint8) == ord(NEWLINE)))
        spans = zip(ends[ids].tolist(), ends[ids + 1].tolist(), strict=True)
        return [lines[before + 1 : end] for before, end in spans]

    def counts(self) -> NDArray[np.int64]:
        """The count of each id."""
        return np.array(self._counts, np.int64)

    def ranked(
        self, min_count: int, max_words: int | None, policy: TextPolicy
    ) -> tuple[list[bytes], NDArray[np.intp]]:
        """The vocabulary's words and their ids, by falling count and then by code point."""
        counts = self.counts()
        ids = np.flatnonzero(counts >= min_count)
        words = self.words(ids)
        order = np.array(sorted(range(len(words)), key=words.__getitem__), np.intp)
        order = order[np.argsort(-counts[ids[order]], kind="stable")]
        wanted = (n for n in order.tolist() if not policy.is_stop_word(words[n].decode()))
        kept = list(islice(wanted, max_words))
        return list(map(words.__getitem__, kept)), ids[kept]
