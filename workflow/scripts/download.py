from pathlib import Path

from ordrum.io.downloads.download import link_source
from ordrum.study.job import Address, JobContext


def main(job: JobContext, name: str, sha256: str, downloads: Path, mirror: Address) -> None:
    link_source(name, downloads, job.outputs["copy"], mirror.text)
