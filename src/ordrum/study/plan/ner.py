"""Which taggers a study trains, and on what."""

import hashlib
import json
from dataclasses import asdict
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import urlsplit

from ordrum.files import DECOMPRESSORS
from ordrum.ner.datasets import BUILT_IN
from ordrum.ner.settings import Reading
from ordrum.study.plan.inputs import Inputs
from ordrum.study.plan.jobs import Evaluation, Run
from ordrum.study.plan.layout import Layout
from ordrum.study.plan.subjects import Subjects
from ordrum.study.schema.ner import SHUFFLED, is_url
from ordrum.study.schema.study import Study
from ordrum.study.schema.vectors import EXTERNAL, RANDOM_TABLE


class Data(NamedTuple):
    task: str
    language: str
    reading: Reading
    files: dict[str, Path]
    """By split."""


class Taggers:
    """The random table needs no corpus, so it is trained once and copied to each."""

    def __init__(self, study: Study, layout: Layout, inputs: Inputs, subjects: Subjects) -> None:
        self._study, self._layout, self._inputs, self._subjects = study, layout, inputs, subjects
        work = f"{layout.folder}/work/ner"
        self.download = f"{layout.folder}/work/ner-downloads/{{download}}"
        self.splits = f"{work}/{{data}}/splits.json"
        self.search = f"{work}/{{data}}/search.json"
        self.trials = f"{work}/{{data}}/trials"
        self.random_table = f"{work}/{{data}}/{RANDOM_TABLE}.seed{{seed}}.json"

    @cached_property
    def all(self) -> list[Evaluation]:
        return list(self._jobs)

    @property
    def sources(self) -> set[str]:
        used = BUILT_IN.keys() & self._jobs.values()
        return {source for name in used for source in BUILT_IN[name].sources.values()}

    @property
    def fetched(self) -> list[str]:
        """The outputs of this stage that need a network, besides `sources`."""
        return [self.download.format(download=name) for name in self.urls]

    @cached_property
    def data(self) -> dict[str, Data]:
        ner = self._study.ner
        built_in: list[str] = [*ner.built_in] if "ner" in self._study.evaluate else []
        data = {}
        for name in built_in:
            known = BUILT_IN[name]
            paths = self._inputs.sources(known.sources.values())
            files = dict(zip(known.sources, paths, strict=True))
            data[name] = Data(known.task, known.language, Reading(known.format), files)
        for name, own in ner.data.items():
            files = {split: self._path(file) for split, file in own.files.items()}
            data[name] = Data(f"ner-{name}", own.language, Reading(own.format, own.columns), files)
        return data

    @cached_property
    def urls(self) -> dict[str, str]:
        """By the wildcard `download`."""
        files = (file for own in self._study.ner.data.values() for file in own.files.values())
        return {_download_name(file): file for file in files if is_url(file)}

    def language(self, job: Evaluation) -> str:
        """Also for the random table and the controls, which `Subjects` doesn't know."""
        return self.data[self._jobs[job]].language

    def models(self, *, random: bool) -> set[str]:
        return {job.model for job in self.all if random == (self.subject(*job[:3]) is None)}

    def data_of(self, corpus: str, model: str, seed: str | int, task: str) -> str:
        return self._jobs[Evaluation(corpus, model, int(seed), task)]

    def subject(self, corpus: str, model: str, seed: str | int) -> Run | None:
        """The run whose vectors a tagger gets. None for the random table."""
        return self._runs.get(Run(corpus, model, int(seed)))

    def vectors(self, corpus: str, model: str, seed: str, task: str) -> list[str]:
        """The file of the vectors, and then any file of n-grams."""
        run = corpus, self._runs[Run(corpus, model, int(seed))].model, seed
        return [self._subjects.vectors(*run), *self._subjects.subwords(*run)]

    def policy(self, corpus: str, model: str, seed: str, task: str) -> str:
        subject = self._runs[Run(corpus, model, int(seed))]
        return json.dumps(asdict(self._subjects.policy(corpus, subject.model)))

    def random_table_of(self, corpus: str, model: str, seed: str, task: str) -> str:
        trained_seed = min(self._study.seeds) if corpus == EXTERNAL else seed
        data = self.data_of(corpus, model, seed, task)
        return self.random_table.format(data=data, seed=trained_seed)

    def files(self, data: str) -> list[str]:
        return [
            str(file) if self._is_download(file) else self._inputs.declared([file])[0]
            for file in self.data[data].files.values()
        ]

    def digest(self, data: str) -> str:
        files = self.data[data].files.values()
        return self._inputs.digest(file for file in files if not self._is_download(file))

    def searched(self, data: str) -> list[str]:
        return [self.search.format(data=data)] if self._study.ner.search else []

    def settings(self, data: str) -> dict[str, object]:
        return asdict(self._study.ner.tagger(self.data[data].language))

    def job(self, data: str, seed: str, model: str = RANDOM_TABLE) -> str:
        """As `ordrum.ner.job.Job`."""
        ner = self._study.ner
        return json.dumps(
            {
                "task": self.data[data].task,
                "settings": self.settings(data),
                "repeats": ner.repeat_count,
                "seed": int(seed),
                "shuffled": model in {f"{name}{SHUFFLED}" for name in ner.shuffled},
                "device": ner.device,
            }
        )

    @property
    def gpus(self) -> int | None:
        return 1 if self._study.ner.device == "cuda" else None

    @cached_property
    def _runs(self) -> dict[Run, Run]:
        """Each run and each control, with the run whose vectors it has."""
        runs = {}
        for run in self._subjects.all:
            runs[run] = run
            if run.model in self._study.ner.shuffled:
                runs[run._replace(model=f"{run.model}{SHUFFLED}")] = run
        return runs

    @cached_property
    def _jobs(self) -> dict[Evaluation, str]:
        """Each result, with the name of its data set."""
        tagged = [
            (run, name)
            for run, subject in self._runs.items()
            for name, data in self.data.items()
            if data.language == self._subjects.policy(subject.corpus, subject.model).language
        ]
        # Only the corpus `external` can hold several languages, whose rows must be told apart.
        external = {self.data[name].language for run, name in tagged if run.corpus == EXTERNAL}
        for run, name in list(tagged):
            is_mixed = run.corpus == EXTERNAL and len(external) > 1
            table = f"{RANDOM_TABLE}-{self.data[name].language}" if is_mixed else RANDOM_TABLE
            tagged.append((run._replace(model=table), name))
        return {Evaluation(*run, self.data[name].task): name for run, name in tagged}

    def _path(self, file: str) -> Path:
        if is_url(file):
            return Path(self.download.format(download=_download_name(file)))
        return Path(file).expanduser()

    def _is_download(self, file: Path) -> bool:
        return file.parent == Path(self.download).parent


def _download_name(url: str) -> str:
    """The reader needs only the suffix that says how the file is packed."""
    suffix = PurePosixPath(urlsplit(url).path).suffix.lower()
    packed = suffix if suffix in (*DECOMPRESSORS, ".zip") else ""
    return hashlib.sha256(url.encode()).hexdigest()[:16] + packed
