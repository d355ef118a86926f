"""The keys of a model, as a call, a command and a study give them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from ordrum.errors import UserError
from ordrum.graphs.settings import GraphSettings
from ordrum.registry import ENGINES
from ordrum.settings import Integer, Number, Section, checked, unknown_key
from ordrum.system import MAX_THREADS
from ordrum.text.languages import base_language
from ordrum.training.device import Device
from ordrum.training.presets import BY_GRAPH, PRESETS, ModelSpec, PresetName
from ordrum.training.settings import Architecture, BackendName, Export, Loss, Settings

NgramLength = Annotated[Integer, Field(ge=1, le=20)]
_OFF = {"device": "cpu", "loss": "negative-sampling"}
"""Values that ask for nothing, like an empty list or a zero."""
MAX_JOINED = 7
JOINED_KEYS = (
    *("architecture", "window", "negatives", "subsample", "epochs", "learning_rate"),
    *("noise_exponent", "subwords", "lambda0", "lambda1"),
)
Graphs = Mapping[str, GraphSettings]


class ModelSettings(Section):
    """How a model is trained. The defaults here are those of the preset `thesis`."""

    preset: PresetName = "thesis"
    """Gives the keys that are left out: `thesis`, `general` (the best from the text alone) or
    `best` (with the language's built-in lexicons)."""
    engine: Annotated[str, AfterValidator(ENGINES.checked)] = Settings.engine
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
    """Words with a larger share of the text than this are thinned out. 0 keeps every token.
    Left out, it is 200 / tokens on a corpus of under 20M tokens."""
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
    graphs: list[str] = Field(default=[])
    """The graphs whose edges pull vectors together, as a prior or by `mix`. Only for the `ordrum`
    engine."""
    lambda0: Number = Field(Settings.lambda0, ge=0)
    """How hard the prior pulls every vector towards zero."""
    lambda1: Number = Field(Settings.lambda1, ge=0)
    """How hard the prior pulls the two ends of an edge together."""
    strengths: dict[str, Annotated[Number, Field(gt=0)]] = {}
    """A factor on the weights of some of its `graphs`, for this model alone: `{synonym: 10}`."""
    tie_contexts: bool = Settings.tie_contexts
    """In the prior, an edge between two word vectors also joins their context vectors."""
    export: Export = Settings.export
    """`word` writes the word vectors, and `sum` adds the context vectors to them."""
    remove_top: Integer = Field(Settings.remove_top, ge=0)
    """Centre the exported vectors and remove this many of their strongest directions, which mostly
    tell frequency and genre. 0 leaves them as trained."""
    join: list[dict[str, Any]] = Field(default=[], max_length=MAX_JOINED)
    """Up to 7 further trainings, whose vectors are joined with the model's own. Each gives the keys
    in which it differs, such as `[{window: 2}, {architecture: skipgram}]`."""
    mix_ngrams: Number = Field(Settings.mix_ngrams, ge=0, le=100)
    """After training, move each word towards those that share its character n-grams, with this
    weight against 1 for its own vector."""
    mix: dict[str, Annotated[Number, Field(ge=-1, le=1)]] = {}
    """After training, move each word towards its neighbours in some of the `graphs`, with a weight
    from -1 to 1 against 1 for its own vector: `{synonym: 0.5, antonym: -0.2}`. Such a graph is in
    the prior only if `strengths` names it too."""
    threads: Integer = Field(Settings.threads, ge=1, le=MAX_THREADS)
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

    @property
    def has_start(self) -> bool:
        return False

    def graphs_in(self, language: str | None, defined: Graphs | None = None) -> list[str]:
        """The model's own, or else those of its preset that serve the language.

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

    def recipe(self, language: str | None = None, defined: Graphs | None = None) -> ModelSpec:
        """For a corpus in `language`. Without one, the preset has all its graphs."""
        stated = self.model_fields_set & ModelSettings.model_fields.keys() - {"preset", "graphs"}
        values = {key: getattr(self, key) for key in stated}
        # A graph that the caller doesn't define is built in, and named after its relation.
        own = {name: graph.relation for name, graph in (defined or {}).items()}
        relations = {name: own.get(name, name) for name in self.graphs_in(language, defined)}
        return ModelSpec.of(
            self.preset, values, relations, base_language(language or ""), self.has_start
        )

    def needs(self) -> Sequence[str]:
        """The packages that training it takes."""
        return ENGINES[self.engine].needs(self.recipe().usual_settings())

    def unused_keys(self, language: str, defined: Graphs) -> Iterator[str]:
        """Describe each stated key that would do nothing on a corpus in `language`.

        A list of pairs that the preset can't weigh is described too.
        """
        graphs = self.graphs_in(language, defined)
        yield from self._named_outside(graphs, f"has no lexicon in {language!r}")
        settings = self.recipe(language, defined).usual_settings()
        for name in graphs:
            if PRESETS[self.preset].mix and name not in settings.mix:
                yield (
                    f"The preset {self.preset!r} weighs a graph by its relation, and the list "
                    f"{name!r} states none. Give it a `relation`, such as synonym or antonym (in "
                    "the command, --graphs antonym=FILE), or give its weight in `mix`."
                )
        if self.lambda1 and not settings.has_prior(graphs):
            # Without `mix`, a grid may give `lambda1` to models with and without graphs.
            keys = ["tie_contexts", *["lambda1", "strengths"] * bool(settings.mix)]
            for key in (key for key in keys if key in self.model_fields_set and getattr(self, key)):
                yield (
                    f"`{key}` belongs to the prior, and no training has one. That takes a "
                    "`lambda1` above 0, and a graph that `strengths` names or `mix` doesn't."
                )

    def _named_outside(self, graphs: Sequence[str], cause: str) -> Iterator[str]:
        for key in BY_GRAPH:
            for graph in sorted(getattr(self, key).keys() - set(graphs)):
                yield f"`{key}` names {graph!r}, which {cause}."

    @field_validator("subwords")
    @classmethod
    def _shortest_first(cls, lengths: tuple[int, int] | None) -> tuple[int, int] | None:
        if lengths and lengths[0] > lengths[1]:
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
        settings, engine = self.recipe().usual_settings(), ENGINES[self.engine]
        stated = {key for key in self.model_fields_set if getattr(self, key) != _OFF.get(key)}
        stated = {key for key in stated if getattr(self, key)}
        yield from self._named_outside(self.graphs_in(None), "is not among the model's `graphs`")
        if self.graphs_in(None) != self.graphs and "graphs" not in engine.takes:
            yield f"`preset: {self.preset}` has graphs, and {self.engine} has no prior."
        if settings.remove_top >= settings.dim and not self.has_start:
            yield "`remove_top` must be below `dim`."
        stated |= {key for keys in self.join for key, value in keys.items() if value}
        for training in settings.trainings():
            yield from engine.conflicts(training, stated)
        if self.loss == "hierarchical-softmax":
            if "negatives" in stated:
                yield "Hierarchical softmax draws no negatives: remove `negatives`."
            if any(each.noise_exponent is not None for each in settings.trainings()):
                yield "Hierarchical softmax draws no negatives: remove `noise_exponent`."
            if self.export == "sum":
                yield "Hierarchical softmax has no context vectors to add: remove `export`."
        if "buckets" in stated and not any(each.subwords for each in settings.trainings()):
            yield "`buckets` holds character n-grams: remove it, or add `subwords: [3, 6]`."
