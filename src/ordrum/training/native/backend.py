"""What the training loop asks of a back end."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ordrum.corpus.text import Text
from ordrum.graphs.edges import Edges
from ordrum.training.huffman import END, Paths, huffman_paths
from ordrum.training.native.parameters import ThetaLayout
from ordrum.training.native.slices import SlicedText
from ordrum.training.schedule import Pass, kept_tokens
from ordrum.training.settings import Settings
from ordrum.vectors.matrix import Matrix

USUAL_USES, MAX_RATE_FACTOR = 500, 4
"""The uses in an epoch at which `rate_exponent` leaves a row's steps alone, and its most effect."""
HARMLESS_REPEATS = 4


@dataclass(frozen=True)
class Problem:
    """All that a back end trains from: the text, the prior's edges and the settings."""

    text: Text
    edges: Edges
    settings: Settings
    layout: ThetaLayout
    device: str = "cpu"
    """The device to train on, by torch's name for it, such as `cuda:0`."""

    @cached_property
    def kept(self) -> NDArray[np.float64]:
        """The number of each word's tokens that subsampling is expected to keep in an epoch."""
        return kept_tokens(self.text, self.settings)

    @cached_property
    def paths(self) -> Paths | None:
        """Each word's path in the tree of hierarchical softmax, or None with negative sampling."""
        return huffman_paths(self.text.counts) if self.settings.has_tree else None

    @cached_property
    def decisions(self) -> float:
        """The mean number of output rows that an example is scored against."""
        if self.paths is None:
            return 1 + self.settings.negatives
        return float(np.average((self.paths != END).sum(axis=1), weights=self.kept))

    @cached_property
    def uses(self) -> NDArray[np.float64]:
        """The number of kept tokens in an epoch that belong to each row of theta."""
        text, layout, kept = self.text, self.layout, self.kept
        rows = np.arange(len(text.words))
        sides = (text.rho, text.alpha) if isinstance(text, SlicedText) else (rows, rows)
        vectors = np.concatenate([sides[0], layout.words + sides[1]])
        uses = np.bincount(vectors, np.tile(kept, 2), layout.rows).astype(np.float64)
        if self.paths is not None:
            # END counts for the spare row.
            nodes = ((branches >> 1) % layout.words for branches in self.paths.T)
            met = sum(np.bincount(each, kept, layout.words) for each in nodes)
            uses[layout.outputs :][: layout.words] = met
        if layout.subwords:
            uses[layout.ngrams :] = layout.subwords.incidence().T @ kept
        return uses

    def rate_factors(self) -> NDArray[np.float32]:
        """Compute the factor on the learning rate of each row of theta, mainly by `rate_exponent`.

        It holds for the prior's steps too, so it changes the way to the optimum and not its place.
        """
        factors = np.ones(self.layout.rows, np.float32)
        if self.settings.rate_exponent:
            longer = (USUAL_USES / np.maximum(self.uses, 1)) ** self.settings.rate_exponent
            factors[:] = np.minimum(longer, MAX_RATE_FACTOR)
        if self.layout.subwords and self.settings.ngram_lengths:
            # A word such as ________ steps its one n-gram many times over, and would overshoot.
            repeats = self.layout.subwords.most_repeats()
            factors[self.layout.ngrams :] /= np.where(repeats > HARMLESS_REPEATS, repeats, 1)
        return factors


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
