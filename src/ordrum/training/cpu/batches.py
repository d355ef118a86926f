"""Turning pieces of text into the batches that the kernels take."""

import threading

import numpy as np
from numpy.typing import NDArray

from ordrum.training.backend import Problem
from ordrum.training.cpu import likelihood
from ordrum.training.cpu.examples import draw_noise, draw_spans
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
    """Draws batches into buffers of the calling thread's own."""

    def __init__(self, problem: Problem) -> None:
        text, self._settings = problem.text, problem.settings
        self._ids = np.asarray(text.ids)
        self._boundaries = text.boundaries()
        self._text = text
        self._keep = as_thresholds(keep_within_slices(text, self._settings.subsample))
        self._aliases = [
            alias_table(noise_probabilities(counts, self._settings))
            for counts in text.counts_by_slice()
        ]
        self._buffers = threading.local()

    def draw(self, pieces: NDArray[np.int64], key: int) -> likelihood.SpanBatch:
        """The pieces are of one slice."""
        window, negatives = self._settings.window, self._settings.negatives
        if not hasattr(self._buffers, "words"):
            most = PIECES_IN_A_BATCH * (PIECE + 2 * window) + 1
            self._buffers.words = np.zeros(most, np.int32)
            self._buffers.spans = np.zeros((most, 4), np.int32)
        words, spans = self._buffers.words, self._buffers.spans
        stretches = np.searchsorted(self._boundaries, pieces * PIECE, side="right") - 1
        span_count = draw_spans(
            self._ids, self._boundaries, self._keep, pieces, stretches, window, key, words, spans
        )
        spans = spans[:span_count]
        before = np.concatenate([[0], np.cumsum(spans[:, 2] - spans[:, 1])])
        # Windows that are open at once don't see each other's steps. Words that share n-grams
        # would then all make the same correction, and overshoot.
        is_plain_cbow = self._settings.architecture == "cbow" and not self._settings.subwords
        count = likelihood.STREAMS if is_plain_cbow else 1
        streams = np.searchsorted(before, np.arange(count + 1) * before[-1] // count)
        noise = np.empty((np.diff(before[streams]).max() + 1, negatives), np.int32)
        text, targets, number = self._text, words, self._text.slice_of(pieces)[0]
        draw_noise(self._aliases[number], key + 1 + int(pieces[0]), noise.ravel())
        if isinstance(text, SlicedText):
            inputs, outputs = text.sides(self._settings)
            rows = words[: spans[:, 3].max(initial=0) + 1]
            words, targets = inputs.take(rows), outputs.take(rows)
            noise = outputs[text.first_rows[number] :].take(noise)
        return likelihood.SpanBatch(words, targets, spans, streams, noise, window)
