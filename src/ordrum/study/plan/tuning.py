"""Which settings a study tunes, on which corpus, and by which trials."""

import hashlib
import json
from dataclasses import asdict
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from ordrum.study.plan.evaluations import Evaluations
from ordrum.study.plan.jobs import one_of
from ordrum.study.plan.layout import Layout
from ordrum.study.schema.grids import varied
from ordrum.study.schema.study import Study
from ordrum.study.schema.variation import Range, Tuning, combinations


class Tunings:
    def __init__(self, study: Study, layout: Layout, evaluations: Evaluations) -> None:
        self._study, self._evaluations = study, evaluations
        self._tuned = {name: model.tune for name, model in study.models.items() if model.tune}
        self.choice = f"{layout.folder}/tuning/{{corpus}}/{{model}}.json"
        self.dev_pairs = f"{layout.folder}/work/dev-pairs/{{corpus}}.json"
        self.work = f"{layout.folder}/work/tuning/{{corpus}}/{{model}}"
        self.trial = f"{self.work}/trial-{{trial}}.json"
        self.grid = cache(self._grid)

    @cached_property
    def all(self) -> list[tuple[str, str]]:
        """Corpus and model."""
        return sorted(
            {
                (tuning.corpus or corpus, model)
                for model, tuning in self._tuned.items()
                for corpus in self._study.corpora_of(model)
            }
        )

    def mistakes(self) -> list[tuple[str, str]]:
        cause = "has no word pairs to tune on. Add a pair task to `evaluate` or `tests`."
        return [
            (f"models.{model}.tune", f"{corpus!r} {cause}")
            for corpus, model in self.all
            if not self._evaluations.pair_sets(corpus)
        ]

    def of(self, model: str) -> Tuning:
        return self._tuned[model]

    def named(self, method: str) -> str:
        return one_of(name for name, tuning in self._tuned.items() if getattr(tuning, method))

    def choice_for(self, corpus: str, model: str) -> list[str]:
        """The choice that a final model takes its settings from, if any."""
        if model not in self._tuned:
            return []
        return [self.choice.format(corpus=self.of(model).corpus or corpus, model=model)]

    def trials(self, corpus: str, model: str) -> list[str]:
        return [self.trial.format(corpus=corpus, model=model, trial=id) for id in self.grid(model)]

    def tasks(self, corpus: str) -> dict[str, list[Path]]:
        tasks: dict[str, list[Path]] = {}
        for test in self._evaluations.pair_sets(corpus):
            files, names = self._evaluations.files(test), test.parts or [test.name]
            each = len(files) // len(names)
            tasks |= {name: files[i * each : (i + 1) * each] for i, name in enumerate(names)}
        return tasks

    def setup(self, corpus: str, model: str, code: str) -> str:
        return json.dumps(
            {
                "settings": asdict(self._study.models[model].settings(seed=0)),
                "seeds": sorted(set(self.of(model).seeds)),
                "code": code,
                "work": self.work.format(corpus=corpus, model=model),
            }
        )

    def space(self, model: str) -> str:
        space: dict[str, Any] = {}
        for key, options in sorted(self.of(model).search.items()):
            if isinstance(options, Range):
                integer = isinstance(self._checked(model, {key: options.low})[key], int)
                space[key] = options.model_dump() | {"integer": integer}
            else:
                space[key] = [self._checked(model, {key: value})[key] for value in options]
        return json.dumps({"options": space, "trials": self.of(model).trials})

    def _grid(self, model: str) -> dict[str, str]:
        """Each trial's values, under a name that stays the same when the grid grows."""
        points = (json.dumps(self._checked(model, v)) for v in combinations(self.of(model).grid))
        return {hashlib.sha256(point.encode()).hexdigest()[:12]: point for point in sorted(points)}

    def _checked(self, model: str, values: dict[str, Any]) -> dict[str, Any]:
        """The values as their fields read them: 1 and "1e0" are both 1.0."""
        settings = varied(self._study.models[model], values)
        graphs = {f"strengths.{graph}": value for graph, value in settings.strengths.items()}
        known = dict(settings) | graphs
        return {key: known[key] for key in values}
