"""What our back ends share: subsampling, windows, negatives, the text's order and the rate."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ordrum.corpus.text import Text
from ordrum.jit import Kernel
from ordrum.training.settings import Settings

PASSES = 8
"""The number of parts in an epoch. After each, the prior steps and a checkpoint may be saved."""
SHRINKING_PASS = PASSES // 2 - 1
"""The one pass of each epoch in which `lambda0` shrinks all rows, which is slow."""
FASTTEXT_NOISE_EXPONENT = 0.5


def keep_probabilities(
    counts: NDArray[np.int64], subsample: float, is_mild: bool = False
) -> NDArray[np.float64]:
    """Compute each word's chance that subsampling keeps a token. The libraries' rule is mild."""
    if not subsample:
        return np.ones(len(counts))
    ratios = subsample * counts.sum() / np.maximum(counts, 1)
    return np.minimum(1, np.sqrt(ratios) + is_mild * ratios)


def keep_within_slices(text: Text, settings: Settings) -> NDArray[np.float64]:
    rule = settings.subsample, settings.like_fasttext
    return np.concatenate([keep_probabilities(each, *rule) for each in text.counts_by_slice()])


def kept_tokens(text: Text, settings: Settings) -> NDArray[np.float64]:
    """Compute how many of each word's tokens subsampling is expected to keep in an epoch."""
    return text.counts * keep_within_slices(text, settings)


def reaches(pieces: NDArray[np.int64], key: int, settings: Settings) -> NDArray[np.int64]:
    """Choose how far each piece's windows reach in the epoch that has this key.

    fastText draws that for each position. A draw for each piece gives the same examples on average.
    """
    if not settings.like_fasttext:
        return np.full(len(pieces), settings.window)
    return (pieces + key) % settings.window + 1


def noise_probabilities(counts: NDArray[np.int64], settings: Settings) -> NDArray[np.float64]:
    """Compute each word's chance of being a negative: by default, its share after subsampling."""
    exponent = settings.noise_exponent
    if exponent is None and settings.like_fasttext:
        exponent = FASTTEXT_NOISE_EXPONENT
    if exponent is None:
        weights = counts * keep_probabilities(counts, settings.subsample)
    else:
        weights = (counts > 0) * np.maximum(counts, 1.0) ** exponent
    return weights / weights.sum()


def as_thresholds(probabilities: NDArray[np.float64]) -> NDArray[np.uint32]:
    """Turn each probability into the threshold that 31 random bits fall below that often."""
    return np.ceil(probabilities * 2**31).astype(np.uint32)


def alias_table(probabilities: NDArray[np.float64]) -> NDArray[np.uint32]:
    """Build Walker's alias table, which draws from a distribution in constant time.

    Pick a row evenly. Keep it if 31 random bits are below column 0, or else take column 1.
    """
    shares = probabilities * len(probabilities)
    aliases = np.arange(len(shares), dtype=np.uint32)
    _level(shares, aliases, np.argsort(shares, kind="stable"))
    return np.column_stack([as_thresholds(np.clip(shares, 0, 1)), aliases])


@Kernel
def _level(
    shares: NDArray[np.float64], aliases: NDArray[np.uint32], rising: NDArray[np.int64]
) -> None:
    """Choose an alias table's aliases, by filling each row below the mean from the tallest."""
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


@dataclass(frozen=True)
class Pass:
    """An eighth of an epoch: the pieces of text to train on, and its place in the schedule."""

    number: int
    """The pass's number in the whole training, from 0."""
    pieces: NDArray[np.int64]
    key: int
    """The seed of the epoch's random draws."""
    passes: int

    def decay(self, done: float = 0.5) -> float:
        """Return the share of the first learning rate that is left at a point in this pass."""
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


def _sums_window(settings: Settings) -> bool:
    return settings.architecture == "cbow" and not settings.like_fasttext


def adam_rate(settings: Settings) -> float:
    # A lone word's vector must grow about as long as the sum of a window's.
    # And a model with `rate_exponent` counts on long steps to make up for its few epochs.
    is_slow = _sums_window(settings) and not settings.rate_exponent
    return settings.learning_rate or (0.005 if is_slow else 0.02)


def sgd_rate(settings: Settings) -> float:
    if settings.learning_rate:
        return settings.learning_rate
    if not _sums_window(settings):
        return 0.05
    # Every word of a summed window takes the whole step, so a wide one would overshoot.
    return 0.025 * min(1, 10 / settings.window)
