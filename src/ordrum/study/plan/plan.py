"""What a study consists of: its runs, graphs and test sets."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ordrum.corpus.finding import text_files
from ordrum.evaluate.result import EXTERNAL
from ordrum.evaluate.task import Task
from ordrum.evaluate.tasks.supersim import SuperSim
from ordrum.settings import Mistake
from ordrum.study.layout import Layout
from ordrum.study.report.contents import grouped
from ordrum.study.schema.grids import extreme_values, varied
from ordrum.study.schema.references import own_files
from ordrum.study.schema.study import Study
from ordrum.text.languages import base_language, serves
from ordrum.text.policy import TextPolicy
from ordrum.training.spec import ModelSpec

if TYPE_CHECKING:
    from ordrum.study.plan.job import Job

VECTORS_PREFIX = f"{EXTERNAL}@"
"""The prefix before the name of vectors from elsewhere, where they stand for a graph's corpus."""


class Run(NamedTuple):
    corpus: str
    model: str
    seed: int


class Plan:
    """A study's runs, graphs and test sets, from which this package's other modules make jobs."""

    def __init__(
        self, study: Study, study_files: Sequence[Path] = (), lacking: Sequence[str] = ()
    ) -> None:
        self.study, self._study_files = study, study_files
        self.lacking = lacking
        """The missing optional packages, whose parts the demo leaves out."""
        folders: tuple[Path, Path] = study.pathvars.results / study.name, study.pathvars.resources
        self.layout = Layout(*(folder.expanduser() for folder in folders))
        self.jobs: dict[tuple[str, ...], Job] = {}

    @cached_property
    def texts(self) -> dict[str, list[Path]]:
        """Each corpus's files. A pattern matches none of ordrum's files, and no other input."""
        study, layout = self.study, self.layout
        excluded = [
            *(study.pathvars.results, study.pathvars.resources, Path(".snakemake")),
            *(layout.folder, layout.downloads, layout.saol_answers),
            *(Path(model.encoder) for model in study.models.values() if model.encoder),
            *([Path(study.mirror)] if study.mirror and "://" not in study.mirror else []),
            *(*self._study_files, *study.plugins, *study.sources.values()),
            *(graph.saol_html for graph in study.graphs.values() if graph.saol_html),
            *(file for _, file in own_files(study) if isinstance(file, Path)),
        ]
        excluded = [path.expanduser() for path in excluded]
        return {
            name: text_files(corpus.files, study.generated, excluded)
            for name, corpus in study.corpora.items()
        }

    @cached_property
    def runs(self) -> list[Run]:
        """The corpus, model and seed of each model that the study trains or retrofits."""
        study = self.study
        return [
            Run(corpus, model, seed)
            for corpus in study.corpora
            for model in study.models
            if corpus in study.corpora_of(model)
            for seed in sorted(study.seeds)
        ] + [Run(EXTERNAL, model, 0) for model in study.models if study.vectors_of(model)]

    @cached_property
    def scored(self) -> list[Run]:
        """The runs to score: the models' runs, and the vectors from elsewhere."""
        return self.runs + [Run(EXTERNAL, name, 0) for name in self.study.vectors]

    def vocabulary_of(self, corpus: str, model: str) -> str:
        """Return the name that stands for the corpus in the paths of a model's graphs."""
        return (
            VECTORS_PREFIX + (self.study.vectors_of(model) or model)
            if corpus == EXTERNAL
            else corpus
        )

    def policy(self, corpus: str, model: str = "") -> TextPolicy:
        corpus = self.vocabulary_of(corpus, model)
        if corpus.startswith(VECTORS_PREFIX):
            return self.study.vectors[corpus.removeprefix(VECTORS_PREFIX)].policy
        return self.study.corpora[corpus].policy

    def language(self, corpus: str, model: str = "") -> str:
        return self.policy(corpus, model).language

    def spec(self, corpus: str, model: str) -> ModelSpec:
        language = self.language(corpus, model)
        return self.study.models[model].for_language(language, self.study.graphs)

    def graph_names(self, corpus: str, model: str) -> list[str]:
        return self.study.models[model].graphs_in(self.language(corpus, model), self.study.graphs)

    def graphs_of(self, corpus: str, model: str) -> list[tuple[str, str]]:
        """List the corpus and name of each graph that a model uses."""
        names = self.graph_names(corpus, model)
        return [(self.vocabulary_of(corpus, model), name) for name in sorted(names)]

    @cached_property
    def graphs(self) -> list[tuple[str, str]]:
        """The corpus and name of each graph that models use, or of all if there is no model."""
        if self.study.models:
            return sorted({graph for run in self.runs for graph in self.graphs_of(*run[:2])})
        corpora, graphs = self.study.corpora, []
        for name, graph in self.study.graphs.items():
            # Where it serves no corpus, its job says so.
            served = [corpus for corpus in corpora if graph.serves(self.language(corpus))]
            graphs += [(corpus, name) for corpus in served or corpora]
        return graphs

    @cached_property
    def tunings(self) -> list[tuple[str, str]]:
        """The corpus and model of each tuning."""
        tuned = ((run, self.study.models[run.model].tune) for run in self.runs)
        return sorted({(tune.corpus or run.corpus, run.model) for run, tune in tuned if tune})

    @cached_property
    def tasks(self) -> list[Task]:
        tasks = self.study.test_sets()
        if self.study.published != "ahlberg":
            return tasks
        return [
            replace(t, with_plain_interval=True) if isinstance(t, SuperSim) else t for t in tasks
        ]

    def tasks_in(self, language: str) -> list[Task]:
        return [task for task in self.tasks if serves(task.language, language)]

    def task(self, test: str, language: str) -> Task:
        return next(task for task in self.tasks_in(language) if task.test == test)

    def rated_pairs(self, corpus: str) -> list[Task]:
        return [task for task in self.tasks_in(self.language(corpus)) if task.has_rated_pairs]

    def mistakes(self) -> Iterator[Mistake]:
        """Yield the mistakes that show only when the study's parts are put together."""
        study = self.study
        languages = {
            *map(self.language, [*study.corpora, *(VECTORS_PREFIX + v for v in study.vectors)])
        }
        yield from study.task_mistakes([*study.models, *study.vectors], languages)
        for corpus, files in self.texts.items():
            if study.corpora[corpus].files and not files:
                cause = "it matches only ordrum's own files and the study's other inputs."
                yield f"corpora.{corpus}.files", f"{cause} Give files of text."
        by_model = grouped(self.runs, lambda run: run.model)
        for name, settings in study.models.items():
            spoken = {self.language(*run[:2]) for run in by_model.get(name, ())}
            tuned = {key: ends[-1] for key, ends in extreme_values(settings).items()}
            tried = varied(settings, tuned) if tuned else settings
            unused = [set(tried.unused_keys(language, study.graphs)) for language in spoken]
            for cause in sorted(set.intersection(*unused) if unused else ()):
                yield f"models.{name}", cause
        for name, contrast in study.contrasts.items():
            corpus, key = study.corpus_of(name), f"contrasts.{name}"
            if study.corpora[corpus].wikipedia:
                cause = f"{corpus!r} is a Wikipedia, whose pages have no {contrast.by!r}."
                yield key, f"{cause} Give a corpus of `files` with metadata, such as a table."
            if sliced := contrast.slice_vectors:
                for cause in sliced.unused_keys(self.language(corpus), study.graphs):
                    yield f"{key}.slice_vectors", cause
        for name, graph in study.graphs.items():
            spoken = {base_language(self.language(at)) for at, used in self.graphs if used == name}
            if graph.own_lexicons and len(spoken) > 1:
                cause = f"one lexicon can't serve {' and '.join(map(repr, sorted(spoken)))}."
                yield f"graphs.{name}", f"{cause} Name it otherwise, and list it in one model."
        for corpus, model in self.tunings:
            if not self.rated_pairs(corpus):
                cause = "has no word pairs to tune on. Add a pair task to `evaluate` or `tests`."
                yield f"models.{model}.tune", f"{corpus!r} {cause}"
