"""Saving one of our subword models in fastText's binary format, version 12."""

import struct
from pathlib import Path

import numpy as np

from ordrum.training.backend import Problem
from ordrum.training.model import Matrix

_MAGIC, _VERSION = 793712314, 12
_NEGATIVE_SAMPLING = 2
_ARCHITECTURES = {"cbow": 1, "skipgram": 2}
_ROWS_AT_ONCE = 1 << 15


def save_bin(problem: Problem, theta: Matrix, path: Path) -> None:
    text, settings, layout = problem.text, problem.settings, problem.layout
    assert settings.subwords and layout.subwords
    min_count, word_ngrams, update_rate = int(text.counts.min()), 1, 100
    with path.open("wb") as stream:
        stream.write(struct.pack("<2i", _MAGIC, _VERSION))
        stream.write(struct.pack("<3i", settings.dim, settings.window, settings.epochs))
        stream.write(struct.pack("<3i", min_count, settings.negatives, word_ngrams))
        stream.write(struct.pack("<2i", _NEGATIVE_SAMPLING, _ARCHITECTURES[settings.architecture]))
        stream.write(struct.pack("<4i", settings.buckets, *settings.subwords, update_rate))
        stream.write(struct.pack("<d", settings.subsample))

        labels, not_pruned = 0, -1
        stream.write(struct.pack("<3i", layout.words, layout.words, labels))
        stream.write(struct.pack("<2q", len(text.ids), not_pruned))
        for word, count in zip(text.words, text.counts.tolist(), strict=True):
            stream.write(word.encode() + struct.pack("<xqx", count))

        stream.write(struct.pack("<x2q", layout.words + settings.buckets, layout.dim))
        stream.write(theta[layout.inputs : layout.inputs + layout.words, : layout.dim].tobytes())
        used = layout.subwords.buckets
        for start in range(0, settings.buckets, _ROWS_AT_ONCE):
            # An n-gram that training never met says nothing about a word: its row is zero.
            block = np.zeros((min(_ROWS_AT_ONCE, settings.buckets - start), layout.dim), "<f4")
            low, high = np.searchsorted(used, [start, start + len(block)])
            block[used[low:high] - start] = theta[layout.ngrams :][low:high, : layout.dim]
            stream.write(block.tobytes())

        stream.write(struct.pack("<x2q", layout.words, layout.dim))
        stream.write(layout.output_vectors(theta).tobytes())
