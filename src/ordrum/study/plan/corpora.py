"""The jobs that fetch and build corpora, and that read vectors from elsewhere."""

import math
from functools import partial
from pathlib import Path

from ordrum.corpus.settings import CorpusSettings
from ordrum.corpus.where import file_names
from ordrum.corpus.wikipedia.dump import Fetched
from ordrum.errors import UserError
from ordrum.io.downloads.locations import VECTORS, is_url, place_of
from ordrum.io.files import edges_beside, read_json
from ordrum.registry import FORMATS
from ordrum.study.arguments import CorpusFiles
from ordrum.study.job import Address
from ordrum.study.plan.downloads import STAGE, download_cost, own_file, path_or_url
from ordrum.study.plan.job import (
    Cost,
    Input,
    Job,
    call,
    estimated_size,
    planned,
    scripts,
    unpacked_mb,
)
from ordrum.study.plan.plan import Plan
from ordrum.study.stored import StoredCorpus
from ordrum.training.spec import Size

MAX_THREADS = 8
MB_PER_THREAD = 2
WORKER_MB = 50
MAX_BYTES_PER_TOKEN = 100
"""The most bytes that a token takes in a dump, with its markup and dropped pages."""
UNFETCHED_DUMP_MB = 5000


@planned
def wikipedia_date(plan: Plan, wiki: str, when: str) -> Job:
    """Plan the job that finds a dump. It has no stamp, so only `--forcerun` moves `latest`."""
    return Job(
        call(
            scripts.wikipedia_date.main,
            wiki=wiki,
            when=when,
            server=_dump_server(plan, wiki),
            downloads=plan.layout.downloads,
            mirror=Address(plan.study.mirror),
        ),
        STAGE,
        {"dump": plan.layout.dump.at(wiki, when)},
        code=None,
        cost=download_cost,
        stamp="none",
        needs_network=True,
    )


@planned
def wikipedia_fetch(plan: Plan, corpus: str) -> Job:
    settings = plan.study.corpora[corpus]
    return Job(
        call(
            scripts.wikipedia_fetch.main,
            dump=wikipedia_date(plan, settings.wiki, str(settings.wikipedia)).made("dump"),
            settings=_without(
                settings, "dump_mirror", "min_count", "max_words", "stop_words", "phrases"
            ),
            server=_dump_server(plan, settings.wiki),
            downloads=plan.layout.downloads,
            mirror=Address(plan.study.mirror),
        ),
        STAGE,
        {"fetched": plan.layout.dump_files.at(corpus)},
        threads=4 if settings.max_tokens else 1,
        worker_mb=WORKER_MB,
        cost=partial(_cost, plan, corpus),
        needs_network=True,
    )


@planned
def corpus(plan: Plan, corpus: str) -> Job:
    settings, layout = plan.study.corpora[corpus], plan.layout
    fetched = wikipedia_fetch(plan, corpus).made("fetched") if settings.wikipedia else None
    names = "vocabulary", "ids", "documents", "corpus_statistics"
    workers = math.ceil(text_mb(plan, corpus) / MB_PER_THREAD)
    return Job(
        call(
            scripts.corpus.main,
            text=corpus_files(plan, corpus),
            fetched=fetched,
            downloads=layout.downloads,
        ),
        "Corpora",
        {name: getattr(layout, name).at(corpus) for name in names},
        code=tuple(FORMATS.values()),
        also_reads=[own_file(plan, file) for _, file in settings.word_lists()],
        threads=min(max(workers, 1), MAX_THREADS),
        worker_mb=WORKER_MB,
        cost=partial(_cost, plan, corpus),
    )


def corpus_files(plan: Plan, corpus: str) -> CorpusFiles:
    files: list[Path] = [own_file(plan, file) for file in plan.texts[corpus]]
    settings = _without(plan.study.corpora[corpus], "dump_mirror")
    return CorpusFiles(files, settings, [file_names(file)["folder"] for file in files])


@planned
def store_vectors(plan: Plan, model: str) -> Job:
    settings, layout = plan.study.vectors[model], plan.layout

    def place(file: str) -> Path:
        """Return a file's path. A URL gives the shared download, whose name tells its format."""
        if is_url(file):
            return layout.downloads / place_of(file, VECTORS)
        return own_file(plan, Path(file))

    return Job(
        call(
            scripts.store_vectors.main,
            file=place(settings.file),
            member=settings.member,
            checksum=settings.expected,
            subwords=settings.subwords,
            skip_undecodable=settings.skip_undecodable,
            edges=place(settings.edges) if settings.edges else None,
        ),
        "Reading vectors",
        {"store": layout.store.at(model), "record": layout.store_record.at(model)},
        also_reads=[path_or_url(plan, settings.file, VECTORS), *edges_of(plan, model)],
    )


def edges_of(plan: Plan, model: str) -> list[Input]:
    """List the file of edges that vectors from elsewhere name or have beside them, if any."""
    settings = plan.study.vectors[model]
    if settings.edges:
        return [path_or_url(plan, settings.edges, VECTORS)]
    files = (edges_beside(file.expanduser()) for _, file in settings.own_files())
    return [Input.at(file) for file in files if file.is_file()]


def stored_corpus(plan: Plan, name: str) -> StoredCorpus:
    made = corpus(plan, name).made
    return StoredCorpus(made("vocabulary"), made("ids"), made("documents"), plan.policy(name))


def text_mb(plan: Plan, corpus: str) -> float:
    """Estimate how many megabytes of text a corpus reads, unpacked."""
    settings = plan.study.corpora[corpus]
    if settings.wikipedia:
        size = unpacked_mb(_fetched(plan, corpus)) or UNFETCHED_DUMP_MB
    else:
        size = unpacked_mb(plan.texts[corpus])
    return min(
        size, MAX_BYTES_PER_TOKEN * (settings.max_tokens or math.inf) / 1e6 / settings.sample
    )


def corpus_size(plan: Plan, corpus: str) -> Size:
    """Return a corpus's tokens and words: measured once it is built, and estimated before."""
    try:
        statistics = read_json(plan.layout.corpus_statistics.at(corpus))
    except UserError:
        return estimated_size(text_mb(plan, corpus), plan.study.corpora[corpus])
    return Size(statistics["tokens_in_vocabulary"], statistics["words"])


def _cost(plan: Plan, corpus: str) -> Cost:
    """Estimate the cost of reading a corpus as if it were wikitext in bz2, the slowest input."""
    size = text_mb(plan, corpus)
    return Cost(min(size, MAX_THREADS * 75) + 3 * size**0.7, 0.6 * size)


def _fetched(plan: Plan, corpus: str) -> list[Path]:
    record = plan.layout.dump_files.at(corpus)
    try:
        return Fetched.read(record).paths(plan.layout.downloads, record.parent)
    except (OSError, UserError):
        return []


def _dump_server(plan: Plan, wiki: str) -> Address:
    servers = (c.dump_mirror for c in plan.study.corpora.values() if c.wiki == wiki)
    return Address(next(filter(None, servers), None))


def _without(settings: CorpusSettings, *keys: str) -> CorpusSettings:
    """Reset the keys that a job doesn't use, so that a change in them doesn't rerun it."""
    return settings.model_copy(update={k: CorpusSettings.model_fields[k].default for k in keys})
