"""What each job asks of a scheduler. A local run heeds only the threads."""

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ordrum.study.plan import effort
from ordrum.study.plan.effort import Effort
from ordrum.study.plan.jobs import Wildcards
from ordrum.study.plan.plan import Plan
from ordrum.study.plan.sizes import (
    BYTES_A_TOKEN,
    TextSize,
    estimated_text,
    measured_text,
    unpacked_bytes,
)
from ordrum.study.schema.vectors import EXTERNAL
from ordrum.training.settings import Settings

MEMORY_MARGIN = 1.25
TIME_MARGIN = 3
LEAST_MINUTES = 10
MOST_CORPUS_THREADS = 8
BYTES_A_THREAD = 2e6
MOST_BYTES_A_TOKEN = 100
"""In a dump, where markup and dropped pages lie between the tokens."""
DOWNLOAD_SECONDS = 3600

# Stand-ins for a dry run. A job is sized again when its inputs exist.
UNFETCHED_DUMP_BYTES = 5e9
UNFETCHED_VALUES = 2e6 * 300
UNREAD_NER_TOKENS = 1e6


class Job(NamedTuple):
    wildcards: Wildcards
    input: Sequence[str]
    threads: int


def asked(estimate: Callable[[Job], Effort]) -> dict[str, Callable[..., int]]:
    """A rule's resources: the estimate with a margin, and twice as much at each retry."""

    def mem_mb(wildcards: Wildcards, input: Sequence[str], threads: int, attempt: int) -> int:
        mb = MEMORY_MARGIN * estimate(Job(wildcards, input, threads)).mb
        return 100 * math.ceil(mb / 100) * 2 ** (attempt - 1)

    def runtime(wildcards: Wildcards, input: Sequence[str], threads: int, attempt: int) -> int:
        minutes = TIME_MARGIN * estimate(Job(wildcards, input, threads)).seconds / 60
        return max(math.ceil(minutes), LEAST_MINUTES) * 2 ** (attempt - 1)

    return {"mem_mb": mem_mb, "runtime": runtime}


