from pathlib import Path

from ordrum.graphs.graph import Graph
from ordrum.graphs.own_files import listed_links
from ordrum.graphs.settings import GraphSettings
from ordrum.io.tables.columns import TableFile
from ordrum.study.job import JobContext
from ordrum.study.stored import StoredCorpus, StoredVectors


def main(
    job: JobContext,
    name: str,
    settings: GraphSettings,
    words: StoredCorpus | StoredVectors,
    downloads: dict[str, Path],
    lexicons: dict[str, Path],
    scraped: Path | None,
    tests: list[TableFile],
    may_be_empty: bool,
) -> None:
    graph = Graph(name, settings, listed_links(settings), downloads, scraped, lexicons)
    graph.within(words.load(), tests, may_be_empty).save(job.outputs["edges"])
