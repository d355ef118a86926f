"""The study file as a whole."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from ordrum.corpus.settings import CorpusSettings, OwnText
from ordrum.graphs.settings import BUILT_IN, GraphSettings
from ordrum.settings.fields import Name, Section, Seed
from ordrum.study.schema.models import ModelSettings
from ordrum.study.schema.ner import NerSettings
from ordrum.study.schema.report import ReportSettings
from ordrum.study.schema.tests import TestSettings
from ordrum.study.schema.vectors import VectorSettings

Task = Literal["supersim", "wordsim", "analogy", "qvec", "ner"]


class Folders(Section):
    """Where the large files go, such as a cluster's scratch space."""

    results: Path = Path("results")
    """Holds a folder for each study."""
    resources: Path = Path("resources")
    """Holds the downloads, which studies share."""


class Study(Section):
    """What to train, and how to score it. Paths start from the folder that you run in."""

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
    """Graphs besides the built-in `definition`, `compound`, `inflection` and `synonym`."""
    models: dict[Name, ModelSettings] = {}
    """Each is trained on each corpus, once per seed."""
    vectors: dict[Name, VectorSettings] = {}
    """Vectors trained elsewhere, which are scored beside the models."""
    evaluate: list[Task] = ["supersim", "wordsim", "analogy", "qvec"]
    """The built-in tasks to score, each in the languages that it has. `[]` only trains."""
    tests: dict[Name, TestSettings] = {}
    """Your own word pairs, analogies and QVEC oracles. Each is scored as a task of its name."""
    ner: NerSettings = NerSettings()
    """The tagger and the data of the task `ner`."""
    baseline: Name | None = None
    """The model or vectors that the others are compared with. Left out, there is no comparison."""
    seeds: list[Seed] = Field([1], min_length=1)
    """One run of each model for each."""
    published: Literal["ahlberg", "adewumi"] | None = None
    """The paper that the study reruns. The report sets its figures beside those of the corpora,
    models and vectors that have the preset's names, and lists how the setups differ."""
    report: ReportSettings = ReportSettings()
    """The words and analogies that the report shows."""
    pathvars: Folders = Folders()
    """Where results and downloads go."""
    demo: bool = False
    """Marks the demo, whose inputs the workflow generates."""

    def own_files(self) -> list[tuple[str, str]]:
        if isinstance(self.text, dict):
            return [(f"text.{key}", path) for key, paths in self.text.items() for path in paths]
        return [("text", path) for path in self.text or []]

    @property
    def all_graphs(self) -> dict[str, GraphSettings]:
        return BUILT_IN | self.graphs

    def corpora_of(self, model: str) -> list[str]:
        return [name for name in self.corpora if name in (self.models[model].corpora or [name])]
