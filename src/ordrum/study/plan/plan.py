"""Which jobs a study needs, stage by stage."""

from functools import cached_property

from ordrum.settings.explain import Mistake
from ordrum.study.plan.corpora import Corpora
from ordrum.study.plan.evaluations import Evaluations
from ordrum.study.plan.graphs import Graphs
from ordrum.study.plan.inputs import Inputs
from ordrum.study.plan.jobs import Evaluation
from ordrum.study.plan.layout import Layout
from ordrum.study.plan.ner import Taggers
from ordrum.study.plan.report import Report
from ordrum.study.plan.subjects import Subjects
from ordrum.study.plan.training import Training
from ordrum.study.plan.tuning import Tunings
from ordrum.study.schema.study import Study


class Plan:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.layout = Layout(study)
        self.inputs = Inputs(study, self.layout)
        given = study, self.layout, self.inputs
        self.corpora = Corpora(*given)
        self.graphs = Graphs(*given)
        self.training = Training(study)
        self.subjects = Subjects(*given, self.training)
        self.evaluations = Evaluations(*given, self.subjects)
        self.tunings = Tunings(study, self.layout, self.evaluations)
        self.taggers = Taggers(*given, self.subjects)
        self.report = Report(self)

    @cached_property
    def results(self) -> list[Evaluation]:
        return self.evaluations.all + self.taggers.all

    @cached_property
    def sources(self) -> list[str]:
        return sorted(self.graphs.sources | self.evaluations.sources | self.taggers.sources)

    def mistakes(self) -> list[Mistake]:
        """Those that show only when the stages are put together."""
        languages = {self.subjects.policy(*run[:2]).language for run in self.subjects.all}
        in_ner = self.study.ner.mistakes([*self.study.models, *self.study.vectors], languages)
        found = [*self.evaluations.mistakes(), *self.tunings.mistakes(), *in_ner]
        if "ner" in self.study.evaluate and languages and not self.taggers.all:
            cause = "'ner' has no data in the study's languages. Remove it, or give `ner.data`."
            found.append(("evaluate", cause))
        return found
