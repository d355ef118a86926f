from pathlib import Path

from ordrum.io.downloads.sources import Checksum
from ordrum.study.job import JobContext
from ordrum.study.stored import store_vectors


def main(
    job: JobContext,
    file: Path,
    member: str | None,
    checksum: Checksum | None,
    subwords: bool,
    skip_undecodable: bool,
    edges: Path | None,
) -> None:
    store, record = job.outputs["store"], job.outputs["record"]
    store_vectors(file, store, record, member, checksum, subwords, skip_undecodable, edges)
