"""The keys of vectors over slices. A study checks them without loading the trainer."""

from collections.abc import Iterator

from pydantic import Field

from ordrum.engines.native import Native
from ordrum.models.presets import ModelSpec
from ordrum.models.settings import Graphs, ModelSettings
from ordrum.settings.fields import Number

MAX_STRENGTH = 1_000_000
_WHOLE_TEXT_ONLY = ("subwords", "join", "mix_ngrams", "mix")


class SliceModel(ModelSettings):
    """A vector for each word in each slice, in one space. It also takes the keys with which a model
    is trained, such as `dim`, `epochs`, `graphs` and `threads`. Here `lambda0` is 10 by default."""

    strength: Number | None = Field(None, ge=0, le=MAX_STRENGTH)
    """How hard a word's slices are tied, up to a million. Left out, it is chosen on held-out
    text."""
    # On 2,600 to 224,000 tokens too, 10 had a lower held-out loss than 1. No vectors collapsed: the
    # mean cosine between words was .64 on the smallest text and .22 on the largest.
    lambda0: Number = Field(10.0, ge=0)
    """How hard the prior pulls every vector towards zero. At a model's 1, the slices overfit."""

    def recipe(self, language: str | None = None, defined: Graphs | None = None) -> ModelSpec:
        return super().recipe(language, defined).varied({"lambda0": self.lambda0})

    def _conflicts(self) -> Iterator[str]:
        yield from super()._conflicts()
        settings = self.recipe().usual_settings()
        if settings.engine != Native.name:
            yield f"{settings.engine} can't train over slices: use `engine: ordrum`."
        if keys := [f"`{key}`" for key in _WHOLE_TEXT_ONLY if getattr(settings, key)]:
            yield (
                f"Vectors over slices can't have {', '.join(keys)}. Leave out such keys, and use "
                "the preset `thesis`, which has none of them."
            )
