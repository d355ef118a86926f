"""Time and memory of building the four built-in graphs, one after another.

ORDRUM_DATA=DATA python benchmarks/graphs.py VOCABULARY.tsv [--keep FOLDER]
"""

import argparse
import os
import resource
import sys
import tempfile
import time
from pathlib import Path

from ordrum.files import read_json
from ordrum.graphs.build import build_graph
from ordrum.graphs.settings import BUILT_IN
from ordrum.text.policy import TextPolicy


def peak_megabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6


def build_all(mirror: Path, vocabulary: Path, folder: Path) -> None:
    print("graph", "vertices", "edges", "seconds", "cpu_seconds", "peak_mb_so_far", sep="\t")
    start = time.perf_counter()
    for name, settings in BUILT_IN.items():
        edges, statistics = folder / f"{name}.tsv", folder / f"{name}.json"
        sources = {file: mirror / file for file in settings.source_files}
        wall, cpu = time.perf_counter(), time.process_time()
        build_graph(
            settings, sources, vocabulary, TextPolicy("sv"), Path(os.devnull), edges, statistics
        )
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        built = read_json(statistics)
        costs = f"{wall:.1f}\t{cpu:.1f}\t{peak_megabytes():.0f}"
        print(name, built["vertices"], built["edges"], costs, sep="\t", flush=True)
    print(f"all four: {time.perf_counter() - start:.1f} s, {peak_megabytes():.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vocabulary", type=Path, help="vocabulary.tsv of a Swedish corpus")
    parser.add_argument("--keep", type=Path, help="a folder for the graphs")
    arguments = parser.parse_args()
    if not os.environ.get("ORDRUM_DATA"):
        parser.error("set ORDRUM_DATA to a folder whose mirror/ holds the lexicons")
    with tempfile.TemporaryDirectory() as scratch:
        mirror = Path(os.environ["ORDRUM_DATA"]) / "mirror"
        build_all(mirror, arguments.vocabulary, arguments.keep or Path(scratch))


if __name__ == "__main__":
    main()
