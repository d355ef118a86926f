"""A trained model's files."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ordrum.files import replacing
from ordrum.training.model import Matrix, Model
from ordrum.training.settings import Settings
from ordrum.vectors.write import write_vectors

_ROWS_AT_ONCE = 1 << 14


def exported(model: Model, counts: NDArray[np.int64], settings: Settings) -> Matrix:
    vectors = model.word
    if settings.export == "sum":
        assert model.context is not None
        vectors = vectors + model.context
    return without_top(vectors, counts, settings.remove_top) if settings.remove_top else vectors


def without_top(vectors: Matrix, counts: NDArray[np.int64], directions: int) -> Matrix:
    """All-but-the-top (Mu and Viswanath 2018), with a word weighted by the root of its count.

    Unweighted, the many rare words would choose the directions.
    """
    weights = np.sqrt(counts) / np.sqrt(counts).sum()
    blocks = [slice(at, at + _ROWS_AT_ONCE) for at in range(0, len(vectors), _ROWS_AT_ONCE)]
    mean = sum(weights[rows] @ vectors[rows] for rows in blocks)
    moments = sum((vectors[rows].T * weights[rows]) @ vectors[rows] for rows in blocks)
    top = np.linalg.eigh(moments - np.outer(mean, mean)).eigenvectors[:, -directions:]
    result = np.empty_like(vectors)
    for rows in blocks:
        centred = vectors[rows] - mean
        result[rows] = centred - centred @ top @ top.T
    return result


def write_model(vectors: Path, words: list[str], model: Model, shown: Matrix, threads: int) -> None:
    """`shown` goes in `vectors`, and the other files beside it, with other suffixes."""
    matrices = {"word": model.word} | ({} if model.context is None else {"context": model.context})
    with replacing(vectors.with_suffix(".npz")) as scratch, scratch.open("wb") as stream:
        np.savez(stream, allow_pickle=False, **matrices)
    if model.save_bin:
        with replacing(vectors.with_suffix(".bin")) as scratch:
            model.save_bin(scratch)
    write_vectors(vectors, words, shown, threads)
