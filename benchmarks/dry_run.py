"""Time of a dry run of the full fastText grid, beside Snakemake's own start with no jobs.

python benchmarks/dry_run.py [--repeats 5] [--profile FILE]
"""

import argparse
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ordrum.cli.home import HOME

MAX_SECONDS = 5
GRID = ["-s", str(HOME / "Snakefile"), "--configfile", str(HOME / "config/studies/adewumi.yaml")]


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def dry_run(arguments: list[str], folder: str, python: tuple[str, ...] = ()) -> tuple[float, float]:
    """Seconds on the clock and on the CPU."""
    command = [sys.executable, *python, "-m", "snakemake", "-n", "--cores", "16", *arguments]
    wall, cpu = time.perf_counter(), cpu_seconds()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    return time.perf_counter() - wall, cpu_seconds() - cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--profile", type=Path, help="where to write cProfile's statistics")
    arguments = parser.parse_args()
    print("workflow", "median_seconds", "median_cpu_seconds", sep="\t")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "empty.smk").write_text("rule all:\n    input: []\n")
        seconds = {}
        for name, workflow in {"no jobs": ["-s", "empty.smk"], "fastText grid": GRID}.items():
            runs = [dry_run(workflow, folder) for _ in range(arguments.repeats)]
            seconds[name], cpu = map(statistics.median, zip(*runs, strict=True))
            print(name, f"{seconds[name]:.2f}", f"{cpu:.2f}", sep="\t", flush=True)
        if arguments.profile:
            dry_run(GRID, folder, ("-m", "cProfile", "-o", str(arguments.profile.resolve())))
    if seconds["fastText grid"] >= MAX_SECONDS:
        sys.exit(f"The grid's dry run should take under {MAX_SECONDS} seconds.")


if __name__ == "__main__":
    main()
