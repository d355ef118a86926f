"""Describes the sample's files through the public interface, which every release since has."""

import hashlib
import json
from dataclasses import asdict

import numpy as np

import ordrum

VECTORS = (
    *("vectors/plain.vec", "vectors/plain.vec.gz", "vectors/plain.bin", "vectors/plain.bin.xz"),
    *("vectors/plain.npz", "vectors/general.vec.bz2", "vectors/general.bin", "vectors/general.npz"),
    *(f"results/s/vectors/own/pelp/seed1.{suffix}" for suffix in ("vec", "bin", "npz")),
    "results/s/work/vectors/far.store",
)
CORPORA = ("corpus", "results/s/corpora/own", "results/s/corpora/wiki")
CONTRASTS = ("contrast", "results/s/contrasts/periods")


def digest(array):
    return hashlib.sha256(np.ascontiguousarray(array).tobytes()).hexdigest()


def describe_vectors(path):
    vectors = ordrum.load(path)
    return {
        "words": vectors.words,
        "matrix": vectors.matrix.tolist(),
        "sides": {name: digest(side) for name, side in vectors.sides.items()},
        "counts": None if vectors.counts is None else vectors.counts.tolist(),
        "policy": [vectors.policy.language, vectors.policy.recipe],
        "edges": vectors.edges.tolist(),
        "lexicons": sorted(vectors.lexicons),
        "unknown": vectors["hundarnas"].tolist() if vectors.ngrams else None,
        "neighbours": dict(vectors.neighbours("hund", 3)),
    }


def describe_corpus(path):
    corpus = ordrum.Corpus.load(path)
    return {
        "words": corpus.words,
        "counts": corpus.counts.tolist(),
        "ids": digest(corpus.ids),
        "documents": corpus.documents.tolist(),
        "policy": [corpus.policy.language, corpus.policy.recipe],
        "metadata": corpus.metadata.to_dict("list"),
        "texts": [corpus.text(n) for n in range(len(corpus.documents) - 1)],
    }


def describe_contrast(path):
    contrast = ordrum.Contrast.load(path)
    tables = {name: getattr(contrast, name) for name in ("table", "slices", "cosines", "axes")}
    return {name: json.loads(table.to_json()) for name, table in tables.items()} | {
        "shown": {word: asdict(evidence) for word, evidence in contrast.shown.items()}
    }


DESCRIBERS = {
    **dict.fromkeys(VECTORS, describe_vectors),
    **dict.fromkeys(CORPORA, describe_corpus),
    **dict.fromkeys(CONTRASTS, describe_contrast),
}
