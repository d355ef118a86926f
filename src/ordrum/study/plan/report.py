"""What the report reads, and which models it asks for neighbours."""

import hashlib
from collections import Counter
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ordrum.files import write_text
from ordrum.study.plan.jobs import Run, paths
from ordrum.study.plan.stages import logs_by_stage
from ordrum.study.report.contents import MOST_SHOWN, Contents
from ordrum.study.schema.vectors import EXTERNAL

if TYPE_CHECKING:
    from ordrum.study.plan.plan import Plan


class Report:
    def __init__(self, plan: "Plan") -> None:
        self._plan, self._study, self._layout = plan, plan.study, plan.layout
        folder = plan.layout.folder
        self.index = f"{folder}/report-files/index.tsv"
        self.contents_file = f"{folder}/work/report.json"
        self.neighbours = f"{folder}/work/neighbours/{{corpus}}/{{model}}/seed{{seed}}.json"

    @property
    def tables(self) -> list[str]:
        compared = [self._layout.comparisons] if self._is_compared else []
        return [self._layout.scores, self._plan.subjects.summary, *compared]

    @property
    def inputs(self) -> list[str]:
        plan, layout, study = self._plan, self._layout, self._study
        return [
            *self.tables,
            *(layout.corpus_statistics.format(corpus=corpus) for corpus in study.corpora),
            *paths(layout.graph_statistics, plan.graphs.all),
            *paths(layout.record, plan.training.runs),
            *(plan.subjects.record.format(model=model) for model in study.vectors),
            *(plan.tunings.choice.format(corpus=c, model=m) for c, m in plan.tunings.all),
            *paths(layout.result, plan.taggers.all),
            *paths(self.neighbours, self.asked),
        ]

    @cached_property
    def asked(self) -> list[Run]:
        """The first seed of the baseline, and of as many more in each language as a page shows."""
        study = self._study
        if study.report.words == [] and study.report.analogies == []:
            return []
        seed = min(study.seeds)
        firsts = [r for r in self._plan.subjects.all if r.corpus == EXTERNAL or r.seed == seed]
        counts: Counter[str] = Counter()
        chosen = []
        for run in sorted(firsts, key=lambda run: run.model != study.baseline):
            language = self._plan.subjects.policy(run.corpus, run.model).language
            counts[language] += 1
            if counts[language] <= MOST_SHOWN:
                chosen.append(run)
        return [run for run in firsts if run in chosen]

    @cached_property
    def contents(self) -> Contents:
        """It goes in a file, since a large study's would not fit in a command."""
        plan, study = self._plan, self._study
        return Contents(
            name=study.name,
            demo=study.demo,
            corpora=list(study.corpora),
            graphs=list(plan.graphs.all),
            runs=list(plan.training.runs),
            sources=plan.sources,
            replaced_sources={
                name: str(study.sources[name]) for name in plan.sources if name in study.sources
            },
            study=_without_secrets(study.model_dump(mode="json")),
            published=study.published,
            compared=self._is_compared,
            tunings=plan.tunings.all,
            taggers=list(plan.taggers.all),
            asked=list(self.asked),
            jobs=logs_by_stage(plan),
            languages=self._languages(),
        )

    def digest(self) -> str:
        return hashlib.sha256(self.contents.model_dump_json().encode()).hexdigest()[:16]

    def write_contents(self, file: str) -> None:
        write_text(Path(file), self.contents.model_dump_json())

    @property
    def _is_compared(self) -> bool:
        return bool(self._study.baseline or self._plan.taggers.all)

    def _languages(self) -> dict[str, str]:
        languages = {name: corpus.language for name, corpus in self._study.corpora.items()}
        languages |= {f"{EXTERNAL}/{name}": v.language for name, v in self._study.vectors.items()}
        taggers = self._plan.taggers
        external = (job for job in taggers.all if job.corpus == EXTERNAL)
        return languages | {f"{EXTERNAL}/{job.model}": taggers.language(job) for job in external}


def _without_secrets(value: Any) -> Any:
    """A report is passed around, and an address can hold a password or a token."""
    match value:
        case dict():
            return {key: _without_secrets(inner) for key, inner in value.items()}
        case list():
            return list(map(_without_secrets, value))
        case str() if "://" in value:
            # Imported here, so that a dry run of a study without addresses doesn't wait for it.
            from ordrum.sources.http import public

            return public(value)
    return value
