"""The study file as a whole, and its sections `contrasts` and `report`."""

from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Discriminator,
    Field,
    PrivateAttr,
    StringConstraints,
    Tag,
)

from ordrum.analysis.contrasts.settings import ContrastSettings, SliceModel
from ordrum.corpus.settings import CorpusSettings, Language
from ordrum.evaluate.choice import Evaluation
from ordrum.evaluate.result import EXTERNAL
from ordrum.graphs.settings import GraphSettings, built_in_graphs
from ordrum.settings import Integer, Name, Patterns, Section, Seed
from ordrum.study.demo.files import DEMO_INPUTS
from ordrum.study.schema.models import StudyModel
from ordrum.vectors.settings import VectorSettings

MAX_QUERIES = 20

Word = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
NamedVectors = dict[Name, VectorSettings]
AnalogyQuery = Annotated[list[Word], Field(min_length=3, max_length=3)]


class StudyContrast(ContrastSettings):
    """Which words are used differently between periods or groups. It is run once, with the lowest
    of the study's `seeds`."""

    corpus: Name | None = None
    """The corpus to slice. It can be left out if the study has only one."""
    threads: Integer = Field(1, ge=1)
    """With one thread, the same seed gives the same bytes on one kind of processor."""
    slice_vectors: SliceModel | None = None
    """Also train vectors for each slice, which the tests don't need. `{}` takes the defaults."""

    def shared_keys(self) -> ContrastSettings:
        """Return the contrast's settings without the keys that only a study has."""
        return ContrastSettings(**self.model_dump(include=set(ContrastSettings.model_fields)))


class ReportSettings(Section):
    """The words that the report looks up. A change here trains and scores nothing again."""

    words: Annotated[list[Word], Field(max_length=MAX_QUERIES)] | None = None
    """Up to 20 words whose neighbours are shown. Left out, six everyday words for Swedish and
    English, and otherwise six words of falling frequency. `[]` shows none."""
    analogies: Annotated[list[AnalogyQuery], Field(max_length=MAX_QUERIES)] | None = None
    """Up to 20 questions `[a, b, c]`: a is to b as c is to what? Left out, three for Swedish and
    English. `[]` shows none."""


def _some_text(text: Any) -> Any:
    if not text or (isinstance(text, dict) and not all(text.values())):
        raise ValueError("give at least one path or glob pattern.")
    return text


def _none_as_empty(section: Any) -> Any:
    return {} if section is None else section


OwnText = Annotated[
    Annotated[Patterns, Tag("list[path]")] | Annotated[dict[Language, Patterns], Tag("dict[path]")],
    Discriminator(lambda value: "dict[path]" if isinstance(value, dict) else "list[path]"),
    AfterValidator(_some_text),
]


class Folders(Section):
    """Where the large files go, such as a cluster's scratch space."""

    results: Path = Path("results")
    """Holds a folder for each study."""
    resources: Path = Path("resources")
    """Holds the downloads, which studies share."""


class _Inputs(Section):
    """A study's inputs and models, in a class of their own so that the manual lists them first."""

    name: Name
    """The study's folder under `results/`."""
    mirror: str | None = None
    """A folder or base URL that is tried first for each download, by file name."""
    sources: dict[str, Path] = {}
    """Your own file in place of a download, by the download's name. The report lists each."""
    corpora: dict[Name, CorpusSettings] = {}
    """The texts to train on."""
    text: OwnText | None = None
    """Paths or glob patterns that every `wikipedia` corpus reads instead of its dump, keeping its
    other settings: `--config text='texts/*.txt.gz'`. With Wikipedias in several languages, give
    them by language: `{sv: texts/*.txt.gz}`. A language that is left out keeps its dump."""
    graphs: dict[Name, GraphSettings] = {}
    """Your own graphs. Each relation is also a built-in graph, which one of its name replaces."""
    models: dict[Name, StudyModel] = {}
    """Each is trained on each corpus, once per seed."""
    vectors: Annotated[
        NamedVectors, BeforeValidator(_none_as_empty, json_schema_input_type=NamedVectors | None)
    ] = {}
    """Vectors trained elsewhere, which are scored beside the models. `null` removes those of an
    earlier study file."""
    contrasts: dict[Name, StudyContrast] = {}
    """Each finds the words that differ between periods or groups, and needs no model."""


class Study(Evaluation, _Inputs):
    """What to train, and how to score it. Paths start from the folder that you run in."""

    baseline: Name | None = None
    """The model or vectors that the others are compared with. Left out, there is no comparison."""
    seeds: list[Seed] = Field([1], min_length=1)
    """One run of each model for each."""
    published: Literal["ahlberg", "adewumi"] | None = None
    """The paper that the study reruns. The report sets its figures beside those of the corpora,
    models and vectors that have the preset's names, and lists how the setups differ."""
    report: ReportSettings = ReportSettings()
    """The words and analogies that the report shows."""
    plugins: list[Path] = []
    """Python files that register your own formats, lexicons, relations, engines or tasks."""
    pathvars: Folders = Folders()
    """Where results and downloads go."""
    demo: bool = False
    """Marks the demo, whose inputs the workflow generates."""

    _from_grids: list[str] = PrivateAttr([])
    """The names of the models that grids have made."""

    def own_files(self) -> list[tuple[str, str]]:
        if isinstance(self.text, dict):
            return [(f"text.{key}", path) for key, paths in self.text.items() for path in paths]
        return [("text", path) for path in self.text or []]

    @cached_property
    def all_graphs(self) -> dict[str, GraphSettings]:
        return built_in_graphs() | self.graphs

    @property
    def generated(self) -> list[Path]:
        """The input files that the workflow generates, and which need not exist yet."""
        return DEMO_INPUTS if self.demo else []

    def corpora_of(self, model: str) -> list[str]:
        chosen = [] if self.vectors_of(model) else self.models[model].corpora or self.corpora
        return [name for name in self.corpora if name in chosen]

    def corpus_of(self, contrast: str) -> str:
        return self.contrasts[contrast].corpus or next(iter(self.corpora))

    def vectors_of(self, model: str) -> str | None:
        """Return the name of the entry of `vectors` that a model retrofits, if it does."""
        retrofit = self.models[model].retrofit if model in self.models else None
        return retrofit.model if retrofit and retrofit.model in self.vectors else None

    def start_of(self, model: str, corpus: str) -> tuple[str, str] | None:
        """Return the corpus and name of a model's `start`. The corpus is "" if it is ambiguous."""
        if not (start := self.models[model].start):
            return None
        stated, _, base = start.rpartition("/")
        if base not in self.models or self.vectors_of(base):
            return stated or EXTERNAL, base
        corpora = self.corpora_of(base)
        usual = corpus if corpus in corpora else corpora[0] if len(corpora) == 1 else ""
        return stated or usual, base
