"""Which graphs a study builds, and from what."""

from functools import cached_property
from pathlib import Path

from ordrum.graphs.settings import LEXICON_FILES, is_swedish
from ordrum.lexicons.pages.files import pages_in
from ordrum.study.plan.inputs import Inputs
from ordrum.study.plan.jobs import Graph, Wildcards, paths
from ordrum.study.plan.layout import Layout
from ordrum.study.schema.study import Study


class Graphs:
    def __init__(self, study: Study, layout: Layout, inputs: Inputs) -> None:
        self._study, self._layout, self._inputs = study, layout, inputs
        self._digests: dict[tuple[Path, ...], str] = {}
        self.scraped = f"{layout.folder}/work/saol/{{corpus}}/{{graph}}.zip"
        self.kept_answers = layout.resources / "saol"

    @cached_property
    def all(self) -> list[Graph]:
        """Those that training uses. A study without models builds those that it defines."""
        study = self._study
        if not study.models:
            return [Graph(corpus, name) for name in study.graphs for corpus in self._corpora(name)]
        return sorted(
            {
                graph
                for model in study.models
                for corpus in study.corpora_of(model)
                for graph in self.of(corpus, model)
            }
        )

    def _corpora(self, graph: str) -> list[str]:
        """Without a Swedish corpus, a relation keeps the others, and its job says what is wrong."""
        corpora = self._study.corpora
        swedish = [name for name, corpus in corpora.items() if is_swedish(corpus.language)]
        return swedish if swedish and self._study.graphs[graph].relation else list(corpora)

    def of(self, corpus: str, model: str) -> list[Graph]:
        return [Graph(corpus, graph) for graph in sorted(self._study.models[model].graphs)]

    def edges(self, wildcards: Wildcards) -> list[str]:
        return paths(self._layout.edges, self.of(wildcards["corpus"], wildcards["model"]))

    def training_files(self, wildcards: Wildcards) -> dict[str, str | list[str]]:
        """A model's graphs, with the corpus that they lie in."""
        layout = self._layout
        corpus = {"vocabulary": layout.vocabulary, "ids": layout.ids, "documents": layout.documents}
        files = {name: path.format(corpus=wildcards["corpus"]) for name, path in corpus.items()}
        return {**files, "graphs": self.edges(wildcards)}

    def files(self, graph: str) -> list[Path]:
        """The downloads first. A folder of pages counts as one, since it can hold 100,000."""
        settings = self._study.all_graphs[graph]
        own = [path.expanduser() for path in (settings.file, settings.saol_html) if path]
        return self._inputs.sources(settings.source_files) + own

    def digest(self, graph: str) -> str:
        given = tuple(self.files(graph))
        if given not in self._digests:
            files = [f for path in given for f in (pages_in(path) if path.is_dir() else [path])]
            self._digests[given] = self._inputs.digest(files)
        return self._digests[given]

    @property
    def scraping(self) -> list[str]:
        """The graphs that ask for the scraper."""
        return [name for name, graph in self._study.graphs.items() if graph.saol_scrape]

    @property
    def word_list(self) -> list[Path]:
        """The file that the scraper takes its words from."""
        return self._inputs.sources([LEXICON_FILES["saol"]])

    @property
    def sources(self) -> set[str]:
        graphs = self._study.all_graphs
        read = {name for job in self.all for name in graphs[job.graph].source_files}
        return read | {LEXICON_FILES["saol"]} if self.fetched else read

    @property
    def fetched(self) -> list[str]:
        """The outputs of this stage that need a network."""
        return paths(self.scraped, [job for job in self.all if job.graph in self.scraping])
