"""The presets: values for the keys that a model leaves out. docs/presets.md explains them."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, NamedTuple, Self

from ordrum.errors import UserError
from ordrum.registry import ENGINES
from ordrum.text.languages import UNDETERMINED
from ordrum.training.settings import Settings

PresetName = Literal["thesis", "general", "best"]
PresetValues = dict[str, Any]

MIN_KEPT = 200
"""Subsampling spares words up to this count. With fewer, a small corpus's vectors collapse."""
BY_GRAPH = ("strengths", "mix")
"""The keys that have a value for each graph."""
OTHER_MIX = 0.35
"""The weight of a relation that a preset's `mix` doesn't list, such as `compound`."""
_OWN_LEXICON = "Give it a graph called `synonym` or `inflection`, from `mythes` or `unimorph`"


class Size(NamedTuple):
    tokens: int
    words: int


USUAL_SIZE = Size(100_000_000, 500_000)
DefaultRule = Callable[[Size, PresetValues], Any]
"""A value that follows from the corpus's size and the other keys."""


@dataclass(frozen=True)
class Preset:
    values: PresetValues
    """Each a value or a `DefaultRule`."""
    join: tuple[PresetValues, ...] = ()
    """The same for each further training, where it differs."""
    mix: dict[str, float] = field(default_factory=dict)
    """By relation. The model has those of these graphs that serve its language."""
    mix_in: dict[str, dict[str, float]] = field(default_factory=dict)
    """By language, the weights that differ."""
    strengths: dict[str, float] = field(default_factory=dict)
    """By relation, for those that are in the prior too."""


def subsample_for(tokens: int, least: float) -> float:
    """`least`, raised on a small corpus so that it spares the words up to `MIN_KEPT`."""
    return min(max(least, MIN_KEPT / tokens), 0.5)


def _subsample(least: float) -> DefaultRule:
    return lambda size, _: subsample_for(size.tokens, least)


def _epochs(usual: int) -> DefaultRule:
    """As many on 20M tokens, down to half on much more text, and up to 2.5 times on much less."""
    return lambda size, _: round(usual * min(max((2e7 / size.tokens) ** 0.3, 0.5), 2.5))


def _subwords(_: Size, values: PresetValues) -> tuple[int, int] | None:
    return (4, 6) if "subwords" in ENGINES[values["engine"]].takes else None


