"""The base class of the training engines, both built-in and plug-ins."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from ordrum.corpus.text import Text
from ordrum.graphs.edges import Edges
from ordrum.registry import ENGINES, Extension
from ordrum.training.model import Model
from ordrum.training.settings import Settings
from ordrum.vectors.matrix import Matrix

if TYPE_CHECKING:
    from ordrum.training.native.checkpoint import Checkpoint

PRIOR_KEYS = ("graphs", "lambda0", "lambda1", "strengths", "tie_contexts")
DEVICE_KEYS = ("device", "backend", "batch_size")
OPTIONAL_KEYS = (
    *PRIOR_KEYS,
    *DEVICE_KEYS,
    "start",
    "subwords",
    "rate_exponent",
    "loss",
    "like_fasttext",
)


@dataclass
class Engine(Extension):
    """Trains a vector for each word. A subclass gives `name` and `train`, and is used once."""

    registry = ENGINES
    takes: ClassVar[Collection[str]] = ()
    """The `OPTIONAL_KEYS` that the engine honours. A model that sets another is refused."""
    has_affixes: ClassVar[bool] = False
    """Whether the engine's `subwords` can be `affixes`, besides the lengths of n-grams."""
    slowdown: ClassVar[float] = 10
    """How many times longer an epoch takes than with ordrum's engine. It sizes a cluster's job."""

    scratch: Path
    """An empty folder for temporary files, which must be closed when `train` returns."""
    edges: Edges = field(default_factory=Edges.none)
    start: Matrix | None = None
    """The vector that each word starts training from, or zeros for a word that has none."""
    checkpoint: "Checkpoint | None" = None

    def train(self, text: Text, settings: Settings) -> Model:
        raise NotImplementedError

    @classmethod
    def libraries(cls, settings: Settings) -> Sequence[str]:
        """List the packages whose versions go in a trained model's record."""
        return ()

    @classmethod
    def needs(cls, settings: Settings) -> Sequence[str]:
        """List the packages that must be installed. They are looked for before any work."""
        return cls.libraries(settings)

    @classmethod
    def modules(cls, settings: Settings) -> Sequence[str]:
        """List the code that the engine imports by name, so that an edit there retrains models."""
        return ()

    @classmethod
    def conflicts(cls, settings: Settings, stated: Collection[str]) -> Iterator[str]:
        """Yield an error message for each of the `stated` keys that the engine would ignore."""
        for key in (key for key in OPTIONAL_KEYS if key in stated and key not in cls.takes):
            if key in PRIOR_KEYS:
                yield f"{cls.name} has no prior: remove `{key}`, or use `engine: ordrum`."
            elif key == "device":
                yield f"{cls.name} runs on the CPU only: remove `device`."
            elif key == "loss":
                yield f"{cls.name} has no hierarchical softmax: remove `loss`, or use ordrum."
            else:
                yield f"{cls.name} can't honour `{key}`: remove it, or use `engine: ordrum`."
        if settings.subwords == "affixes" and "subwords" in cls.takes and not cls.has_affixes:
            yield f"{cls.name} has no affixes: give `subwords: [3, 6]`, or use `engine: ordrum`."
