"""What every engine hands back."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ordrum.errors import UserError

Matrix = NDArray[np.float32]


class Diverged(UserError):
    """The learning rate was too high."""


@dataclass(frozen=True)
class Epoch:
    """A value that an engine can't give is None."""

    seconds: float
    tokens_kept: int | None
    loss: float | None
    """The mean negative log likelihood of an example: one target with its negatives."""
    held_out_loss: float | None
    """The same on the held-out pieces, at the end of the epoch."""


@dataclass(frozen=True)
class Model:
    """Rows are in the order of the vocabulary, with a word's n-grams already composed."""

    word: Matrix
    """What `export: word` gives."""
    context: Matrix | None
    """The other side. Hierarchical softmax has none."""
    epochs: list[Epoch]
    save_bin: Callable[[Path], None] | None = None
    """Writes a model with subwords in fastText's format."""
