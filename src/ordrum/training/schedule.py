"""The order and the learning rates in which every back end meets the text."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ordrum.training.settings import Settings
from ordrum.training.text import Text

PASSES = 8
"""Parts of an epoch. The graph takes a step after each, and a checkpoint can follow."""
SHRINKING_PASS = PASSES // 2 - 1
"""Lambda0 touches every row, which is too slow for every pass. It acts in mid-epoch."""


@dataclass(frozen=True)
class Pass:
    number: int
    """Counted over the whole run, from 0."""
    pieces: NDArray[np.int64]
    key: int
    """Seeds the epoch's random draws."""
    passes: int

    def decay(self, done: float = 0.5) -> float:
        """The share of the learning rate that is left when `done` of this pass is done."""
        return 1 - (self.number + done) / self.passes

    @property
    def shrinks(self) -> bool:
        return self.number % PASSES == SHRINKING_PASS


def passes(text: Text, settings: Settings, first: int = 0) -> Iterator[Pass]:
    for epoch in range(first // PASSES, settings.epochs):
        random = np.random.default_rng([settings.seed, epoch + 1])
        key = int(random.integers(2**62))
        parts = np.array_split(random.permutation(text.training_pieces()), PASSES)
        for number, pieces in enumerate(parts, epoch * PASSES):
            if number >= first:
                yield Pass(number, pieces, key, settings.epochs * PASSES)


def first_rate(settings: Settings) -> float:
    return adam_rate(settings) if settings.backend == "torch" else sgd_rate(settings)


def adam_rate(settings: Settings) -> float:
    # A lone word's vector must grow about as long as the sum of a window's.
    return settings.learning_rate or (0.02 if settings.architecture == "skipgram" else 0.005)


def sgd_rate(settings: Settings) -> float:
    if settings.learning_rate:
        return settings.learning_rate
    if settings.architecture == "skipgram":
        return 0.05
    # Every word of a summed window takes the whole step, so a wide one would overshoot.
    return 0.025 * min(1, 10 / settings.window)
