"""The jobs that fetch pretrained encoders, and encode a corpus's words with them."""

import re
from functools import partial
from pathlib import Path

from ordrum.io.cache import digest_of
from ordrum.study.plan.corpora import corpus_size, stored_corpus
from ordrum.study.plan.downloads import STAGE, download_cost, own_file
from ordrum.study.plan.graphs import lexicon
from ordrum.study.plan.job import TORCH_MB, Cost, Input, Job, call, planned, scripts
from ordrum.study.plan.plan import Plan
from ordrum.training.encoder import folder_files

_NO_LEXICON = "none"
_SECONDS_PER_WORD, _MOST_WORDS = 0.02, 100_000
"""A time that allows for a model several times as large as the default one."""


@planned
def fetch_encoder(plan: Plan, encoder: str) -> Job:
    names = (model.encoder for model in plan.study.models.values() if model.encoder)
    name = next(name for name in names if _file_name(name) == encoder)
    return Job(
        call(scripts.fetch_encoder.main, name=name),
        STAGE,
        {"encoder": plan.layout.encoder.at(encoder)},
        code=None,
        also_reads=[own_file(plan, file) for file in folder_files(Path(name).expanduser())],
        cost=download_cost,
        needs_network=True,
    )


@planned
def encode(plan: Plan, corpus: str, encoder: str, lexicons: str) -> Job:
    """Plan one job for all the models and seeds that give an encoder the same texts."""
    users = [
        plan.study.models[run.model]
        for run in plan.runs
        if run.corpus == corpus and _wildcards(plan, *run[:2]) == (encoder, lexicons)
    ]
    device = max((model.device for model in users), key=["cpu", "auto", "cuda"].index)
    names = [] if lexicons == _NO_LEXICON else lexicons.split("+")
    return Job(
        call(
            scripts.encode.main,
            encoder=fetch_encoder(plan, encoder).made("encoder"),
            corpus=stored_corpus(plan, corpus),
            lexicons={name: lexicon(plan, name).made("entries") for name in names},
            device=device,
            cache=plan.layout.encodings,
        ),
        "Encoding",
        {"encoded": plan.layout.encoded.at(corpus, encoder, lexicons)},
        threads=max(model.threads for model in users),
        gpus=int(device == "cuda"),
        cost=partial(_cost, plan, corpus),
    )


def encoded_words(plan: Plan, corpus: str, model: str) -> Input | None:
    """Return the file with a model's encoded words, if it has an encoder."""
    wildcards = _wildcards(plan, corpus, model)
    return wildcards and encode(plan, corpus, *wildcards).made("encoded")


def _wildcards(plan: Plan, corpus: str, model: str) -> tuple[str, str] | None:
    settings = plan.study.models[model]
    if not settings.encoder:
        return None
    lexicons = settings.lexicons_in(plan.language(corpus), plan.study.graphs)
    return _file_name(settings.encoder), "+".join(lexicons) or _NO_LEXICON


def _file_name(encoder: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "-", f"{Path(encoder).name}-{digest_of(encoder)[:6]}")


def _cost(plan: Plan, corpus: str) -> Cost:
    words = min(corpus_size(plan, corpus).words, _MOST_WORDS)
    return Cost(TORCH_MB + 1000, 60 + _SECONDS_PER_WORD * words)
