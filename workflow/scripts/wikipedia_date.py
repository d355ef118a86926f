from pathlib import Path

from ordrum.corpus.dumps import find_dump
from ordrum.study.job import JobContext


def main(
    job: JobContext, wiki: str, when: str, server: str | None, downloads: Path, mirror: str | None
) -> None:
    find_dump(wiki, when, server, downloads, mirror).write(job.outputs["dump"])
