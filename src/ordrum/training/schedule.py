"""How every engine meets the text: subsampling, negatives, the order and the learning rate."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ordrum.corpus.text import Text
from ordrum.jit import Kernel
from ordrum.training.settings import Settings


def keep_probabilities(counts: NDArray[np.int64], subsample: float) -> NDArray[np.float64]:
    if not subsample:
        return np.ones(len(counts))
    return np.minimum(1, np.sqrt(subsample * counts.sum() / np.maximum(counts, 1)))


def keep_within_slices(text: Text, subsample: float) -> NDArray[np.float64]:
    return np.concatenate([keep_probabilities(each, subsample) for each in text.counts_by_slice()])


def noise_probabilities(counts: NDArray[np.int64], settings: Settings) -> NDArray[np.float64]:
    """By default negatives come from the text as it is after subsampling."""
    if settings.noise_exponent is None:
        weights = counts * keep_probabilities(counts, settings.subsample)
    else:
        weights = (counts > 0) * np.maximum(counts, 1.0) ** settings.noise_exponent
    return weights / weights.sum()


def as_thresholds(probabilities: NDArray[np.float64]) -> NDArray[np.uint32]:
    """The event happens when 31 random bits are below the threshold."""
    return np.ceil(probabilities * 2**31).astype(np.uint32)


def alias_table(probabilities: NDArray[np.float64]) -> NDArray[np.uint32]:
    """Walker's method: pick a row evenly, then itself below column 0, or else column 1."""
    shares = probabilities * len(probabilities)
    aliases = np.arange(len(shares), dtype=np.uint32)
    _level(shares, aliases, np.argsort(shares, kind="stable"))
    return np.column_stack([as_thresholds(np.clip(shares, 0, 1)), aliases])


@Kernel
def _level(
    shares: NDArray[np.float64], aliases: NDArray[np.uint32], rising: NDArray[np.int64]
) -> None:
    """Fill each short row from the tallest; a donor that falls short is filled from the next."""
    low, high = 0, len(rising) - 1
    while low < high:
        if shares[rising[high]] < 1:
            short = rising[high]
            high -= 1
        else:
            short = rising[low]
            low += 1
        aliases[short] = rising[high]
        shares[rising[high]] -= 1 - shares[short]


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
