from pathlib import Path

from ordrum.corpus.store import read_vocabulary
from ordrum.graphs.settings import ScrapeSettings
from ordrum.job import run
from ordrum.scraper.scrape import needed_words, scrape
from ordrum.text.policy import TextPolicy


def main(
    saol: Path,
    vocabulary: Path,
    relation: str,
    settings: ScrapeSettings,
    policy: TextPolicy,
    kept: Path,
    archive: Path,
) -> None:
    words = needed_words(saol, relation, read_vocabulary(vocabulary), policy)
    scrape(words, settings, kept, archive)


if __name__ == "__main__":
    run(main)
