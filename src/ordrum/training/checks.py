"""The checks of a model's keys against each other, its engine and its corpus's language."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self

from pydantic import ValidationError, ValidatorFunctionWrapHandler, field_validator, model_validator

from ordrum.errors import UserError
from ordrum.graphs.settings import GraphSettings
from ordrum.registry import ENGINES
from ordrum.settings import checked, unknown_key
from ordrum.text.languages import base_language
from ordrum.training.spec import BY_GRAPH, OTHER_MIX, PRESETS, ModelSpec

_OFF = {"device": "cpu", "loss": "negative-sampling"}
"""The values that leave a feature off, as an empty list or a zero does for other keys."""
JOINED_KEYS = (
    "architecture", "window", "negatives", "subsample", "epochs", "learning_rate",
    "rate_exponent", "noise_exponent", "subwords", "lambda0", "lambda1",
)  # fmt: skip
"""The keys in which a further training under `join` can differ from the model's own."""
Graphs = Mapping[str, GraphSettings]


class ModelSettings(ModelSpec):
    """A `ModelSpec` whose keys are checked against each other, as a user's must be.

    The checks stand apart so that no job runs them, and editing one retrains no model.
    """

    @property
    def has_start(self) -> bool:
        return False

    def graphs_in(self, language: str | None, defined: Graphs | None = None) -> list[str]:
        """List the model's graphs: its own, or else those of its preset that serve the language.

        `defined` are the graphs that the caller has besides the built-in ones, or in their place.
        """
        if "graphs" in self.model_fields_set:
            return self.graphs
        return [
            name
            for name in PRESETS[self.preset].mix
            if not language
            or (defined or {}).get(name, GraphSettings(relation=name)).serves(language)
        ]

    def lexicons_in(self, language: str, defined: Graphs) -> list[str]:
        """List the built-in lexicons that the model's graphs read, which its encoder gets too."""
        names = self.graphs_in(language, defined)
        graphs = (defined.get(name) or GraphSettings(relation=name) for name in names)
        return sorted({name for graph in graphs for name in graph.chosen_lexicons(language)})

    def for_language(self, language: str | None = None, defined: Graphs | None = None) -> ModelSpec:
        """Copy the model with its preset's graphs in a language, or in any, and their weights.

        Only the keys that shape the training are kept, and the constant defaults are written out.
        So two ways to write one model give equal copies, and the same job in a study.
        """
        graphs = sorted(self.graphs_in(language, defined))
        spec = ModelSpec.model_validate({"preset": self.preset, "graphs": graphs})
        preset = PRESETS[spec.preset_in_force]
        stated = self.training_keys()
        defaults = preset.constants()
        if self.has_start:
            # The old vectors have a `dim`, and all that further trainings and n-grams would add.
            defaults.pop("dim", None)
            defaults |= {"join": [], "mix_ngrams": 0.0}
        mix = preset.mix | preset.mix_in.get(base_language(language or ""), {})
        # The preset's prior acts in one of the preset's own further trainings.
        has_prior = "join" not in defaults | stated or "lambda1" in stated
        for graph in graphs:
            # A graph that the caller doesn't define is built in, and named after its relation.
            relation = defined[graph].relation if defined and graph in defined else graph
            if relation and mix:
                defaults["mix"][graph] = mix.get(relation, OTHER_MIX)
            if relation in preset.strengths and has_prior:
                defaults["strengths"][graph] = preset.strengths[relation]
        return spec.varied(defaults).varied(stated)

    def needs(self) -> Sequence[str]:
        """List the packages that must be installed to train the model."""
        needs = ENGINES[self.engine].needs(self.for_language().resolve())
        return [*needs, "sentence_transformers"] if self.encoder else needs

    def unused_keys(self, language: str, defined: Graphs) -> Iterator[str]:
        """Describe each stated key that would do nothing on a corpus in `language`.

        A list of pairs that the preset can't weigh is described too.
        """
        graphs = self.graphs_in(language, defined)
        yield from self._named_outside(graphs, f"has no lexicon in {language!r}")
        settings = self.for_language(language, defined).resolve()
        for name in graphs:
            if PRESETS[self.preset].mix and name not in settings.mix:
                yield (
                    f"The preset {self.preset!r} weighs a graph by its relation, and the list "
                    f"{name!r} states none. Give it a `relation`, such as synonym or antonym (in "
                    "the command, --graphs antonym=FILE), or give its weight in `mix`."
                )
        if self.lambda1 and not settings.has_prior(graphs):
            # Without `mix`, a grid may give `lambda1` to models with and without graphs.
            keys = ["tie_contexts", "lambda1", "strengths"] if settings.mix else ["tie_contexts"]
            for key in (key for key in keys if key in self.model_fields_set and getattr(self, key)):
                yield (
                    f"`{key}` belongs to the prior, and no training has one. That takes a "
                    "`lambda1` above 0, and a graph that `strengths` names or `mix` doesn't."
                )

    def _named_outside(self, graphs: Sequence[str], cause: str) -> Iterator[str]:
        for key in BY_GRAPH:
            for graph in sorted(getattr(self, key).keys() - set(graphs)):
                yield f"`{key}` names {graph!r}, which {cause}."

    @field_validator("subwords", mode="wrap")
    @classmethod
    def _shortest_first(cls, value: Any, parse: ValidatorFunctionWrapHandler) -> Any:
        try:
            lengths = parse(value)
        except ValidationError:
            raise ValueError(
                "give the shortest and longest n-gram, such as [3, 6], from 1 to 20; or `affixes`, "
                "or none."
            ) from None
        if isinstance(lengths, tuple) and lengths[0] > lengths[1]:
            raise ValueError(f"the shortest n-gram comes first. Did you mean {sorted(lengths)}?")
        return lengths

    @field_validator(*BY_GRAPH)
    @classmethod
    def _in_order(cls, values: dict[str, float]) -> dict[str, float]:
        return dict(sorted(values.items()))

    @field_validator("join")
    @classmethod
    def _as_a_models_keys(cls, trainings: list[dict[str, Any]]) -> list[dict[str, Any]]:
        for key in (key for keys in trainings for key in keys if key not in JOINED_KEYS):
            raise ValueError(f"{key}: {unknown_key(key, JOINED_KEYS)}")
        try:
            models = [checked(ModelSettings, keys) for keys in trainings]
        except UserError as error:
            raise ValueError(str(error)) from None
        return [{k: getattr(model, k) for k in sorted(model.model_fields_set)} for model in models]

    @field_validator("graphs", "corpora", check_fields=False)
    @classmethod
    def _each_once(cls, names: list[str] | None) -> list[str] | None:
        for name in names or []:
            if names and names.count(name) > 1:
                raise ValueError(f"{name!r} is listed twice.")
        return names

    @model_validator(mode="after")
    def _every_setting_is_honoured(self) -> Self:
        if conflicts := dict.fromkeys(self._conflicts()):
            raise ValueError(" ".join(conflicts))
        return self

    def _conflicts(self) -> Iterator[str]:
        settings, engine = self.for_language().resolve(), ENGINES[self.engine]
        stated = {key for key in self.model_fields_set if getattr(self, key) != _OFF.get(key)}
        stated = {key for key in stated if getattr(self, key)}
        yield from self._named_outside(self.graphs_in(None), "is not among the model's `graphs`")
        if self.graphs_in(None) != self.graphs and "graphs" not in engine.takes:
            yield f"`preset: {self.preset}` has graphs, and {self.engine} has no prior."
        if settings.remove_top >= (dim := settings.trainings()[0].dim) and not self.has_start:
            yield f"`remove_top` must be below `{'dim' if dim == settings.dim else 'join_dim'}`."
        if not settings.join:
            for key in sorted(stated & {"join_dim", "join_weight"}):
                yield f"`{key}` is for joined trainings: remove it, or add `join`."
        if "encoder_weight" in stated and not self.encoder:
            yield "`encoder_weight` is for an encoder: remove it, or add `encoder: true`."
        stated |= {key for keys in self.join for key, value in keys.items() if value}
        for training in settings.trainings():
            yield from engine.conflicts(training, stated)
        if settings.has_tree:
            if "negatives" in stated:
                yield "Hierarchical softmax draws no negatives: remove `negatives`."
            if any(each.noise_exponent is not None for each in settings.trainings()):
                yield "Hierarchical softmax draws no negatives: remove `noise_exponent`."
            if self.export == "sum":
                yield "Hierarchical softmax has no context vectors to add: remove `export`."
            if "tie_contexts" in stated:
                yield "Hierarchical softmax has no context vectors to tie: remove `tie_contexts`."
        if "buckets" in stated and not any(each.subwords for each in settings.trainings()):
            yield "`buckets` holds character n-grams: remove it, or add `subwords: [3, 6]`."
