"""Reads a published paper's setup and figures, and the results of the study that reruns it."""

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

ModelOnCorpus = tuple[str, str]
"""A corpus's name and the name of a model that is trained on it."""


class _PaperPart(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Figures(_PaperPart):
    """A table of scores from a published paper."""

    name: str
    caption: str
    language: str
    task: str
    metric: str
    splits: list[str] = ["all"]
    """The splits whose scores the report shows beside the paper's."""
    chance: str = ""
    """The metric that holds the task's chance level, where that is far from zero."""
    note: str = ""
    values: dict[str, dict[str, float | tuple[float, float, float]]]
    """Maps corpus and model to the published score, alone or with its interval's two ends."""


class PaperText(_PaperPart):
    source: str
    tokens: int


class TaggedText(_PaperPart):
    format: str
    name: str


class Setup(Study):
    ner: NerSettings = NerSettings()


class Paper(_PaperPart):
    """A published paper's setup and results, as a file in published_papers/ states them."""

    citation: str
    names: str = ""
    setup: Annotated[Setup, AfterValidator(lambda study: expand_grids(study)[0])]
    """The paper's experiment as a study. It is a copy of the preset, since users edit that."""
    assumed: list[str] = []
    """The keys of `setup` whose values are guesses, since the paper doesn't state them."""
    texts: dict[str, PaperText]
    lexicon: str = ""
    oracle: str = ""
    vector_sizes: dict[str, tuple[int, int]] = {}
    ner_data: dict[str, TaggedText] = {}
    """Maps each language to the NER data set that the paper used."""
    lambdas: dict[str, tuple[float, float]] = {}
    graph_sizes: dict[str, dict[str, tuple[int, int]]] = {}
    figures: list[Figures]
    always: list[tuple[str, str, str]]
    """The ways in which ordrum always differs from the paper, as (topic, paper, ordrum)."""


def read_paper(name: str) -> Paper:
    return Paper.model_validate(yaml.safe_load((_PAPERS / f"{name}.yaml").read_text("utf-8")))


class NerSet(NamedTuple):
    name: str
    task: str
    language: str
    format: str


class Rerun:
    """Looks up the settings and results of a study that reruns a published paper."""

    def __init__(
        self, layout: Layout, contents: Contents, paper: Paper, means: Sequence[ShownMean]
    ) -> None:
        self.layout, self._paper, self._means = layout, paper, means
        self.contents, self.study = contents, contents.study
        self.trained = dict.fromkeys((corpus, model) for corpus, model, _ in contents.runs)

    def scores(
        self, language: str, task: str
    ) -> dict[ModelOnCorpus, dict[tuple[str, str], ShownMean]]:
        """Return a task's mean scores, keyed by (corpus, model) and then by (split, metric)."""
        found: dict[ModelOnCorpus, dict[tuple[str, str], ShownMean]] = {}
        for mean in self._means:
            if mean.task == task and self.contents.language(mean.corpus, mean.model) == language:
                found.setdefault((mean.corpus, mean.model), {})[mean.split, mean.metric] = mean
        return found

    def task(self, task: str, language: str) -> str:
        """Return the name of the study's task that best matches one of the paper's."""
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
        """Pick the study's NER data for a language: the paper's, else the default, else any."""
        wanted = self._paper.ner_data[language].format
        offered = (data for data in self.ner_sets if data.language == language)
        return min(offered, key=lambda d: (d.format != wanted, d.task != "ner"), default=None)

    def tagger(self, data: NerSet) -> dict[str, Any] | None:
        """Return the details of any one tagger on a NER data set. All share their settings."""
        for corpus, model, _, task, file in self.contents.taggers:
            if task == data.task and self.contents.language(corpus, model) == data.language:
                return Result.load(self.layout.folder / file).details
        return None

    def graph(self, name: str) -> GraphSettings:
        own = self.study["graphs"]
        return GraphSettings.model_validate(own[name]) if name in own else built_in_graphs()[name]

    def graph_size(self, corpus: str, model: str) -> tuple[int, int]:
        """Count the vertices and the edges in the union of a model's graphs."""
        edges: set[frozenset[tuple[str, str]]] = set()
        for graph in self.study["models"][model]["graphs"]:
            listed = EdgeList.load(self.layout.edges.at(corpus, graph))
            edges |= set(map(frozenset, listed.ends))
        return len({vertex for edge in edges for vertex in edge}), len(edges)

    def adapted_subsample(self, corpus: str, model: str) -> float | None:
        """Return the subsampling rate that training used, if a small corpus made it change."""
        record = self.layout.record.at(corpus, model, self.study["seeds"][0])
        stated = self.study["models"][model]
        if stated["tune"] and "subsample" in (stated["tune"]["grid"] or stated["tune"]["search"]):
            return None
        used: float = read_json(record)["settings"]["subsample"]
        return None if used == stated["subsample"] else used

    def lambdas(self, corpus: str, model: str) -> tuple[float, float] | None:
        """Return a model's lambda0 and lambda1 after tuning, or None if its prior has no graph."""
        settings = self.study["models"][model]
        if settings["retrofit"] or not settings["graphs"]:
            return None
        if tune := settings["tune"]:
            tuning = read_json(self.layout.choice.at(tune["corpus"] or corpus, model))
            settings = settings | tuning["choice"]
        return settings["lambda0"], settings["lambda1"]
