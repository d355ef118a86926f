"""A model's resolved settings, as plain values, so that the engines need no config library."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from ordrum.training.device import Device

Architecture = Literal["cbow", "skipgram"]
Loss = Literal["negative-sampling", "hierarchical-softmax"]
Export = Literal["word", "sum"]
BackendName = Literal["numba", "torch", "triton"]
Affixes = Literal["affixes"]

BACKEND_CLASSES: dict[BackendName, tuple[str, str]] = {
    "numba": ("ordrum.training.native.cpu.backend", "NumbaBackend"),
    "torch": ("ordrum.training.native.gpu.adam", "TorchBackend"),
    "triton": ("ordrum.training.native.gpu.sgd", "TritonBackend"),
}
"""The module and class of each back end, which is imported only when it is used."""
LARGEST_RING = 16_384
"""The most floats of one window that the Triton kernel can keep in a GPU's registers."""
_SEED_STEP = 1_000_003


@dataclass(frozen=True)
class Settings:
    """Every setting of a model, with the preset and the corpus-dependent defaults resolved.

    The defaults are the thesis's. `ordrum.training.spec` describes each value.
    """

    engine: str = "ordrum"
    architecture: Architecture = "cbow"
    loss: Loss = "negative-sampling"
    like_fasttext: bool = False
    dim: int = 100
    window: int = 5
    negatives: int = 5
    subsample: float = 1e-5
    epochs: int = 15
    learning_rate: float | None = None
    """The first step size, or None for the engine's own default."""
    rate_exponent: float = 0.0
    noise_exponent: float | None = None
    """The power of a word's count by which negatives are drawn, or None for the engine's own."""
    subwords: tuple[int, int] | Affixes | None = None
    buckets: int = 2_000_000
    lambda0: float = 1.0
    lambda1: float = 3.5
    strengths: dict[str, float] = field(default_factory=dict)
    """A factor on a graph's weights in the prior, by the graph's name."""
    tie_contexts: bool = False
    export: Export = "word"
    remove_top: int = 0
    join: list[dict[str, Any]] = field(default_factory=list)
    """The further trainings that are joined with the model's own, each as its differing keys."""
    join_dim: int | None = None
    join_weight: float = 1.0
    mix_ngrams: float = 0.0
    mix: dict[str, float] = field(default_factory=dict)
    encoder: str | None = None
    encoder_weight: float = 0.8
    threads: int = 1
    seed: int = 1
    device: Device = "cpu"
    backend: BackendName | None = None
    """The back end of the `ordrum` engine, or None to choose it by the device."""
    batch_size: int | None = None
    """The kept tokens in a step of Adam, or None to choose that by the size of the text."""

    def __post_init__(self) -> None:
        if isinstance(self.subwords, list):  # JSON has no tuples.
            object.__setattr__(self, "subwords", tuple(self.subwords))

    @property
    def has_tree(self) -> bool:
        """Whether the outputs are the nodes of hierarchical softmax, and not vectors of words."""
        return self.loss == "hierarchical-softmax"

    @property
    def swaps_sides(self) -> bool:
        """Whether our engine takes CBOW's inputs as the word vectors, and not its outputs."""
        needs_inputs = self.subwords or self.has_tree or self.like_fasttext
        return self.architecture == "cbow" and bool(needs_inputs)

    @property
    def ngram_lengths(self) -> tuple[int, int] | None:
        """The shortest and longest n-gram, if the model trains all n-grams as fastText does."""
        return None if isinstance(self.subwords, str) else self.subwords

    def trainings(self) -> list["Settings"]:
        """List the settings of the model's own training and of each in `join`, with a seed each."""
        fair_share = -(-self.dim // (1 + len(self.join)))
        dim = min(self.dim, max(self.join_dim or self.dim, fair_share))
        return [
            replace(self, **changes, dim=dim, join=[], seed=self.seed + number * _SEED_STEP)
            for number, changes in enumerate([{}, *self.join])
        ]

    def in_prior(self, graphs: Iterable[str]) -> list[str]:
        """Select the graphs that act in the prior, and are not only mixed in afterwards."""
        return [graph for graph in graphs if graph not in self.mix or graph in self.strengths]

    def has_prior(self, graphs: Iterable[str]) -> bool:
        """Tell whether any of the graphs pulls vectors together during any training."""
        return bool(self.in_prior(graphs)) and any(each.lambda1 for each in self.trainings())

    def backend_on(self, device: str) -> BackendName:
        # Triton stays a choice until it has passed benchmarks/gpu.py on real hardware.
        return self.backend or ("numba" if device == "cpu" else "torch")


def ring_shape(window: int, dim: int) -> tuple[int, int]:
    """Return the rows and columns, both powers of two, in which Triton's kernel holds a window."""
    return 1 << (2 * window).bit_length(), max(16, 1 << (dim - 1).bit_length())