class Needs:
    """Each method that takes a `Job` is an estimate for `asked`."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._study, self._layout = plan, plan.study, plan.layout
        self._costliest = cache(self._costliest_settings)
        self._files = cache(plan.corpora.files)

    def download(self, job: Job) -> Effort:
        return Effort(effort.PYTHON_MB, DOWNLOAD_SECONDS)

    def parsing(self, job: Job) -> Effort:
        return effort.parsing(unpacked_bytes(job.input))

    def tables(self, job: Job) -> Effort:
        return effort.parsing(unpacked_bytes(job.input), len(job.input))

    def corpus_threads(self, wildcards: Wildcards) -> int:
        workers = math.ceil(self._corpus_bytes(wildcards["corpus"]) / BYTES_A_THREAD)
        return min(max(workers, 1), MOST_CORPUS_THREADS)

    def corpus(self, job: Job) -> Effort:
        corpus = job.wildcards["corpus"]
        text = self._estimated_text(corpus)
        return effort.corpus_building(self._corpus_bytes(corpus), text, job.threads)

    def training(self, job: Job) -> Effort:
        return self._training(job, self._costliest(job.wildcards["model"]))

    def trial(self, job: Job) -> Effort:
        model, tunings = job.wildcards["model"], self._plan.tunings
        point = json.loads(tunings.grid(model)[job.wildcards["trial"]])
        settings = self._study.models[model].settings(seed=0).varied(point)
        return self._training(job, settings).repeated(len(tunings.of(model).seeds))

    def search(self, job: Job) -> Effort:
        tuning = self._plan.tunings.of(job.wildcards["model"])
        return self.training(job).repeated(tuning.trials * len(tuning.seeds))

    def retrofit(self, job: Job) -> Effort:
        return effort.scoring(3 * self._values(job.wildcards["corpus"], job.wildcards["model"]))

    def storing(self, job: Job) -> Effort:
        return effort.scoring(self._values(EXTERNAL, job.wildcards["model"]))

    def scoring(self, job: Job) -> Effort:
        return effort.scoring(self._values(job.wildcards["corpus"], job.wildcards["model"]))

    def ner(self, job: Job) -> Effort:
        taggers = self._plan.taggers
        run = job.wildcards["corpus"], job.wildcards["model"], job.wildcards["seed"]
        subject = taggers.subject(*run)
        assert subject
        reading = effort.scoring(self._values(subject.corpus, subject.model))
        one = self._tagging(taggers.data_of(*run, job.wildcards["task"]), job.threads)
        seconds = reading.seconds + one.seconds * self._study.ner.repeat_count
        return Effort(reading.mb + one.mb, seconds)

    def ner_random_table(self, job: Job) -> Effort:
        one = self._tagging(job.wildcards["data"], job.threads)
        return one.repeated(self._study.ner.repeat_count)

    def ner_search(self, job: Job) -> Effort:
        space = self._study.ner.search_space
        assert space
        return self._tagging(job.wildcards["data"], job.threads).repeated(space.trials)

    def _training(self, job: Job, settings: Settings) -> Effort:
        return effort.training(settings, self._text(job.wildcards["corpus"]), job.threads)

    def _tagging(self, data: str, threads: int) -> Effort:
        ner, taggers = self._study.ner, self._plan.taggers
        settings = ner.tagger(taggers.data[data].language)
        if ner.search_space:
            settings = replace(settings, layers=ner.search_space.layers[1])
        # A token comes with its label, each in quotes.
        tokens = unpacked_bytes([taggers.splits.format(data=data)]) / (2 * BYTES_A_TOKEN)
        return effort.tagging(settings, tokens or UNREAD_NER_TOKENS, ner.device, threads)

    def _text(self, corpus: str) -> TextSize:
        statistics = Path(self._layout.corpus_statistics.format(corpus=corpus))
        return measured_text(statistics) or self._estimated_text(corpus)

    def _estimated_text(self, corpus: str) -> TextSize:
        settings = self._study.corpora[corpus]
        tokens = settings.sample * self._corpus_bytes(corpus) / BYTES_A_TOKEN
        return estimated_text(min(tokens, settings.max_tokens or tokens), settings.min_count)

    def _corpus_bytes(self, corpus: str) -> float:
        settings = self._study.corpora[corpus]
        if settings.wikipedia:
            size = unpacked_bytes(self._plan.corpora.fetched_files(corpus)) or UNFETCHED_DUMP_BYTES
        else:
            size = unpacked_bytes(self._files(corpus))
        return min(size, MOST_BYTES_A_TOKEN * (settings.max_tokens or size) / settings.sample)

    def _values(self, corpus: str, model: str) -> float:
        """The numbers in a model's vectors and n-grams, with an allowance for its words."""
        if corpus == EXTERNAL:
            subjects = self._plan.subjects
            stored = unpacked_bytes([subjects.store.format(model=model)])
            return (stored or unpacked_bytes([subjects.file(model)])) / 4 or UNFETCHED_VALUES
        retrofit = self._study.models[model].retrofit
        settings = self._costliest(retrofit.model if retrofit else model)
        ngrams = settings.buckets * settings.dim if settings.subwords else 0
        return self._text(corpus).words * (settings.dim + 20) + ngrams

    def _costliest_settings(self, model: str) -> Settings:
        """A tuned model's are not known beforehand, so each takes its costliest value."""
        text = estimated_text(1e8, min_count=5)
        settings = self._study.models[model].settings(seed=0)
        for key, values in self._tuned_values(model).items():
            candidates = (settings.varied({key: value}) for value in values)
            settings = max(candidates, key=lambda each: effort.training(each, text, 1))
        return settings

    def _tuned_values(self, model: str) -> dict[str, list[Any]]:
        tuning, tunings = self._study.models[model].tune, self._plan.tunings
        if not tuning:
            return {}
        if tuning.grid:
            points = [json.loads(point) for point in tunings.grid(model).values()]
            return {key: [point[key] for point in points] for key in points[0]}
        return {
            key: [options["low"], options["high"]] if isinstance(options, dict) else options
            for key, options in json.loads(tunings.space(model))["options"].items()
        }
