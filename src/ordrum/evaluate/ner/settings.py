"""The settings of NER: a study's keys, their presets, and the built-in data sets."""

from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from ordrum.corpus.settings import Language
from ordrum.io.downloads.locations import is_url
from ordrum.io.tables.columns import ColumnList, TableKeys
from ordrum.settings import Name, PathOrUrl, Section
from ordrum.training.device import Device

NerFormat = Literal["conll", "swedish-ner", "gmb", "sic"]
Optimiser = Literal["adam", "rmsprop"]
Positions = Literal["convolution", "sinusoidal"]
Schedule = Literal["linear", "constant"]
Criterion = Literal["f1", "loss"]
Whole = Annotated[int, Field(ge=1, strict=True)]
Layers = Annotated[Whole, Field(le=48)]
Share = Annotated[float, Field(ge=0, lt=1)]

SEARCHED_HEADS = range(2, 7)


@dataclass(frozen=True)
class TaggerSettings:
    """How one tagger is built and trained. `NerSettings` describes each field.

    The defaults are the preset `small`.
    """

    width: int = 64
    layers: int = 1
    heads: int = 4
    feed_forward: int = 128
    input_dropout: float = 0.2
    dropout: float = 0.0
    positions: Positions = "convolution"
    shape: bool = True
    optimiser: Optimiser = "adam"
    learning_rate: float = 3e-3
    schedule: Schedule = "linear"
    batch: int = 32
    epochs: int | None = None
    select: Criterion = "f1"


@dataclass(frozen=True)
class SearchSpace:
    trials: int
    optimisers: tuple[Optimiser, ...]
    layers: tuple[int, int]
    """The fewest and the most encoder layers to try."""
    heads: tuple[int, ...]


class Dataset(NamedTuple):
    test: str
    """The data set's name in the tables, which is `ner` for a language's default."""
    language: str
    format: NerFormat
    downloads: dict[str, str]
    """The name of each split's download."""


BUILT_IN = {
    "swedish-ner": Dataset(
        "ner", "sv", "swedish-ner", {"train": "train_corpus.txt", "test": "test_corpus.txt"}
    ),
    "gmb": Dataset("ner", "en", "gmb", {"train": "ner_dataset.csv.zip"}),
    "talbanken": Dataset(
        "ner-talbanken",
        "sv",
        "conll",
        {split: f"sv_talbanken-ud-{split}.iob2" for split in ("train", "dev", "test")},
    ),
}


class NerPreset(NamedTuple):
    tagger: TaggerSettings
    by_language: dict[str, dict[str, Any]]
    repeats: int
    resplit: bool
    searched_layers: tuple[int, int]


PRESETS = {
    "small": NerPreset(TaggerSettings(), {}, repeats=3, resplit=False, searched_layers=(1, 4)),
    "paper": NerPreset(
        TaggerSettings(
            width=300,
            layers=7,
            heads=3,
            feed_forward=2048,
            input_dropout=0.1,
            dropout=0.1,
            positions="sinusoidal",
            shape=False,
            optimiser="adam",
            learning_rate=1e-4,
            schedule="constant",
            batch=64,
            epochs=20,
            select="loss",
        ),
        {"sv": {"layers": 8, "heads": 2, "optimiser": "rmsprop"}},
        repeats=5,
        resplit=True,
        searched_layers=(6, 12),
    ),
}


class NerData(Section):
    """Tagged sentences of your own. They are scored whatever `evaluate` lists."""

    language: Language
    """The language's code, such as `sv`. All vectors in that language get taggers."""
    train: PathOrUrl
    """A path or http(s) URL: a table with a token and its label a row, and an empty row after
    each sentence."""
    dev: PathOrUrl | None = None
    """The sentences that choose the epoch. Left out, 15% of `train`."""
    test: PathOrUrl | None = None
    """The sentences to report. Left out, 15% of `train`."""
    format: NerFormat = "conll"
    """`conll` is any such table. `sic` is the Stockholm Internet Corpus, version 1 or 2. `gmb` is
    `conll` in Windows-1252, and `swedish-ner` is `conll` where a missing label means no entity."""
    columns: ColumnList | None = None
    """The columns of the token, the label and any sentence number, by name or by number from 1.
    Left out, the file must show which."""
    header: bool | None = None
    """Whether the first row names the columns. Left out, usual names show it."""

    @model_validator(mode="after")
    def _columns_can_be_read(self) -> Self:
        if self.table_keys != TableKeys() and self.format == "sic":
            raise ValueError("SIC's columns are fixed: remove `columns` and `header`.")
        self.table_keys.check((2, 3), "the token, the label and perhaps the sentence")
        return self

    @property
    def table_keys(self) -> TableKeys:
        return TableKeys(self.columns, self.header)

    @property
    def files(self) -> dict[str, str]:
        return {split: file for split in ("train", "dev", "test") if (file := getattr(self, split))}

    def own_files(self) -> list[tuple[str, Path]]:
        return [(split, Path(file)) for split, file in self.files.items() if not is_url(file)]


class NerSearch(Section):
    """An Optuna search over `optimiser`, `layers` and `heads`, once for each data set. Those of
    the three that the study states are held fixed."""

    trials: Annotated[Whole, Field(le=1000)] = 45
    """Up to 1,000. Each trains the random table once, unless an earlier trial had its settings."""
    layers: tuple[Layers, Layers] | None = None
    """The fewest and most layers to try. Small: `[1, 4]`. Paper: `[6, 12]`."""


