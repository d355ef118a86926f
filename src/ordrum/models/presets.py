"""The presets: values for the keys that a model leaves out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, NamedTuple, Self

from ordrum.registry import ENGINES
from ordrum.training.settings import Settings

PresetName = Literal["thesis", "general", "best"]
Values = dict[str, Any]

MIN_KEPT = 200
"""Subsampling spares words up to this count. With fewer, a small corpus's vectors collapse."""


class Size(NamedTuple):
    tokens: int
    words: int


USUAL_SIZE = Size(100_000_000, 500_000)


@dataclass(frozen=True)
class Preset:
    fixed: Values = field(default_factory=dict)
    derived: dict[str, Callable[[Size, Values], Any]] = field(default_factory=dict)
    """Values that follow from the corpus's size and the other keys."""
    graphs: dict[str, float] = field(default_factory=dict)
    """Built-in graphs, each with its strength in the prior."""
    retrofit: Values | None = None
    """How the model's graphs are applied again after training."""


def _subsample(least: float) -> Callable[[Size, Values], float]:
    return lambda size, _: min(max(least, MIN_KEPT / size.tokens), 0.5)


_CLEANED: dict[str, Callable[[Size, Values], Any]] = {
    "export": lambda _, values: "sum" if values["loss"] == "negative-sampling" else "word",
    # Among few words, the strongest directions are the topics themselves.
    "remove_top": lambda size, values: min(3, values["dim"] // 4, size.words // 1000),
    "subsample": _subsample(1e-4),
}
PRESETS: dict[PresetName, Preset] = {
    "thesis": Preset(derived={"subsample": _subsample(Settings.subsample)}),
    "general": Preset(
        {"dim": 200, "window": 8},
        {
            **_CLEANED,
            "epochs": lambda size, _: min(max(6, round(6e7 / size.tokens)), 15),
            "subwords": lambda _, values: (4, 6) if _takes("subwords", values) else None,
            "buckets": lambda size, _: min(max(15 * size.words, 10_000), Settings.buckets),
        },
    ),
    "best": Preset(
        {"dim": 200, "window": 12, "epochs": 10, "lambda1": 1.0},
        _CLEANED,
        graphs={"best-inflection": 30.0, "best-synonym": 50.0},
        retrofit={"pull": 1.5, "iterations": 10, "strengths": {"best-synonym": 10.0}},
    ),
}


def _takes(key: str, values: Values) -> bool:
    return key in ENGINES[values["engine"]].takes


@dataclass(frozen=True)
class Recipe:
    """A model's settings, but for those that wait for its corpus."""

    preset: PresetName
    values: Values
    """Stated or fixed. A default that is written out makes no difference here."""
    notice: str = ""

    @classmethod
    def of(cls, name: PresetName, stated: Values, graphs: Sequence[str], has_start: bool) -> Self:
        notice = ""
        if PRESETS[name].graphs and not graphs:
            notice = f"There are no graphs for the preset {name!r} here, so it is 'general'."
            name = "general"
        preset = PRESETS[name]
        waiting = {"seed", *preset.derived, *(["dim"] if has_start else [])}
        values = {k: v for k, v in (asdict(Settings()) | preset.fixed).items() if k not in waiting}
        strengths = {graph: preset.graphs[graph] for graph in graphs if graph in preset.graphs}
        values |= stated | {"strengths": strengths | stated.get("strengths", {})}
        return cls(name, values, notice)

    @property
    def retrofits(self) -> bool:
        return PRESETS[self.preset].retrofit is not None

    def varied(self, values: Mapping[str, Any]) -> Self:
        """With what a tuning tries. A graph's key is `strengths.<graph>`."""
        plain = {key: value for key, value in values.items() if "." not in key}
        graphs = {key.partition(".")[2]: values[key] for key in values.keys() - plain.keys()}
        strengths = self.values["strengths"] | graphs
        return replace(self, values=self.values | plain | {"strengths": strengths})

    def settings(self, size: Size, **given: Any) -> Settings:
        values = {"dim": Settings.dim, **self.values, **given}
        derived = {key: rule(size, values) for key, rule in PRESETS[self.preset].derived.items()}
        values = derived | values
        values["subwords"] = values["subwords"] and tuple(values["subwords"])
        values["strengths"] = dict(sorted(values["strengths"].items()))
        return Settings(**values)

    def usual_settings(self) -> Settings:
        """Those on a large corpus, for checks and estimates before the real one is read."""
        return self.settings(USUAL_SIZE)
