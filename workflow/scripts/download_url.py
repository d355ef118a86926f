import os
from pathlib import Path

from ordrum.io.downloads.download import download
from ordrum.io.downloads.sources import Checksum
from ordrum.io.files import replacing
from ordrum.study.job import Address, JobContext


def main(
    job: JobContext, url: Address, shared: Path, checksum: Checksum | None, mirror: Address
) -> None:
    assert url.text
    download(url.text, shared, checksum=checksum, mirror=mirror.text)
    # A link, since a copy could take gigabytes. If it breaks, this job runs again.
    with replacing(job.outputs["link"]) as scratch:
        scratch.symlink_to(os.path.relpath(shared.resolve(), scratch.parent.resolve()))
