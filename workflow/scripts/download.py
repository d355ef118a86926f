from pathlib import Path

from ordrum.io.downloads.download import link_source
from ordrum.study.job import JobContext


def main(job: JobContext, name: str, sha256: str, downloads: Path, mirror: str | None) -> None:
    link_source(name, downloads, job.outputs["copy"], mirror)
