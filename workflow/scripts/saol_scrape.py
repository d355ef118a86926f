from pathlib import Path

from ordrum.graphs.settings import ScrapeSettings
from ordrum.study.job import Address, JobContext
from ordrum.study.scraper import needed_words, scrape
from ordrum.study.stored import StoredCorpus, StoredVectors


def main(
    job: JobContext,
    saol: Path,
    words: StoredCorpus | StoredVectors,
    relation: str,
    url: Address,
    site: str,
    service: str,
    answers: Path,
) -> None:
    needed = needed_words(saol, relation, words.load().vocabulary, words.policy)
    settings = ScrapeSettings.model_validate({"url": url.text, "service": service})
    scrape(needed, settings, answers, job.outputs["archive"])
