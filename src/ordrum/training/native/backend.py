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
    text: Text
    edges: Edges
    settings: Settings
    layout: ThetaLayout
    device: str = "cpu"
    """As torch names it."""


class Totals(NamedTuple):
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
"""All that a back end needs to go on: "theta", and whatever its optimiser keeps."""


class Backend(Protocol):
    def train(self, part: Pass, progress: Callable[[int], object]) -> Totals:
        """Take a pass's steps, on the likelihood and on the prior. `progress` counts pieces."""

    def measure(self, pieces: NDArray[np.int64]) -> Totals:
        """The loss on the same examples each time, with nothing learnt."""

    def theta(self) -> Matrix: ...

    def state(self) -> State: ...

    def close(self) -> None: ...
