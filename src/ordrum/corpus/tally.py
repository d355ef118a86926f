"""Exact counts of every word, gathered from the encoders."""

from array import array
from collections import defaultdict
from itertools import compress, count

import numpy as np
from numpy.typing import NDArray

from ordrum.corpus.encoder import BREAK, Encoded


class Tally:
    """Gives each word one id, whichever encoder saw it. These ids depend on the workers' timing."""

    def __init__(self) -> None:
        self._ids: dict[bytes, int] = defaultdict(count(BREAK + 1).__next__)
        self._counts = array("q", [0])
        self._ids_by_encoder: dict[int, array[int]] = {}

    def __len__(self) -> int:
        return len(self._ids)

    def add(self, batch: Encoded, kept: NDArray[np.int32]) -> NDArray[np.int32]:
        """Count the ids that are kept of a batch, and return them as the tally's own."""
        own_ids = self._ids_by_encoder.setdefault(batch.encoder, array("i", [BREAK]))
        del own_ids[batch.first_new_id :]  # An encoder whose cache was full has started again.
        own_ids.extend(map(self._ids.__getitem__, batch.new_words))
        self._counts.extend([0] * (len(self._ids) + 1 - len(self._counts)))
        ids = np.frombuffer(own_ids, np.int32)[kept]
        self.count(ids)
        return ids

    def count(self, ids: NDArray[np.int32]) -> None:
        np.add.at(np.frombuffer(self._counts, np.int64), ids[ids != BREAK], 1)

    def start_again(self, new_words: list[bytes]) -> list[int]:
        """Set all counts to zero, and give these words ids too."""
        ids = list(map(self._ids.__getitem__, new_words))
        self._counts = array("q", bytes(8 * (len(self._ids) + 1)))
        return ids

    def find(self, word: bytes) -> int:
        """The word's id, or BREAK if it has none."""
        return self._ids.get(word, BREAK)

    def words(self) -> list[bytes]:
        """The word of each id."""
        return [b"", *self._ids]

    def counts(self) -> NDArray[np.int64]:
        """The count of each id."""
        return np.array(self._counts, np.int64)

    def ranked(self, min_count: int) -> tuple[list[bytes], NDArray[np.int64]]:
        """The frequent words and their ids, by falling count and then by code point."""
        counts = self.counts()
        words = sorted(compress(self._ids, counts[1:] >= min_count))
        ids = np.fromiter(map(self._ids.__getitem__, words), np.int64)
        order = np.argsort(-counts[ids], kind="stable")
        return [words[index] for index in order], ids[order]
