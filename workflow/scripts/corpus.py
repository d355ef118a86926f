from pathlib import Path

from ordrum.corpus.build import build_corpus
from ordrum.corpus.settings import CorpusSettings
from ordrum.job import run
from ordrum.wikipedia.dump import Fetched


def main(
    files: list[Path], settings: CorpusSettings, downloads: Path, threads: int, ids: Path
) -> None:
    dump = None
    if settings.wikipedia:
        [record] = files
        fetched = Fetched.read(record)
        dump, files = fetched.dump, fetched.paths(downloads, record.parent)
    build_corpus(files, settings, ids.parent, threads, dump)


if __name__ == "__main__":
    run(main)
