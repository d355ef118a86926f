from pathlib import Path

from ordrum.sources.checksum import Checksum
from ordrum.study.external import store_vectors
from ordrum.study.job import JobContext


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
