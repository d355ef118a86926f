"""How often a word is kept, and how often it is drawn as a negative."""

import numpy as np
from numpy.typing import NDArray

from ordrum.jit import Kernel
from ordrum.training.settings import Settings
from ordrum.training.text import Text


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
