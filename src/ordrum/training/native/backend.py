"""What the training loop asks of a back end."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ordrum.corpus.text import Text
from ordrum.graphs.edges import Edges
from ordrum.training.native.parameters import ThetaLayout
from ordrum.training.schedule import Pass
from ordrum.training.settings import Settings
from ordrum.vectors.matrix import Matrix


@dataclass(frozen=True)
class Problem:
    """All that a back end trains from: the text, the prior's edges and the settings."""

    text: Text
    edges: Edges
    settings: Settings
    layout: ThetaLayout
    device: str = "cpu"
    """The device to train on, by torch's name for it, such as `cuda:0`."""


class Totals(NamedTuple):
    """The summed loss over some text, with the numbers of examples and kept tokens."""

    loss: float = 0.0
    examples: int = 0
    tokens_kept: int = 0

    @classmethod
    def summed(cls, parts: Iterable["Totals"]) -> "Totals":
        return cls(*map(sum, zip(*parts, strict=True)))

    @property
    def mean_loss(self) -> float | None:
        return self.loss / self.examples if self.examples else None


State = dict[str, NDArray[Any]]
"""The arrays from which a back end can resume: "theta", and whatever its optimiser keeps."""


class Backend(Protocol):
    def train(self, part: Pass, progress: Callable[[int], object]) -> Totals:
        """Train on one pass of the text and on the prior, and report pieces done to `progress`."""

    def measure(self, pieces: NDArray[np.int64]) -> Totals:
        """Compute the loss on some pieces without training, with the same examples each time."""

    def theta(self) -> Matrix: ...

    def state(self) -> State: ...

    def close(self) -> None: ...
