"""The `models` section of a study: a model's keys, and those that only a study has."""

from collections.abc import Iterator

from pydantic import Field

from ordrum.models.settings import ModelSettings
from ordrum.settings.fields import Name
from ordrum.study.schema.variation import GridValues, Labelled, Tuning
from ordrum.vectors.settings import Averaging

_WITH_RETROFIT = {"retrofit", "graphs", "strengths", "corpora"}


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
