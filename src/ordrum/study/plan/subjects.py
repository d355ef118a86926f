"""The vectors that a study scores: those it trains, and those from elsewhere."""

import hashlib
import json
from dataclasses import asdict
from functools import cached_property
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from ordrum.errors import UserError
from ordrum.files import plain_suffix
from ordrum.study.plan.inputs import Inputs
from ordrum.study.plan.jobs import Run, Wildcards
from ordrum.study.plan.layout import Layout
from ordrum.study.plan.training import Training
from ordrum.study.schema.study import Study
from ordrum.study.schema.vectors import EXTERNAL
from ordrum.text.policy import TextPolicy
from ordrum.vectors.formats import fasttext_header


class Subjects:
    def __init__(self, study: Study, layout: Layout, inputs: Inputs, training: Training) -> None:
        self._study, self._layout, self._inputs, self._training = study, layout, inputs, training
        self.download = f"{layout.folder}/work/vectors/{{model}}.download"
        self.store = f"{layout.folder}/work/vectors/{{model}}.store"
        self.record = f"{layout.folder}/vectors/{EXTERNAL}/{{model}}.json"
        self.summary = f"{layout.folder}/summary.tsv"

    @cached_property
    def all(self) -> list[Run]:
        return self._training.runs + [Run(EXTERNAL, name, 0) for name in self._study.vectors]

    def policy(self, corpus: str, model: str) -> TextPolicy:
        """How test words are spelled for these vectors."""
        if corpus == EXTERNAL:
            return self._study.vectors[model].policy
        return self._study.corpora[corpus].policy

    def vectors(self, corpus: str, model: str, seed: str) -> str:
        """The workflow's output that `read_vectors` takes."""
        pattern = self.store if corpus == EXTERNAL else self._layout.vectors
        return pattern.format(corpus=corpus, model=model, seed=seed)

    def subwords(self, corpus: str, model: str, seed: str) -> list[str]:
        """The workflow's output that `unseen_vectors` takes, if the model has subwords."""
        if corpus == EXTERNAL:
            return [self.vectors(corpus, model, seed)] if model in self._with_subwords else []
        file = self._layout.fasttext_bin.format(corpus=corpus, model=model, seed=seed)
        return [file] if self._study.models[model].subwords else []

    def scored_files(self, wildcards: Wildcards) -> dict[str, str | list[str]]:
        run = wildcards["corpus"], wildcards["model"], wildcards["seed"]
        return {"vectors": self.vectors(*run), "subwords": self.subwords(*run)}

    def scored_policy(self, wildcards: Wildcards) -> str:
        return as_json(self.policy(wildcards["corpus"], wildcards["model"]))

    @property
    def fetched(self) -> list[str]:
        """The outputs of this stage that need a network."""
        remote = (name for name, settings in self._study.vectors.items() if settings.is_url)
        return [self.download.format(model=name) for name in remote]

    def file(self, model: str) -> Path:
        """The user's own file, or its place among the downloads that studies share."""
        settings = self._study.vectors[model]
        if not settings.is_url:
            return Path(settings.file).expanduser()
        # The query can choose the file, so it counts. It can hold a secret, so it isn't shown.
        folder = hashlib.sha256(settings.file.encode()).hexdigest()[:16]
        name = PurePosixPath(unquote(urlsplit(settings.file).path)).name.strip(".") or "vectors"
        return self._layout.downloads / "vectors" / folder / name

    def file_input(self, model: str) -> list[str]:
        if self._study.vectors[model].is_url:
            return [self.download.format(model=model)]
        return self._inputs.declared([self.file(model)])

    def file_digest(self, model: str) -> str:
        return self._inputs.digest([] if self._study.vectors[model].is_url else [self.file(model)])

    def reading(self, model: str) -> str:
        """The settings that shape the store."""
        keys = {"member", "checksum", "subwords", "skip_undecodable"}
        return self._study.vectors[model].model_dump_json(include=keys)

    @cached_property
    def _with_subwords(self) -> set[str]:
        vectors = self._study.vectors
        return {name for name in vectors if vectors[name].subwords and self._has_ngrams(name)}

    def _has_ngrams(self, model: str) -> bool:
        """A URL's file may turn out to have none. `unseen_vectors` then gives nothing."""
        settings = self._study.vectors[model]
        path = self.file(model) / (settings.member or "")
        if settings.is_url:
            return plain_suffix(path) not in (".vec", ".txt")
        try:
            header = fasttext_header(path)
        except UserError:
            # The job that reads the file says what is wrong with it.
            return False
        return header is not None and header.has_subwords


def as_json(policy: TextPolicy) -> str:
    return json.dumps(asdict(policy))
