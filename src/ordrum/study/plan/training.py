"""Which models a study trains, and how."""

import json
from dataclasses import asdict
from functools import cached_property
from pathlib import Path

from ordrum.study.plan.code import code_digest
from ordrum.study.plan.jobs import Run, Wildcards, one_of
from ordrum.study.schema.study import Study
from ordrum.training.engines import modules_of


class Training:
    def __init__(self, study: Study) -> None:
        self._study = study

    @cached_property
    def runs(self) -> list[Run]:
        return [
            Run(corpus, model, seed)
            for corpus in self._study.corpora
            for model in self._study.models
            if corpus in self._study.corpora_of(model)
            for seed in sorted(self._study.seeds)
        ]

    def settings(self, model: str, seed: str) -> str:
        return json.dumps(asdict(self._study.models[model].settings(int(seed))))

    def named(self, *, subwords: bool = False, retrofit: bool = False) -> str:
        """A wildcard constraint for one kind of model."""
        return one_of(
            name
            for name, model in self._study.models.items()
            if (bool(model.subwords), bool(model.retrofit)) == (subwords, retrofit)
        )

    def base(self, corpus: str, model: str, seed: str) -> Run:
        """The run that a retrofitted model starts from."""
        retrofit = self._study.models[model].retrofit
        assert retrofit
        return Run(corpus, retrofit.model, int(seed))

    def retrofitting(self, name: str) -> str:
        model = self._study.models[name]
        assert model.retrofit
        return json.dumps(dict(model.retrofit) | {"strengths": model.strengths})

    def code(self, script: Path, model: str) -> str:
        """Covers only the engine that the model uses."""
        return code_digest(script, *modules_of(self._study.models[model].settings(seed=0)))

    def threads(self, wildcards: Wildcards) -> int:
        return self._study.models[wildcards["model"]].threads

    def gpus(self, model: str) -> int | None:
        """`auto` asks for none: it only takes a GPU that the job can already see."""
        return 1 if self._study.models[model].device == "cuda" else None
