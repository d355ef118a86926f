from pathlib import Path

from ordrum.graphs.build import build_graph
from ordrum.graphs.settings import SCRAPED, GraphSettings
from ordrum.job import run
from ordrum.text.policy import TextPolicy


def main(
    files: list[Path],
    scraped: list[Path],
    vocabulary: Path,
    test_pairs: Path,
    settings: GraphSettings,
    policy: TextPolicy,
    edges: Path,
    statistics: Path,
) -> None:
    sources = dict(zip(settings.source_files, files, strict=False))
    if scraped:
        sources[SCRAPED] = scraped[0]
    build_graph(settings, sources, vocabulary, policy, test_pairs, edges, statistics)


if __name__ == "__main__":
    run(main)
