"""The one space in which all slices are compared. Nothing here sees a slice."""

import numpy as np
from numpy.typing import NDArray

from ordrum.corpus.corpus import Corpus
from ordrum.errors import UserError
from ordrum.models.presets import ModelSpec, subsample_for
from ordrum.models.train import Trainer
from ordrum.vectors.units import Matrix
from ordrum.vectors.vectors import Vectors

SMOOTHING = 1e-3
"""A word with this share of the text has half the weight of a rare one (Arora et al. 2017)."""


def schedule(tokens: int) -> dict[str, float]:
    """5 epochs on 5M tokens, up to 20 on less and down to 3 on more; and the subsampling."""
    epochs = round(5 * min(max((5e6 / tokens) ** 0.5, 0.6), 4))
    return {"epochs": epochs, "subsample": subsample_for(tokens, 1e-4)}


def train_space(corpus: Corpus, seed: int, threads: int) -> Vectors:
    """CBOW on all the text, so that nothing has to be aligned."""
    keys = {"dim": 96, "window": 8, "export": "sum", **schedule(len(corpus.ids))}
    recipe = ModelSpec.of("thesis", keys, {}, corpus.policy.language, has_start=False)
    return Trainer(corpus).train(recipe, seed, threads)


def word_weights(corpus: Corpus) -> NDArray[np.float64]:
    return np.asarray(SMOOTHING / (SMOOTHING + corpus.counts / corpus.counts.sum()))


def context_vectors(corpus: Corpus, vectors: Vectors) -> Matrix:
    """What each word adds to a window: centred, and weighted down if it is frequent."""
    rows = np.array([vectors.rows.get(w, vectors.index.get(w, -1)) for w in corpus.words])
    shares = (rows >= 0) * corpus.counts / corpus.counts.sum()
    if shares.sum() < 0.5:
        raise UserError(
            f"vectors: they have only {shares.sum():.0%} of the corpus's tokens. Give vectors of "
            "the same language, or none."
        )
    weights = (rows >= 0) * word_weights(corpus)
    matrix = vectors.matrix[rows]
    matrix -= (weights * shares / (weights @ shares)).astype(np.float32) @ matrix
    matrix *= weights[:, None].astype(np.float32)
    return matrix


def half_whitening(uses: Matrix) -> Matrix:
    """The map that takes each principal direction's variance to its square root.

    Unwhitened, a few topics decide every distance. Fully whitened, noise has as much say.
    """
    variances, directions = np.linalg.eigh(uses.T.astype(np.float64) @ uses)
    floor = max(1e-4 * variances[-1], 1e-30)
    return np.asarray(directions * np.maximum(variances, floor) ** -0.25, np.float32)