class NerSettings(Section):
    """The tagger, and the data that it learns from. The preset gives the keys left out."""

    preset: Literal["small", "paper"] = "small"
    """`small` suits a laptop. `paper` is the configuration of Adewumi et al. 2020: their Swedish
    one for Swedish, and their English one for other languages."""
    built_in: list[Literal["swedish-ner", "gmb", "talbanken"]] = ["swedish-ner", "gmb"]
    """What `evaluate: [ner]` downloads, each for its language. `swedish-ner` and `gmb` give the
    task `ner`, and `talbanken` (Universal NER) gives `ner-talbanken`."""
    data: dict[Name, NerData] = {}
    """Your own data sets. Each gives the task `ner-<name>`."""
    resplit: bool | None = None
    """Pool each data set's files, and split them 70:15:15. Small: no. Paper: yes."""
    shuffled: list[Name] = []
    """Models or vectors that get a control, `<name>+shuffled`, with the vectors dealt out among
    the words at random."""
    repeats: Annotated[Whole, Field(le=100)] | None = None
    """Taggers for each run of a model, up to 100. A score is their mean. Small: 3. Paper: 5."""
    search: NerSearch | None = None
    """Choose the optimiser, layers and heads on `dev`. Left out, there is no search."""
    width: Annotated[Whole, Field(le=2048)] | None = None
    """The size of a token's state, up to 2,048. Small: 64. Paper: 300."""
    layers: Layers | None = None
    """Encoder layers, up to 48. Small: 1. Paper: 7, and 8 for Swedish."""
    heads: Whole | None = None
    """Attention heads, which must divide `width`. Small: 4. Paper: 3, and 2 for Swedish."""
    feed_forward: Annotated[Whole, Field(le=16384)] | None = None
    """The hidden size in each layer, up to 16,384. Small: 128. Paper: 2,048."""
    input_dropout: Share | None = None
    """Dropout before the encoder. Small: 0.2. Paper: 0.1."""
    dropout: Share | None = None
    """Dropout inside the encoder. Small: 0. Paper: 0.1."""
    positions: Positions | None = None
    """How the encoder learns of word order: by a `convolution` over three tokens (small), or a
    `sinusoidal` encoding (paper)."""
    shape: bool | None = None
    """Show the tagger each token's capitals, digits and punctuation. Small: yes. Paper: no."""
    optimiser: Optimiser | None = None
    """`adam`, but `rmsprop` for Swedish in the paper."""
    learning_rate: Annotated[float, Field(gt=0, le=1)] | None = None
    """The largest step size. Small: 0.003. Paper: 0.0001."""
    schedule: Schedule | None = None
    """`linear` (small) raises the step size for a tenth of the training, and then lowers it to
    zero. `constant` (paper) keeps it."""
    batch: Whole | None = None
    """Sentences in a step. Small: 32. Paper: 64."""
    epochs: Annotated[Whole, Field(le=1000)] | None = None
    """Up to 1,000. Small: as many as make a million tokens, from 2 to 20. Paper: 20."""
    select: Criterion | None = None
    """Test the epoch with the highest dev `f1` (small), or the lowest dev `loss` (paper)."""
    threads: Annotated[Whole, Field(le=1024)] = 1
    """Threads for one tagger. With more than one, a rerun can give other bytes."""
    device: Device = "cpu"
    """`cuda` asks the scheduler for a GPU, and `auto` uses one if the job can see it. There a
    rerun can give other bytes."""

    def tagger(self, language: str) -> TaggerSettings:
        preset = PRESETS[self.preset]
        stated = {key.name: getattr(self, key.name) for key in fields(TaggerSettings)}
        stated = {key: value for key, value in stated.items() if value is not None}
        return replace(preset.tagger, **preset.by_language.get(language, {}) | stated)

    @property
    def repeat_count(self) -> int:
        return self.repeats or PRESETS[self.preset].repeats

    @property
    def pools_splits(self) -> bool:
        return PRESETS[self.preset].resplit if self.resplit is None else self.resplit

    @property
    def search_space(self) -> SearchSpace | None:
        if self.search is None:
            return None
        width = self.width or PRESETS[self.preset].tagger.width
        layers = self.search.layers or PRESETS[self.preset].searched_layers
        return SearchSpace(
            self.search.trials,
            (self.optimiser,) if self.optimiser else ("adam", "rmsprop"),
            (self.layers, self.layers) if self.layers else (min(layers), max(layers)),
            (self.heads,) if self.heads else tuple(n for n in SEARCHED_HEADS if width % n == 0),
        )

    @model_validator(mode="after")
    def _can_be_built(self) -> Self:
        space = self.search_space
        if space and not space.heads:
            raise ValueError("the search tries 2 to 6 heads, and none of those divides `width`.")
        if self.search and self.search.layers and self.layers:
            raise ValueError("give `layers` or `search.layers`, not both.")
        for tagger in map(self.tagger, ("sv", "en")):
            if (self.heads or not space) and tagger.width % tagger.heads:
                raise ValueError(
                    f"{tagger.heads} heads don't divide the width {tagger.width}: "
                    "change `heads` or `width`."
                )
        names = [*BUILT_IN, *map(str.lower, self.data)]
        for name in self.data:
            if names.count(name.lower()) > 1:
                raise ValueError(f"another data set is called {name!r}: rename yours in `data`.")
        return self
