"""How a tagger is trained, and the built-in data sets. A dry run loads this, so it stays light."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

NerFormat = Literal["conll", "swedish-ner", "gmb", "sic"]
Optimiser = Literal["adam", "rmsprop"]
Positions = Literal["convolution", "sinusoidal"]
Schedule = Literal["linear", "constant"]
Criterion = Literal["f1", "loss"]


@dataclass(frozen=True)
class TaggerSettings:
    """The defaults are the preset `small`. `ordrum.evaluate.ner.keys` describes each."""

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


class Dataset(NamedTuple):
    test: str
    """`ner` for the language's default."""
    language: str
    format: NerFormat
    downloads: dict[str, str]
    """By split."""


BUILT_IN = {
    "swedish-ner": Dataset(
        "ner", "sv", "swedish-ner", {"train": "train_corpus.txt", "test": "test_corpus.txt"}
    ),
    "gmb": Dataset("ner", "en", "gmb", {"train": "ner_dataset.csv.zip"}),
    "talbanken": Dataset(
        "ner-talbanken",
        "sv",
        "conll",
        {split: f"sv_talbanken-ud-{split}.iob2" for split in ("train", "dev", "test")},
    ),
}
