from pathlib import Path

from ordrum.job import run
from ordrum.training.retrofit import Retrofitting, retrofit_model


def main(
    vocabulary: Path, base: Path, graphs: list[Path], settings: Retrofitting, vectors: Path
) -> None:
    retrofit_model(vocabulary, base, graphs, settings, vectors)


if __name__ == "__main__":
    run(main)
