"""What a training engine is."""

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
OPTIONAL_KEYS = (*PRIOR_KEYS, *DEVICE_KEYS, "start", "subwords", "loss")


@dataclass
class Engine(Extension):
    """A trainer. A subclass gives `name` and `train`, and is made anew for each model."""

    registry = ENGINES
    takes: ClassVar[Collection[str]] = ()
    """Which of `OPTIONAL_KEYS` it honours. A model that sets another is refused."""
    slowdown: ClassVar[float] = 10
    """Its time for an epoch against ordrum's own, which sizes a cluster's job."""

    scratch: Path
    """An empty folder, which is removed afterwards."""
    edges: Edges = field(default_factory=Edges.none)
    start: Matrix | None = None
    """A first vector for each word, or zeros where there is none."""
    checkpoint: "Checkpoint | None" = None

    def train(self, text: Text, settings: Settings) -> Model:
        raise NotImplementedError

    @classmethod
    def libraries(cls, settings: Settings) -> Sequence[str]:
        """The packages whose versions a model's record shows."""
        return ()

    @classmethod
    def needs(cls, settings: Settings) -> Sequence[str]:
        """The packages that it can't train without, which are looked for before any work."""
        return cls.libraries(settings)

    @classmethod
    def modules(cls, settings: Settings) -> Sequence[str]:
        """What it loads by name, so that an edit there trains its models again."""
        return ()

    @classmethod
    def conflicts(cls, settings: Settings, stated: Collection[str]) -> Iterator[str]:
        """A sentence for each setting that it would ignore. `stated` are those asked for."""
        for key in (key for key in OPTIONAL_KEYS if key in stated and key not in cls.takes):
            if key in PRIOR_KEYS:
                yield f"{cls.name} has no prior: remove `{key}`, or use `engine: ordrum`."
            elif key == "device":
                yield f"{cls.name} runs on the CPU only: remove `device`."
            elif key == "loss":
                yield f"{cls.name} has no hierarchical softmax: remove `loss`, or use gensim."
            else:
                yield f"{cls.name} can't honour `{key}`: remove it, or use `engine: ordrum`."
