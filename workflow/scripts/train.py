from pathlib import Path

from ordrum.files import read_json
from ordrum.job import run
from ordrum.training.job import Job, run_training
from ordrum.training.settings import Settings


def main(
    ids: Path,
    graphs: list[Path],
    settings: Settings,
    choice: list[Path],
    threads: int,
    code: str,
    work: Path,
    vectors: Path,
) -> None:
    for file in choice:
        settings = settings.varied(read_json(file)["choice"])
    run_training(Job(ids.parent, graphs, settings, vectors, work, code), threads)


if __name__ == "__main__":
    run(main)
