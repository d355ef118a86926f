"""How one model is trained: plain values, so that the trainer needs no config library."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from ordrum.training.device import Device

Architecture = Literal["cbow", "skipgram"]
Loss = Literal["negative-sampling", "hierarchical-softmax"]
Export = Literal["word", "sum"]
BackendName = Literal["numba", "torch", "triton"]

LARGEST_RING = 16_384
"""Numbers of a window that the Triton kernel can keep in a multiprocessor's registers."""
_SEED_STEP = 1_000_003


@dataclass(frozen=True)
class Settings:
    """The defaults are the thesis's. `ordrum.training.keys` describes and checks each value."""

    engine: str = "ordrum"
    architecture: Architecture = "cbow"
    loss: Loss = "negative-sampling"
    dim: int = 100
    window: int = 5
    negatives: int = 5
    subsample: float = 1e-5
    epochs: int = 15
    learning_rate: float | None = None
    """None is the engine's own default."""
    noise_exponent: float | None = None
    """Negatives are drawn from count ** this. None is the engine's own default."""
    subwords: tuple[int, int] | None = None
    buckets: int = 2_000_000
    lambda0: float = 1.0
    lambda1: float = 3.5
    strengths: dict[str, float] = field(default_factory=dict)
    """Factors on the weights of single graphs, by name."""
    tie_contexts: bool = False
    export: Export = "word"
    remove_top: int = 0
    join: list[dict[str, Any]] = field(default_factory=list)
    """For each further training, the settings that differ."""
    mix_ngrams: float = 0.0
    mix: dict[str, float] = field(default_factory=dict)
    threads: int = 1
    seed: int = 1
    device: Device = "cpu"
    backend: BackendName | None = None
    """None leaves it to the device."""
    batch_size: int | None = None
    """None suits it to the text."""

    def __post_init__(self) -> None:
        # JSON has no tuples.
        object.__setattr__(self, "subwords", self.subwords and tuple(self.subwords))

    def trainings(self) -> list["Settings"]:
        """The model's own, and then those of `join`, each with a seed of its own."""
        return [
            replace(self, **changes, join=[], seed=self.seed + number * _SEED_STEP)
            for number, changes in enumerate([{}, *self.join])
        ]

    def in_prior(self, graphs: Iterable[str]) -> list[str]:
        return [graph for graph in graphs if graph not in self.mix or graph in self.strengths]

    def has_prior(self, graphs: Iterable[str]) -> bool:
        """Whether any of the graphs acts in any training."""
        return bool(self.in_prior(graphs)) and any(each.lambda1 for each in self.trainings())

    def backend_on(self, device: str) -> BackendName:
        # Triton stays a choice until it has passed benchmarks/gpu.py on real hardware.
        return self.backend or ("numba" if device == "cpu" else "torch")


def ring_shape(window: int, dim: int) -> tuple[int, int]:
    """The Triton kernel's rows and columns for a window, which must be powers of two."""
    return 1 << (2 * window).bit_length(), max(16, 1 << (dim - 1).bit_length())


BACKEND_CLASSES: dict[BackendName, tuple[str, str]] = {
    "numba": ("ordrum.training.native.cpu.backend", "NumbaBackend"),
    "torch": ("ordrum.training.native.gpu.adam", "TorchBackend"),
    "triton": ("ordrum.training.native.gpu.sgd", "TritonBackend"),
}
