from pathlib import Path

from ordrum.corpus.settings import CorpusSettings
from ordrum.corpus.wikipedia import fetch_dump
from ordrum.study.job import JobContext
from ordrum.wikipedia.dump import Dump


def main(
    job: JobContext,
    dump: Path,
    settings: CorpusSettings,
    server: str | None,
    downloads: Path,
    mirror: str | None,
) -> None:
    record = job.outputs["fetched"]
    fetch_dump(
        Dump.read(dump), settings, server, downloads, mirror, record.parent, job.threads
    ).write(record)
