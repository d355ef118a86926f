"""Speed per token, memory and the time to write the vectors, on built corpora of any size."""

import argparse
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psutil

from ordrum import Corpus, Vectors
from ordrum.training.edges import Edges
from ordrum.training.loop import train
from ordrum.training.parameters import ThetaLayout
from ordrum.training.settings import Settings


def watch_memory(seen: list[int]) -> None:
    """Resident memory that is no mapped file."""
    while True:
        memory = psutil.Process().memory_info()
        seen.append(memory.rss - memory.shared)
        time.sleep(0.02)


def measure(folder: Path, settings: Settings) -> str:
    seen: list[int] = []
    threading.Thread(target=watch_memory, args=[seen], daemon=True).start()
    text = Corpus.load(folder)
    model = train(text, Edges.none(), settings)
    with tempfile.TemporaryDirectory() as scratch:
        Vectors(text.words[:1], model.word[:1]).save(Path(scratch, "warm.vec"))
        started = time.perf_counter()
        Vectors(text.words, model.word).save(Path(scratch, "all.vec"), settings.threads)
        writing = time.perf_counter() - started
    layout, last = ThetaLayout.of(text.words, settings), model.epochs[-1]
    return (
        f"{len(text.ids):,} tokens, {len(text.words):,} words: epoch {last.seconds:.2f} s,"
        f" {last.tokens_kept / last.seconds / 1e6:.2f}M tokens kept a second,"
        f" writing {writing:.2f} s, parameters {4 * layout.rows * layout.dim / 1e6:.0f} MB,"
        f" memory {max(seen) / 1e6:.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+", help="folders with ids.npy")
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()
    for folder in options.corpora:
        with ProcessPoolExecutor(1) as fresh:
            settings = Settings(epochs=2, threads=options.threads)
            print(fresh.submit(measure, folder, settings).result(), flush=True)


if __name__ == "__main__":
    main()
