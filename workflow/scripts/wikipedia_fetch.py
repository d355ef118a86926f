from pathlib import Path

from ordrum.corpus.dumps import fetch_dump
from ordrum.corpus.settings import CorpusSettings
from ordrum.corpus.wikipedia.dump import Dump
from ordrum.study.job import JobContext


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
