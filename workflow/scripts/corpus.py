from pathlib import Path

from ordrum.corpus.reading import read_files
from ordrum.corpus.settings import CorpusSettings
from ordrum.corpus.wikipedia.dump import Fetched
from ordrum.study.job import JobContext


def main(
    job: JobContext,
    files: list[Path],
    fetched: Path | None,
    settings: CorpusSettings,
    downloads: Path,
    folders: list[str],
) -> None:
    """`folders` only reruns the job if a text has moved, since its folder is metadata."""
    dump = None
    if fetched:
        record = Fetched.read(fetched)
        dump, files = record.dump, record.paths(downloads, fetched.parent)
    read_files(files, settings, job.outputs["ids"].parent, job.threads, dump)