_WITH_SUBWORDS: PresetValues = {
    "dim": 200,
    "window": 8,
    "subsample": _subsample(1e-4),
    "epochs": _epochs(6),
    "subwords": _subwords,
    "buckets": lambda size, _: min(max(15 * size.words, 10_000), Settings.buckets),
    "export": lambda _, values: "sum" if values["loss"] == "negative-sampling" else "word",
    # Among few words, the strongest directions are the topics themselves.
    "remove_top": lambda size, values: min(3, values["dim"] // 4, size.words // 1000),
}
_WHOLE_WORDS: PresetValues = {
    "subwords": None,
    "negatives": 10,
    "subsample": _subsample(3e-5),
    "epochs": _epochs(12),
}
_WITH_PRIOR: PresetValues = {"subwords": None, "window": 12, "epochs": _epochs(10), "lambda1": 1.0}

PRESETS: dict[PresetName, Preset] = {
    "thesis": Preset({"subsample": _subsample(Settings.subsample)}),
    "general": Preset(_WITH_SUBWORDS | {"mix_ngrams": 0.6}, join=(_WHOLE_WORDS,)),
    "best": Preset(
        _WITH_SUBWORDS | {"lambda1": 0.0, "tie_contexts": True},
        join=(_WHOLE_WORDS, _WITH_PRIOR),
        mix={
            "synonym": 0.45,
            "inflection": 0.6,
            "gloss": 0.2,
            "hypernym": 0.15,
            "hyponym": 0.1,
            "antonym": -0.2,
            "descriptor": 0.3,
            "described": 0.4,
            "secondary-descriptor": 0.15,
        },
        # Synlex and Folkets have far fewer and closer neighbours than WordNet or a thesaurus.
        mix_in={"sv": {"synonym": 0.85, "inflection": 0.4, "gloss": 0.4}},
        strengths={"inflection": 30.0, "synonym": 50.0},
    ),
}


@dataclass(frozen=True)
class ModelSpec:
    """A model's settings, but for those that wait for its corpus."""

    preset: PresetName
    values: PresetValues
    """Stated or fixed. A default that is written out makes no difference here."""
    everywhere: list[str] = field(default_factory=list)
    """Stated keys that the preset's further trainings would otherwise change."""
    notice: str = ""

    @classmethod
    def of(
        cls,
        name: PresetName,
        stated: PresetValues,
        relations: Mapping[str, str | None],
        language: str,
        has_start: bool,
    ) -> Self:
        """Fill in the keys that are left out. `relations` has each graph's relation, if any."""
        notice = ""
        if PRESETS[name].mix and not relations:
            remedy = "Give the `language`" if language == UNDETERMINED else _OWN_LEXICON
            notice = f"With no lexicon, the preset {name!r} is 'general'. {remedy}."
            name = "general"
        preset = PRESETS[name]
        values = asdict(Settings()) | preset.values
        waiting = ["seed", *["dim"] * has_start, *["join"] * bool(preset.join)]
        values = {k: v for k, v in values.items() if k not in waiting and not callable(v)}
        if has_start:
            # The old vectors already give what further trainings and n-grams would add.
            values |= {"join": [], "mix_ngrams": 0.0}
        mix = preset.mix | preset.mix_in.get(language, {})
        for graph, relation in relations.items():
            if relation is None:
                continue
            if mix:
                values["mix"][graph] = mix.get(relation, OTHER_MIX)
            # The prior acts in one of the preset's own further trainings.
            if relation in preset.strengths and (
                "join" not in values | stated or "lambda1" in stated
            ):
                values["strengths"][graph] = preset.strengths[relation]
        return cls(name, values, notice=notice).varied(stated)

    def varied(self, stated: Mapping[str, Any]) -> Self:
        """With more keys. A graph's can also be written as `strengths.<graph>` or `mix.<graph>`."""
        values = dict(self.values)
        for path, value in stated.items():
            key, _, graph = path.partition(".")
            if key in BY_GRAPH:
                value = dict(sorted((values[key] | ({graph: value} if graph else value)).items()))
            values[key] = value
        changed = {key for training in PRESETS[self.preset].join for key in training}
        everywhere = sorted({*self.everywhere, *changed.intersection(stated)})
        return replace(self, values=values, everywhere=everywhere)

    def from_start(self, dim: int) -> dict[str, int]:
        """The settings that follow from going on from vectors of `dim` dimensions."""
        if self.values.get("dim", dim) != dim:
            raise UserError(f"`start` has {dim} dimensions: remove `dim`.")
        if self.values.get("remove_top", 0) >= dim:
            raise UserError(f"`remove_top` must be below the {dim} dimensions of `start`.")
        # The old vectors have had their cleaning, and the new ones must lie in the same space.
        return {"dim": dim, "remove_top": self.values.get("remove_top", 0)}

    def settings(self, size: Size, **given: Any) -> Settings:
        preset, values = PRESETS[self.preset], {"dim": Settings.dim, **self.values, **given}

        def derived(rules: PresetValues) -> PresetValues:
            return {k: rule(size, values) if callable(rule) else rule for k, rule in rules.items()}

        own = derived(preset.values)
        own["join"] = [
            {key: value for key, value in derived(training).items() if key not in self.everywhere}
            for training in preset.join
        ]
        return Settings(**own | values)

    def usual_settings(self) -> Settings:
        """Those on a large corpus, for checks and estimates before the real one is read."""
        return self.settings(USUAL_SIZE)
