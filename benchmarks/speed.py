"""Times ordrum in turn with release 0.1.0 and with its peers, and prints Markdown tables.

    ORDRUM_DATA=DATA python benchmarks/speed.py targets 'read/*' --size large

Each side runs in a fresh process on the same cores. Leave the machine idle. It needs Linux.
"""

import argparse
import os
import sys
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path

from cases import contrasts, graphs, reading, scoring, studies, training, vectors
from cases.case import CHECKOUT, OURS, Case
from cases.inputs import Inputs
from cases.runner import Runner
from cases.tables import TIMES, figure_table, time_row

FAMILIES = (reading, graphs, training, scoring, vectors, contrasts, studies)


def chosen_cases(patterns: list[str], inputs: Inputs) -> list[Case]:
    cases = [case for family in FAMILIES for case in family.cases(inputs)]
    chosen = []
    for pattern in patterns:
        group, _, among = pattern.partition(":")
        if group == "targets":
            found = [c.for_target() for c in cases if c.target and c.name.startswith(among)]
        else:
            found = [c for c in cases if fnmatch(c.name, pattern) or c.group == pattern]
        if not found:
            sys.exit(f"No case is called {pattern!r}. `--list '*'` shows them all.")
        chosen += found
    # A target holds for the large size.
    return chosen if inputs.is_large else [replace(case, target=None) for case in chosen]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("cases", nargs="+", help="`targets`, a group such as `quality`, a name or a pattern")
    add("--list", action="store_true", help="only name the cases and their sides")
    add("--size", choices=["small", "large"], default="large", help="100,000 tokens, or 22.7M")
    add("--repeats", type=int, default=3, help="each has a seed of its own")
    add("--threads", type=int, default=2, help="the cores that every side is held to")
    add("--work", type=Path, default=CHECKOUT / "results/benchmarks", help="keeps the inputs")
    options = parser.parse_args()
    if not os.environ.get("ORDRUM_DATA"):
        parser.error("set ORDRUM_DATA to the folder of data that docs/results.md describes")
    cases = chosen_cases(options.cases, Inputs(options.size == "large"))
    if options.list:
        return print(*(f"{case.name}: {', '.join(case.sides)}" for case in cases), sep="\n")

    cores = sorted(os.sched_getaffinity(0))
    if not 1 <= options.threads <= len(cores):
        parser.error(f"--threads: give 1 to {len(cores)}, the cores that this process may use")
    os.sched_setaffinity(0, cores[: options.threads])
    runner, results = Runner(options.work.resolve(), options.size), []
    if any(case.group != "quality" for case in cases):
        print(TIMES, flush=True)
    for case in cases:
        try:
            runs = runner.in_turn(case, options.repeats)
        except ChildProcessError as error:
            print(f"{case.name} failed. {error}", file=sys.stderr)
            continue
        results.append((case, runs))
        if "seconds" in runs[OURS][0]:
            for other in list(runs)[1:] or [None]:
                print(time_row(case, runs, other), flush=True)
    print(figure_table(results), end="")
    sys.exit(len(results) < len(cases))


if __name__ == "__main__":
    main()
