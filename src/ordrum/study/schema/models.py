"""The `models` section of a study: how each model is trained."""

from collections.abc import Iterator
from dataclasses import fields
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from ordrum.device import Device
from ordrum.settings.fields import Name, Section
from ordrum.study.schema.variation import Labelled, Tuning, Values
from ordrum.training.settings import (
    LARGEST_RING,
    Architecture,
    BackendName,
    Engine,
    Export,
    Loss,
    Settings,
    ring_shape,
)

FASTTEXT_NOISE_EXPONENT = 0.5
GENSIM_MOST_NGRAM_VALUES = 2**32
"""Its kernels find a bucket's row with 32-bit arithmetic."""


def _no_yes_or_no(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("give a number, not yes or no.")
    return value


Integer = Annotated[int, BeforeValidator(_no_yes_or_no)]
Number = Annotated[float, BeforeValidator(_no_yes_or_no)]
NgramLength = Annotated[Integer, Field(ge=1, le=20)]


class Retrofit(Section):
    """Apply the model's `graphs` to another model's finished vectors, instead of training."""

    model: Name
    """The trained model to start from."""
    pull: Number = Field(1.0, gt=0, le=1e6)
    """The weight of a word's neighbours together, against 1 for its own trained vector."""
    iterations: Integer = Field(10, ge=1, le=1000)
    """Rounds of averaging, up to 1,000."""


_WITH_RETROFIT = {"retrofit", "graphs", "strengths", "corpora"}


class ModelSettings(Section):
    """One model, trained on each corpus once per seed. The defaults are the thesis's."""

    engine: Engine = Settings.engine
    """The trainer: `ordrum`, or the `gensim` or `fasttext` library as a baseline."""
    architecture: Architecture = Settings.architecture
    """`cbow` predicts a word from its window, and `skipgram` the window from the word."""
    loss: Loss = Settings.loss
    """`negative-sampling`, or `hierarchical-softmax` with gensim and fastText."""
    dim: Integer = Field(Settings.dim, ge=1, le=1024)
    """The length of a vector, up to 1,024."""
    window: Integer = Field(Settings.window, ge=1, le=100)
    """Words of context on each side, up to 100."""
    negatives: Integer = Field(Settings.negatives, ge=1, le=100)
    """Noise words drawn for each example, up to 100."""
    subsample: Number = Field(Settings.subsample, ge=0, lt=1)
    """Words with a larger share of the text than this are thinned out. 0 keeps every token."""
    epochs: Integer = Field(Settings.epochs, ge=1, le=10_000)
    """Passes over the text, up to 10,000."""
    learning_rate: Number | None = Field(Settings.learning_rate, gt=0, le=100)
    """The first step size, up to 100. It falls linearly. Left out, it is the trainer's own."""
    noise_exponent: Number | None = Field(Settings.noise_exponent, ge=-1, le=2)
    """Negatives are drawn by count to this power, from -1 to 2. Left out, the engine decides."""
    subwords: tuple[NgramLength, NgramLength] | None = Settings.subwords
    """The shortest and longest character n-gram, such as `[3, 6]`, up to 20. Left out, none."""
    buckets: Integer = Field(Settings.buckets, ge=1, le=100_000_000)
    """The rows that n-grams are hashed into, up to 100 million. Each takes 4 * `dim` bytes."""
    graphs: list[Name] = Field(default=[])
    """The graphs whose edges pull vectors together. Only the `ordrum` engine has a prior."""
    lambda0: Number = Field(Settings.lambda0, ge=0)
    """How hard the prior pulls every vector towards zero."""
    lambda1: Number = Field(Settings.lambda1, ge=0)
    """How hard the prior pulls the two ends of an edge together."""
    strengths: dict[Name, Annotated[Number, Field(gt=0)]] = {}
    """A factor on the weights of some of its `graphs`, for this model alone: `{synonym: 10}`."""
    export: Export = Settings.export
    """`word` writes the word vectors, and `sum` adds the context vectors to them."""
    remove_top: Integer = Field(Settings.remove_top, ge=0)
    """Centre the exported vectors and remove this many of their strongest directions, which mostly
    tell frequency and genre. 0 leaves them as trained."""
    corpora: list[Name] | None = Field(None, min_length=1)
    """Train on these corpora only. Left out, on all."""
    threads: Integer = Field(Settings.threads, ge=1, le=1024)
    """Threads for one model, up to 1,024. With more than one, a rerun gives other bytes."""
    device: Device = Settings.device
    """`cuda` asks the scheduler for a GPU, and `auto` takes one if the job can see one. Only the
    `ordrum` engine uses a GPU, where a rerun gives other bytes."""
    backend: BackendName | None = Settings.backend
    """How the `ordrum` engine trains: `numba` (SGD, CPU only), `torch` (Adam) or `triton` (SGD,
    GPU only). Left out, `numba` on the CPU and `torch` on a GPU."""
    batch_size: Integer | None = Field(Settings.batch_size, ge=1, le=100_000_000)
    """Kept tokens in a step of the `torch` back end, which takes at least 8 steps an epoch. Left
    out, 25,000: fewer for a small corpus, and more for a large vocabulary."""

    retrofit: Retrofit | None = None
    """Makes this model a retrofitted copy of another. It takes no training settings."""
    grid: dict[str, Values | Labelled] = {}
    """Values for any settings, as a list or by label. Each combination becomes a model, named like
    `ft.window=4`, or `ft.w4` by label. A key such as `strengths.synonym` reaches one level down."""
    grid_name: str | None = None
    """A pattern for the names of the grid's models instead, such as `"ft-w{window}"`."""
    tune: Tuning | None = None
    """Chooses some settings on `dev` before the model is trained."""

    def settings(self, seed: int) -> Settings:
        shared = {field.name for field in fields(Settings)} - {"seed"}
        return Settings(**{name: getattr(self, name) for name in shared}, seed=seed)

    @field_validator("subwords")
    @classmethod
    def _shortest_first(cls, lengths: tuple[int, int] | None) -> tuple[int, int] | None:
        if lengths and lengths[0] > lengths[1]:
            raise ValueError(f"the shortest n-gram comes first. Did you mean {sorted(lengths)}?")
        return lengths

    @field_validator("strengths")
    @classmethod
    def _in_order(cls, strengths: dict[str, float]) -> dict[str, float]:
        return dict(sorted(strengths.items()))

    @field_validator("graphs", "corpora")
    @classmethod
    def _each_once(cls, names: list[str] | None) -> list[str] | None:
        for name in names or []:
            if names and names.count(name) > 1:
                raise ValueError(f"{name!r} is listed twice.")
        return names

    @model_validator(mode="after")
    def _every_setting_is_honoured(self) -> Self:
        if self.grid:  # Each of its models is checked.
            return self
        conflicts = [
            *self._graph_conflicts(),
            *self._export_conflicts(),
            *self._engine_conflicts(),
            *self._loss_conflicts(),
            *self._bucket_conflicts(),
        ]
        if self.engine == "ordrum":
            conflicts += self._backend_conflicts()
        if conflicts:
            raise ValueError(" ".join(conflicts))
        return self

    def _stated(self, key: str) -> bool:
        """Whether the study itself asks for something by this key."""
        return key in self.model_fields_set and bool(getattr(self, key))

    def _graph_conflicts(self) -> Iterator[str]:
        for graph in sorted(self.strengths.keys() - set(self.graphs)):
            yield f"`strengths` names {graph!r}, which is not among the model's `graphs`."
        if self.grid_name:
            yield "`grid_name` goes with `grid`."
        if self.retrofit:
            if not self.graphs:
                yield "`retrofit` needs `graphs` to apply."
            for key in sorted(self.model_fields_set - _WITH_RETROFIT):
                yield f"A retrofitted model trains nothing: remove `{key}`."

    def _export_conflicts(self) -> Iterator[str]:
        if self.remove_top >= self.dim:
            yield "`remove_top` must be below `dim`."
        if self.remove_top and self.subwords:
            yield "A .bin can't hold `remove_top`: remove it, or `subwords`."

    def _engine_conflicts(self) -> Iterator[str]:
        if self.engine == "ordrum":
            return
        for key in filter(self._stated, ("graphs", "lambda0", "lambda1")):
            yield f"{self.engine} has no prior: remove `{key}`, or use `engine: ordrum`."
        if self.device != "cpu":
            yield f"{self.engine} runs on the CPU only: remove `device`."
        for key in filter(self._stated, ("backend", "batch_size")):
            yield f"`{key}` is the ordrum engine's: remove it, or use `engine: ordrum`."
        if self.engine == "fasttext" and self.noise_exponent not in (None, FASTTEXT_NOISE_EXPONENT):
            yield (
                f"fasttext always draws negatives by count to the power {FASTTEXT_NOISE_EXPONENT}: "
                "remove `noise_exponent`, or use another engine."
            )

    def _backend_conflicts(self) -> Iterator[str]:
        if self.backend == "numba" and self.device != "cpu":
            yield "numba runs on the CPU only: remove `backend` or `device`."
        if self.backend == "triton":
            if self.device != "cuda":
                yield "triton runs on a GPU only: set `device: cuda`, or use `backend: torch`."
            slots, columns = ring_shape(self.window, self.dim)
            if slots * columns > LARGEST_RING:
                yield (
                    f"triton holds a window of {LARGEST_RING // columns // 2 - 1} at "
                    f"{self.dim} dimensions: lower `window` or `dim`, or use `backend: torch`."
                )
        always_adam = self.backend == "torch" or (not self.backend and self.device == "cuda")
        if self.batch_size and not always_adam:
            yield "Only torch trains in batches: remove `batch_size`, or set `backend: torch`."
        if self.learning_rate and self.device == "auto" and not self.backend:
            yield (
                "`device: auto` is SGD on the CPU and Adam on a GPU, and one `learning_rate` "
                "doesn't suit both: remove it, or set `backend: torch` or another `device`."
            )

    def _loss_conflicts(self) -> Iterator[str]:
        if self.loss != "hierarchical-softmax":
            return
        if self.engine == "ordrum":
            yield "ordrum has no hierarchical softmax: remove `loss`, or use gensim or fasttext."
        if self._stated("negatives"):
            yield "Hierarchical softmax draws no negatives: remove `negatives`."
        if self.noise_exponent is not None:
            yield "Hierarchical softmax draws no negatives: remove `noise_exponent`."
        if self.export == "sum":
            yield "Hierarchical softmax has no context vectors to add: remove `export`."

    def _bucket_conflicts(self) -> Iterator[str]:
        if not self.subwords:
            if self._stated("buckets"):
                yield "`buckets` holds character n-grams: remove it, or add `subwords: [3, 6]`."
        elif self.engine == "gensim" and self.buckets * self.dim > GENSIM_MOST_NGRAM_VALUES:
            yield (
                f"gensim can address {GENSIM_MOST_NGRAM_VALUES // self.dim:,} buckets "
                f"at {self.dim} dimensions: lower `buckets` or `dim`."
            )
