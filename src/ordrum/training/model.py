"""What every engine hands back."""

from dataclasses import dataclass, field

from ordrum.errors import UserError
from ordrum.training.settings import Settings
from ordrum.vectors.matrix import Matrix
from ordrum.vectors.ngrams import Ngrams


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
    context: Matrix | None = None
    """The other side. Hierarchical softmax has none."""
    epochs: list[Epoch] = field(default_factory=list)
    ngrams: Ngrams | None = None
    settings: Settings | None = None
    """Those that really ran, if the engine chose any."""
    gpu: str | None = None
    waited: float = 0.0
    """Seconds, for a GPU that another job held."""
