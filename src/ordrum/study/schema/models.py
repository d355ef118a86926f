"""The `models` section of a study: a model's keys, and `grid`, `tune` and others of its own."""

from collections.abc import Iterator
from itertools import product
from math import prod
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from ordrum.settings import Count, Name, Section, Seed
from ordrum.training.checks import ModelSettings
from ordrum.vectors.settings import Averaging

MAX_COMBINATIONS = 1000
_WITH_RETROFIT = {"retrofit", "graphs", "strengths", "corpora"}

GridValues = Annotated[list[Any], Field(min_length=1)]
Labelled = Annotated[dict[Name, Any], Field(min_length=1)]


class SearchRange(Section):
    """The numbers that a search may try."""

    low: float
    """The smallest."""
    high: float
    """The largest."""
    log: bool = False
    """Search on a logarithmic scale."""

    @model_validator(mode="after")
    def _rises(self) -> Self:
        if self.low >= self.high:
            raise ValueError("`low` must be below `high`.")
        if self.log and self.low <= 0:
            raise ValueError("`log` needs a `low` above 0.")
        return self


class Tuning(Section):
    """Settings that are chosen by the mean Spearman on `dev` of the study's word-pair tasks."""

    grid: dict[str, GridValues] = {}
    """Values for each setting. Every combination is a job. Give this or `search`."""
    search: dict[str, SearchRange | GridValues] = {}
    """A range or a list of values for each setting, for an Optuna search in one job."""
    trials: Annotated[Count, Field(le=MAX_COMBINATIONS)] = 30
    """How many settings the search tries, up to 1,000. Raising it keeps the trials so far."""
    corpus: Name | None = None
    """Tune on this corpus and use the choice on all. Left out, each corpus gets its own choice."""
    seeds: list[Seed] = Field([0], min_length=1)
    """A trial's score is the mean over these seeds."""

    @model_validator(mode="after")
    def _one_method(self) -> Self:
        if bool(self.grid) == bool(self.search):
            raise ValueError("give exactly one of `grid` and `search`.")
        if self.grid and "trials" in self.model_fields_set:
            raise ValueError("`trials` goes with `search`. A grid tries every combination.")
        return self


def combinations(options: dict[str, list[Any]]) -> list[dict[str, Any]]:
    """List every combination of the keys' values, whatever the keys' order in the study file."""
    if (count := prod(map(len, options.values()))) > MAX_COMBINATIONS:
        raise ValueError(f"it has {count:,} combinations, and the limit is {MAX_COMBINATIONS:,}.")
    keys = sorted(options)
    rows = product(*(options[key] for key in keys))
    return [dict(zip(keys, values, strict=True)) for values in rows]


def spelled(value: Any) -> str:
    """Write a setting's value for use in a model's name, such as `3+6` for `[3, 6]`."""
    match value:
        case list() | tuple():
            return "+".join(map(spelled, value)) or "none"
        case dict():
            return "+".join(f"{key}-{spelled(value[key])}" for key in sorted(value)) or "none"
        case float():
            return f"{value:.12g}"
        case _:
            return str(value).lower() if value is None else str(value)


class Retrofit(Averaging):
    """Apply the model's `graphs` to finished vectors, instead of training."""

    model: Name
    """The trained model, or the entry of `vectors`, to start from."""


class StudyModel(ModelSettings):
    """One model, trained on each corpus once per seed. The defaults are the preset `thesis`."""

    corpora: list[Name] | None = Field(None, min_length=1)
    """Train on these corpora only. Left out, on all."""
    start: str | None = None
    """Go on from an entry of `vectors`, or from a model, and add this corpus's words. For a model
    on several other corpora, say which: `wiki/base`."""
    retrofit: Retrofit | None = None
    """Makes this model a retrofitted copy of another. It takes no training settings."""
    grid: dict[str, GridValues | Labelled] = {}
    """Values for any settings, as a list or by label. Each combination becomes a model, named like
    `ft.window=4`, or `ft.w4` by label. A key such as `strengths.synonym` reaches one level down."""
    grid_name: str | None = None
    """A pattern for the names of the grid's models instead, such as `"ft-w{window}"`."""
    tune: Tuning | None = None
    """Chooses some settings on `dev` before the model is trained."""

    @property
    def has_start(self) -> bool:
        return bool(self.start)

    def _conflicts(self) -> Iterator[str]:
        if self.grid:  # Each of its models is checked.
            return
        yield from super()._conflicts()
        if self.grid_name:
            yield "`grid_name` goes with `grid`."
        if self.retrofit:
            if not self.graphs:
                yield "`retrofit` needs `graphs` to apply."
            for key in sorted(self.model_fields_set - _WITH_RETROFIT):
                yield f"A retrofitted model trains nothing: remove `{key}`."
