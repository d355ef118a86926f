"""A paper's setup and figures, and the setup of the study that reruns it."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import yaml
from pydantic import AfterValidator, BaseModel, ConfigDict

from ordrum.evaluate.ner.settings import BUILT_IN as NER_DATA
from ordrum.evaluate.ner.settings import NerSettings
from ordrum.evaluate.result import Result
from ordrum.evaluate.tasks.qvec_saldo import QvecSaldo
from ordrum.graphs.edge_list import EdgeList
from ordrum.graphs.settings import GraphSettings, built_in_graphs
from ordrum.io.files import read_json
from ordrum.study.layout import Layout
from ordrum.study.report.contents import Contents
from ordrum.study.report.reported import ShownMean
from ordrum.study.schema.grids import expand_grids
from ordrum.study.schema.study import Study

_PAPERS = Path(__file__).with_name("published_papers")


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Figures(_Part):
    """One of the paper's tables of scores."""

    name: str
    caption: str
    language: str
    task: str
    metric: str
    splits: list[str] = ["all"]
    """Ours that stand beside it."""
    chance: str = ""
    """The metric that holds our chance level, if it is far from zero."""
    note: str = ""
    values: dict[str, dict[str, float | tuple[float, float, float]]]
    """By corpus and model: a score, or a score and its interval."""


class PaperText(_Part):
    source: str
    tokens: int


class TaggedText(_Part):
    format: str
    name: str


class Setup(Study):
    ner: NerSettings = NerSettings()


class Paper(_Part):
    citation: str
    names: str = ""
    setup: Annotated[Setup, AfterValidator(lambda study: expand_grids(study)[0])]
    """Kept apart from the preset, which users edit."""
    assumed: list[str] = []
    """Keys that `setup` states without the paper's word for it."""
    texts: dict[str, PaperText]
    lexicon: str = ""
    oracle: str = ""
    vector_sizes: dict[str, tuple[int, int]] = {}
    ner_data: dict[str, TaggedText] = {}
    """By language."""
    lambdas: dict[str, tuple[float, float]] = {}
    graph_sizes: dict[str, dict[str, tuple[int, int]]] = {}
    figures: list[Figures]
    always: list[tuple[str, str, str]]
    """The differences that no setting changes: what, in the paper, and here."""


def read_paper(name: str) -> Paper:
    return Paper.model_validate(yaml.safe_load((_PAPERS / f"{name}.yaml").read_text("utf-8")))


ModelOnCorpus = tuple[str, str]
"""A corpus and a model."""


class NerSet(NamedTuple):
    name: str
    task: str
    language: str
    format: str


class Rerun:
    def __init__(
        self, layout: Layout, contents: Contents, paper: Paper, means: Sequence[ShownMean]
    ) -> None:
        self.layout, self._paper, self._means = layout, paper, means
        self.contents, self.study = contents, contents.study
        self.trained = dict.fromkeys((corpus, model) for corpus, model, _ in contents.runs)

    def scores(
        self, language: str, task: str
    ) -> dict[ModelOnCorpus, dict[tuple[str, str], ShownMean]]:
        """By corpus and model, and then by split and metric."""
        found: dict[ModelOnCorpus, dict[tuple[str, str], ShownMean]] = {}
        for mean in self._means:
            if mean.task == task and self.contents.language(mean.corpus, mean.model) == language:
                found.setdefault((mean.corpus, mean.model), {})[mean.split, mean.metric] = mean
        return found

    def task(self, task: str, language: str) -> str:
        """The task of ours that is nearest to the paper's."""
        if task == "ner" and (data := self.ner_set(language)):
            return data.task
        if task == "qvec":
            for name, test in self.study["tests"].items():
                if test["saldo"] and test["language"] == language:
                    return name
            if QvecSaldo.name in self.study["evaluate"]:
                return QvecSaldo.name
        return task

    @cached_property
    def ner_sets(self) -> list[NerSet]:
        ner = self.study["ner"]
        own = [NerSet(n, f"ner-{n}", d["language"], d["format"]) for n, d in ner["data"].items()]
        names = ner["built_in"] if "ner" in self.study["evaluate"] else []
        known = {name: NER_DATA[name] for name in names}
        return own + [NerSet(name, d.test, d.language, d.format) for name, d in known.items()]

    def ner_set(self, language: str) -> NerSet | None:
        """The paper's data if the study has it, or else the language's default, or else any."""
        wanted = self._paper.ner_data[language].format
        offered = (data for data in self.ner_sets if data.language == language)
        return min(offered, key=lambda d: (d.format != wanted, d.task != "ner"), default=None)

    def tagger(self, data: NerSet) -> dict[str, Any] | None:
        """The details of any one result. All the taggers of a data set have the same settings."""
        for corpus, model, _, task, file in self.contents.taggers:
            if task == data.task and self.contents.language(corpus, model) == data.language:
                return Result.load(self.layout.folder / file).details
        return None

    def graph(self, name: str) -> GraphSettings:
        own = self.study["graphs"]
        return GraphSettings.model_validate(own[name]) if name in own else built_in_graphs()[name]

    def graph_size(self, corpus: str, model: str) -> tuple[int, int]:
        """The vertices and edges in the union of the model's graphs."""
        edges: set[frozenset[tuple[str, str]]] = set()
        for graph in self.study["models"][model]["graphs"]:
            listed = EdgeList.load(self.layout.edges.at(corpus, graph)).weights
            edges |= {frozenset({edge[:2], edge[2:]}) for edge in listed}
        return len({vertex for edge in edges for vertex in edge}), len(edges)

    def adapted_subsample(self, corpus: str, model: str) -> float | None:
        """The value in force, if a small corpus made it another than the study's."""
        record = self.layout.record.at(corpus, model, self.study["seeds"][0])
        stated = self.study["models"][model]
        if stated["tune"] and "subsample" in (stated["tune"]["grid"] or stated["tune"]["search"]):
            return None
        used: float = read_json(record)["settings"]["subsample"]
        return None if used == stated["subsample"] else used

    def lambdas(self, corpus: str, model: str) -> tuple[float, float] | None:
        """None for a model without a graph in its prior."""
        settings = self.study["models"][model]
        if settings["retrofit"] or not settings["graphs"]:
            return None
        if tune := settings["tune"]:
            tuning = read_json(self.layout.choice.at(tune["corpus"] or corpus, model))
            settings = settings | tuning["choice"]
        return settings["lambda0"], settings["lambda1"]
