from pathlib import Path

from ordrum.corpus.reading import read_files
from ordrum.corpus.wikipedia.dump import Fetched
from ordrum.study.arguments import CorpusFiles
from ordrum.study.job import JobContext


def main(job: JobContext, text: CorpusFiles, fetched: Path | None, downloads: Path) -> None:
    dump, files = None, text.files
    if fetched:
        record = Fetched.read(fetched)
        dump, files = record.dump, record.paths(downloads, fetched.parent)
    read_files(files, text.settings, job.outputs["ids"].parent, job.threads, dump)
