"""Writing vectors with n-grams in fastText's binary format, version 12."""

import struct
from dataclasses import asdict
from typing import IO, TYPE_CHECKING

import numpy as np

from ordrum.training.ngrams import Ngrams
from ordrum.training.settings import Settings
from ordrum.vectors.formats import FASTTEXT_MAGIC

if TYPE_CHECKING:
    from ordrum.vectors.vectors import Vectors

_VERSION = 12
_LOSSES = {"hierarchical-softmax": 1, "negative-sampling": 2}
_ARCHITECTURES = {"cbow": 1, "skipgram": 2}
_ROWS_PER_CHUNK = 1 << 15


def write_fasttext(stream: IO[bytes], vectors: "Vectors", ngrams: Ngrams) -> None:
    """A reader composes the rows of `vectors.matrix`, however those were made."""
    settings = asdict(Settings()) | vectors.record.get("settings", {})
    (words, dim), counts = vectors.matrix.shape, vectors.frequencies
    min_count, word_ngrams, update_rate = int(counts.min()), 1, 100
    stream.write(FASTTEXT_MAGIC + struct.pack("<i", _VERSION))
    stream.write(struct.pack("<3i", dim, settings["window"], settings["epochs"]))
    stream.write(struct.pack("<3i", min_count, settings["negatives"], word_ngrams))
    stream.write(
        struct.pack("<2i", _LOSSES[settings["loss"]], _ARCHITECTURES[settings["architecture"]])
    )
    stream.write(struct.pack("<4i", ngrams.buckets, *ngrams.lengths, update_rate))
    stream.write(struct.pack("<d", settings["subsample"]))

    labels, not_pruned = 0, -1
    stream.write(struct.pack("<3i", words, words, labels))
    stream.write(struct.pack("<2q", int(counts.sum()), not_pruned))
    for word, count in zip(vectors.words, counts.tolist(), strict=True):
        stream.write(word.encode() + struct.pack("<xqx", count))

    stream.write(struct.pack("<x2q", words + ngrams.buckets, dim))
    for start in range(0, words, _ROWS_PER_CHUNK):
        # A word's vector is the mean of its own row and its n-grams' rows.
        sums, parts = ngrams.sums(vectors.words[start : start + _ROWS_PER_CHUNK])
        own = (parts + 1) * vectors.matrix[start : start + _ROWS_PER_CHUNK] - sums
        stream.write(own.astype("<f4").tobytes())
    for start in range(0, ngrams.buckets, _ROWS_PER_CHUNK):
        stream.write(ngrams.block(start, start + _ROWS_PER_CHUNK).astype("<f4").tobytes())

    stream.write(struct.pack("<x2q", words, dim))
    context = vectors.sides.get("context", np.zeros((words, dim), np.float32))
    stream.write(context.astype("<f4", copy=False).tobytes())
