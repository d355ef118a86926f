"""The workflow: a whole study, its last jobs again, and runs that do no work."""

import json
import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from cases.case import RELEASE, THREADS, Case, Figures, Input, command, python
from cases.inputs import Inputs, data

GRAPHS = ["definition", "compound", "inflection", "synonym"]
RERUNS = {
    "nothing-to-do": [],
    "report": ["--forcerun", "report"],
    "tables-and-report": ["--forcerun", "scores"],
}


def cases(inputs: Inputs) -> Iterator[Case]:
    def study(**keys: Any) -> dict[str, Any]:
        return {
            "corpora": {"reference": {"language": "sv", "files": inputs.files}},
            "models": {"bernoulli": keys, "graphs": keys | {"graphs": GRAPHS}},
            "evaluate": ["supersim", "analogy", "qvec"],
            "baseline": "bernoulli",
            "seeds": [1, 2, 3],
        }

    # 0.1.0 doesn't adapt the subsampling to a small text.
    sized = {} if inputs.is_large else {"subsample": 1e-3}
    whole = partial(run_study, study(**sized))
    yield Case("study/whole", whole, {RELEASE: whole}, (RELEASE, 2))
    for preset in ("general", "best"):
        alone = {"models": {preset: {"preset": preset}}, "baseline": preset, "seeds": [1, 2]}
        yield Case(f"study/{preset}", partial(run_study, study() | alone))
    folders = [Input(name, partial(Path.mkdir)) for name in ("study", "study-as-released")]
    for name, arguments in RERUNS.items():
        ours, theirs = (partial(rerun, at, study(epochs=2, **sized), *arguments) for at in folders)
        yield Case(f"study/{name}", ours, {RELEASE: theirs})
    for name, side in {
        "study/dry-run-of-a-grid": partial(dry_run, "config/studies/adewumi.yaml"),
        "start/help": partial(command, "--help"),
        "start/import": partial(python, "-c", "import ordrum"),
    }.items():
        yield Case(name, side, {RELEASE: side})


def run_study(keys: dict[str, Any], *arguments: str) -> Figures:
    study = {"name": "speed", "mirror": data() / "mirror", **keys}
    Path("study.yaml").write_text(json.dumps(study, default=str))
    return command("run", *arguments, "--cores", THREADS)


def rerun(folder: Path, keys: dict[str, Any], *arguments: str) -> Figures:
    """The first run brings the kept study up to date."""
    os.chdir(folder)
    run_study(keys)
    return run_study(keys, *arguments)


def dry_run(study: str) -> Figures:
    from ordrum.cli.home import HOME

    return command("run", HOME / study, "--dry-run", "--cores", 16)
