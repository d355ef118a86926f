"""A study as it ran: its settings, and what its jobs recorded."""

from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ordrum.evaluate.result import read_result
from ordrum.evaluate.summary import Mean, read_summary
from ordrum.files import open_text, read_json
from ordrum.graphs.settings import BUILT_IN as GRAPHS
from ordrum.graphs.settings import GraphSettings
from ordrum.ner.datasets import BUILT_IN as NER_DATA
from ordrum.study.report.contents import Contents
from ordrum.study.report.published_paper import Paper
from ordrum.study.schema.vectors import EXTERNAL


class NerSet(NamedTuple):
    name: str
    task: str
    language: str
    format: str


class Rerun:
    def __init__(self, folder: Path, contents: Contents, paper: Paper) -> None:
        self._folder, self._paper = folder, paper
        self.contents, self.study = contents, contents.study
        self.trained = {(corpus, model) for corpus, model, _ in contents.runs}

    def recorded(self, *path: str) -> dict[str, Any]:
        return read_json(self._folder.joinpath(*path))

    def score(self, language: str, *key: str) -> Mean | None:
        """`key` is the corpus, model, task, split and metric."""
        mean = self._means.get(key)
        return mean if mean and self._language(mean) == language else None

    def task(self, task: str, language: str) -> str:
        """The task of ours that is nearest to the paper's."""
        if task == "ner" and (data := self.ner_set(language)):
            return data.task
        if task == "qvec":
            for name, test in self.study["tests"].items():
                if test["saldo"] and test["language"] == language:
                    return name
        return task

    @cached_property
    def ner_sets(self) -> list[NerSet]:
        ner = self.study["ner"]
        own = [NerSet(n, f"ner-{n}", d["language"], d["format"]) for n, d in ner["data"].items()]
        names = ner["built_in"] if "ner" in self.study["evaluate"] else []
        known = {name: NER_DATA[name] for name in names}
        return own + [NerSet(name, d.task, d.language, d.format) for name, d in known.items()]

    def ner_set(self, language: str) -> NerSet | None:
        """The paper's data if the study has it, or else the language's default, or else any."""
        wanted = self._paper.ner_data[language].format
        offered = (data for data in self.ner_sets if data.language == language)
        return min(offered, key=lambda d: (d.format != wanted, d.task != "ner"), default=None)

    def tagger(self, data: NerSet) -> dict[str, Any] | None:
        """The details of any one result. All the taggers of a data set have the same settings."""
        for mean in self._means.values():
            if mean.task == data.task and self._language(mean) == data.language:
                seed = 0 if mean.corpus == EXTERNAL else self.study["seeds"][0]
                run = self._folder / "evaluations" / mean.corpus / mean.model / f"seed{seed}"
                return read_result(run / f"{data.task}.json").details
        return None

    def graph(self, name: str) -> GraphSettings:
        own = self.study["graphs"]
        return GraphSettings.model_validate(own[name]) if name in own else GRAPHS[name]

    def graph_size(self, corpus: str, model: str) -> tuple[int, int]:
        """The vertices and edges in the union of the model's graphs."""
        edges: set[frozenset[tuple[str, str]]] = set()
        for graph in self.study["models"][model]["graphs"]:
            with open_text(self._folder / "graphs" / corpus / f"{graph}.tsv") as lines:
                next(lines)
                for a, a_vector, b, b_vector, _ in (line.split("\t") for line in lines):
                    edges.add(frozenset({(a, a_vector), (b, b_vector)}))
        return len({vertex for edge in edges for vertex in edge}), len(edges)

    def lambdas(self, corpus: str, model: str) -> tuple[float, float] | None:
        """None for a model without a graph in its prior."""
        settings = self.study["models"][model]
        if settings["retrofit"] or not settings["graphs"]:
            return None
        if tune := settings["tune"]:
            tuning = self.recorded("tuning", tune["corpus"] or corpus, f"{model}.json")
            settings = settings | tuning["choice"]
        return settings["lambda0"], settings["lambda1"]

    @cached_property
    def _means(self) -> dict[tuple[str, ...], Mean]:
        rows = read_summary(self._folder / "summary.tsv")
        return {(row.corpus, row.model, row.task, row.split, row.metric): row for row in rows}

    def _language(self, mean: Mean) -> str:
        return self.contents.language(mean.corpus, mean.model)
