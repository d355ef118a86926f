from pathlib import Path

from ordrum.corpus.dumps import fetch_dump
from ordrum.corpus.settings import CorpusSettings
from ordrum.corpus.wikipedia.dump import Dump
from ordrum.study.job import Address, JobContext


def main(
    job: JobContext,
    dump: Path,
    settings: CorpusSettings,
    server: Address,
    downloads: Path,
    mirror: Address,
) -> None:
    record = job.outputs["fetched"]
    fetch_dump(
        Dump.read(dump), settings, server.text, downloads, mirror.text, record.parent, job.threads
    ).write(record)
