"""Turning pieces of text into the batches that the kernels take."""

import numpy as np
from numpy.typing import NDArray

from ordrum.training.backend import Problem
from ordrum.training.cpu.examples import GAP, draw_noise, draw_streams, most_positions
from ordrum.training.cpu.likelihood import STREAMS, KernelBatch
from ordrum.training.sampling import (
    alias_table,
    as_thresholds,
    keep_within_slices,
    noise_probabilities,
)
from ordrum.training.slices import SlicedText
from ordrum.training.text import PIECE

PIECES_IN_A_BATCH = 128


class BatchDrawer:
    def __init__(self, problem: Problem) -> None:
        self._text, self._settings = text, settings = problem.text, problem.settings
        self._ids = np.asarray(text.ids)
        self._boundaries = text.boundaries()
        keep = keep_within_slices(text, settings.subsample)
        # Rare words are always kept. They share the last threshold, so the rest stay in the cache.
        self._keep = as_thresholds(keep[: np.flatnonzero(keep < 1).max(initial=0) + 2])
        self._aliases = [
            alias_table(noise_probabilities(counts, settings)).view("<u8").ravel()
            for counts in text.counts_by_slice()
        ]
        # Windows that are open at once don't see each other's steps. Words that share n-grams
        # would then all make the same correction, and overshoot.
        self._streams = STREAMS if settings.architecture == "cbow" and not settings.subwords else 1

    def draw(self, pieces: NDArray[np.int64], key: int) -> KernelBatch:
        """The pieces are of one slice."""
        text, window = self._text, self._settings.window
        stretches, lasts = (
            np.searchsorted(self._boundaries, np.add.outer([0, 1], pieces) * PIECE, "right") - 1
        )
        most = most_positions(
            -(-len(pieces) // self._streams), (lasts - stretches).max() + 1, window
        )
        both = np.empty((2, most, self._streams), np.int32)
        length, kept = draw_streams(
            self._ids, self._boundaries, self._keep, pieces, stretches, window, key, *both
        )
        words, targets = both[:, :length]
        number = text.slice_of(pieces)[0]
        noise = np.empty((min(length, kept) + 1, self._settings.negatives), np.int32)
        draw_noise(self._aliases[number], key + 1 + int(pieces[0]), noise.ravel())
        if isinstance(text, SlicedText):
            inputs, outputs = text.sides(self._settings)
            words = np.where(words == GAP, GAP, inputs.take(words))
            targets = np.where(targets == GAP, GAP, outputs.take(targets))
            noise = outputs[text.first_rows[number] :].take(noise)
        return KernelBatch(words, targets, noise, window, kept)
