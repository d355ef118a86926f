"""What an engine returns: the trained matrices, and figures for each epoch."""

from dataclasses import dataclass, field

from ordrum.errors import UserError
from ordrum.training.settings import Settings
from ordrum.vectors.matrix import Matrix
from ordrum.vectors.ngrams import Ngrams


class Diverged(UserError):
    """Training diverged, because the learning rate was too high."""


@dataclass(frozen=True)
class Epoch:
    """The time and loss of one epoch. A figure that the engine can't give is None."""

    seconds: float
    tokens_kept: int | None
    loss: float | None
    """The mean negative log likelihood of an example: one target with its negatives."""
    held_out_loss: float | None
    """The mean loss of an example in the held-out text, at the end of the epoch."""


@dataclass(frozen=True)
class Model:
    """The result of one training. Each matrix has a row for each word of the vocabulary."""

    word: Matrix
    """The word vectors. With subwords, each already includes its n-grams."""
    context: Matrix | None = None
    """The context vectors. Hierarchical softmax has none."""
    epochs: list[Epoch] = field(default_factory=list)
    ngrams: Ngrams | None = None
    settings: Settings | None = None
    """The settings that the engine ran with, if it chose some values itself."""
    gpu: str | None = None
    waited: float = 0.0
    """The seconds spent waiting for a GPU that another job held."""
