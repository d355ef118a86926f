import os
from pathlib import Path

from ordrum.io.downloads.download import download
from ordrum.io.downloads.sources import Checksum
from ordrum.io.files import replacing
from ordrum.study.job import JobContext


def main(
    job: JobContext, url: str, shared: Path, checksum: Checksum | None, mirror: str | None
) -> None:
    download(url, shared, checksum=checksum, mirror=mirror)
    # A link, since a copy could take gigabytes. If it breaks, this job runs again.
    with replacing(job.outputs["link"]) as scratch:
        scratch.symlink_to(os.path.relpath(shared.resolve(), scratch.parent.resolve()))
