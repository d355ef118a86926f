from pathlib import Path

from ordrum.corpus.dumps import find_dump
from ordrum.study.job import Address, JobContext


def main(
    job: JobContext, wiki: str, when: str, server: Address, downloads: Path, mirror: Address
) -> None:
    find_dump(wiki, when, server.text, downloads, mirror.text).write(job.outputs["dump"])
