"""How a tagger is trained. A dry run loads this, so it imports nothing heavy."""

from dataclasses import dataclass
from typing import Literal

NerFormat = Literal["conll", "swedish-ner", "gmb", "sic"]
Optimiser = Literal["adam", "rmsprop"]
Positions = Literal["convolution", "sinusoidal"]
Schedule = Literal["linear", "constant"]
Criterion = Literal["f1", "loss"]


@dataclass(frozen=True)
class TaggerSettings:
    """The defaults are the preset `small`. `ordrum.ner.keys` describes each."""

    width: int = 64
    layers: int = 1
    heads: int = 4
    feed_forward: int = 128
    input_dropout: float = 0.2
    dropout: float = 0.0
    positions: Positions = "convolution"
    shape: bool = True
    optimiser: Optimiser = "adam"
    learning_rate: float = 3e-3
    schedule: Schedule = "linear"
    batch: int = 32
    epochs: int | None = None
    select: Criterion = "f1"


@dataclass(frozen=True)
class SearchSpace:
    trials: int
    optimisers: tuple[Optimiser, ...]
    layers: tuple[int, int]
    """The fewest and the most."""
    heads: tuple[int, ...]
