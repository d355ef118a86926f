"""Which test sets score which vectors. NER has a plan of its own."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ordrum.settings.explain import Mistake
from ordrum.study.plan.graphs import Graphs
from ordrum.study.plan.inputs import Inputs
from ordrum.study.plan.jobs import Evaluation, one_of, paths
from ordrum.study.plan.layout import Layout
from ordrum.study.plan.subjects import Subjects
from ordrum.study.schema.paths import all_matches
from ordrum.study.schema.study import Study

ORACLES = ("oracle", "wordnet", "saldo")
UNTOUCHED = "-untouched"
_RESERVED = re.compile(
    r"supersim(-similarity|-relatedness)?|wordsim|analogy|qvec|ner(-.*)?"
    r"|.*-(untouched|subwords|semantic|syntactic)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class TestSet:
    name: str
    language: str
    kind: str
    """`pairs`, `analogies`, or one of `ORACLES`."""
    sources: tuple[str, ...] = ()
    """Its downloads. A user's own set has none."""
    parts: tuple[str, ...] = ()
    """The tasks that share its files equally, if it has several."""
    metrics: tuple[str, ...] = ("spearman", "pearson")
    """For pairs."""

    def fits(self, language: str) -> bool:
        """A set in `en` also scores `en-gb`, and Simple English Wikipedia."""
        return self.language in (language, language.partition("-")[0].replace("simple", "en"))


_RATINGS = ("similarity", "relatedness")
BUILT_IN = (
    TestSet(
        "supersim",
        "sv",
        "pairs",
        tuple(f"supersim-superlim-{r}_{part}.tsv" for r in _RATINGS for part in ("train", "test")),
        parts=tuple(f"supersim-{rating}" for rating in _RATINGS),
        metrics=("spearman",),
    ),
    TestSet("wordsim", "en", "pairs", ("wordsim353.tsv",)),
    TestSet("analogy", "sv", "analogies", ("sweanalogy_train.tsv", "sweanalogy_test.tsv")),
    TestSet("analogy", "en", "analogies", ("questions-words.txt",)),
    TestSet("qvec", "sv", "wordnet", ("wn-data-swe.tab", "wn-wikt-swe.tab")),
    TestSet("qvec", "en", "oracle", ("semcor_noun_verb.supersenses.en",)),
)


class Evaluations:
    def __init__(self, study: Study, layout: Layout, inputs: Inputs, subjects: Subjects) -> None:
        self._study, self._layout, self._inputs, self._subjects = study, layout, inputs, subjects
        self._graphs = Graphs(study, layout, inputs).all
        self._sets = [
            *(test for test in BUILT_IN if test.name in study.evaluate),
            *(TestSet(name, own.language, own.main_file[0]) for name, own in study.tests.items()),
        ]
        self.oracle = f"{layout.folder}/oracles/{{language}}/{{task}}.tsv"
        self.touched = f"{layout.folder}/work/touched/{{corpus}}/{{task}}.json"
        self.answers = (
            f"{layout.folder}/work/answers/{{corpus}}/{{model}}/seed{{seed}}/{{task}}.json"
        )

    def mistakes(self) -> Iterator[Mistake]:
        """A name that is taken, and a task that was asked for and would score nothing."""
        for name in filter(_RESERVED.fullmatch, self._study.tests):
            yield f"tests.{name}", "ordrum's own tasks use this name or ending. Choose another."
        present = {test.name for test in self._in_use}
        for name in dict.fromkeys(test.name for test in self._sets if test.name not in present):
            offered = " and ".join(repr(test.language) for test in self._sets if test.name == name)
            cause = f"{name!r} is in {offered}, and no corpus or vectors of the study are."
            if name in self._study.tests:
                yield f"tests.{name}.language", cause
            elif "evaluate" in self._study.model_fields_set:
                yield "evaluate", f"{cause} Remove it, or give a test set of your own in `tests`."

    @cached_property
    def all(self) -> list[Evaluation]:
        jobs = []
        for run in self._subjects.all:
            for test in self._sets_in(self._language(run.corpus, run.model)):
                jobs.append(Evaluation(*run, test.name))
                if test.kind == "pairs" and self.touched_files(test):
                    jobs.append(Evaluation(*run, test.name + UNTOUCHED))
        return jobs

    @property
    def sources(self) -> set[str]:
        return {name for test in self._in_use for name in test.sources}

    def named(self, *kinds: str) -> str:
        """A wildcard constraint for the sets of these kinds."""
        return one_of(sorted({test.name for test in self._sets if test.kind in kinds}))

    def of(self, task: str, corpus: str, model: str = "", seed: str = "") -> TestSet:
        """The set behind a job's wildcards."""
        return self.in_language(task, self._language(corpus, model))

    def in_language(self, task: str, language: str) -> TestSet:
        return next(test for test in self._sets_in(language) if test.name == task)

    def files(self, test: TestSet) -> list[Path]:
        if test.sources:
            return self._inputs.sources(test.sources)
        own = self._study.tests[test.name]
        return [own.main_file[1].expanduser(), *all_matches(own.annotated or ())]

    def files_of(self, task: str, corpus: str, model: str = "", seed: str = "") -> list[Path]:
        return self.files(self.of(task, corpus, model))

    def oracle_sources(self, task: str, language: str) -> list[Path]:
        return self.files(self.in_language(task, language))

    def tasks(self, test: TestSet) -> str:
        return json.dumps(test.parts or [test.name])

    def min_count(self, test: TestSet) -> int:
        return self._study.tests[test.name].min_count if test.kind == "saldo" else 1

    def oracle_file(self, test: TestSet) -> str:
        return self.oracle.format(language=test.language, task=test.name)

    def test_pair_files(self, corpus: str) -> list[Path]:
        return [file for test in self.pair_sets(corpus) for file in self.files(test)]

    def pair_sets(self, corpus: str) -> list[TestSet]:
        tests = sorted(self._sets_in(self._language(corpus)), key=lambda test: test.name)
        return [test for test in tests if test.kind == "pairs"]

    def edge_files(self, corpus: str) -> list[str]:
        return paths(self._layout.edges, (g for g in self._graphs if g.corpus == corpus))

    def touched_files(self, test: TestSet) -> list[str]:
        """One for each corpus with graphs, so that every model is scored on the same items."""
        corpora = sorted({g.corpus for g in self._graphs if test.fits(self._language(g.corpus))})
        return [self.touched.format(corpus=corpus, task=test.name) for corpus in corpora]

    @cached_property
    def _in_use(self) -> list[TestSet]:
        languages = {corpus.language for corpus in self._study.corpora.values()}
        languages |= {self._language(run.corpus, run.model) for run in self._subjects.all}
        return [test for test in self._sets if any(map(test.fits, languages))]

    def _language(self, corpus: str, model: str = "") -> str:
        if model:
            return self._subjects.policy(corpus, model).language
        return self._study.corpora[corpus].language

    def _sets_in(self, language: str) -> list[TestSet]:
        return [test for test in self._sets if test.fits(language)]
