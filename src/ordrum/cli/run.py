"""`ordrum run`: Snakemake, with the workflow that this installation carries."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from ordrum.cli.init import STUDY
from ordrum.cli.messages import on_terminal
from ordrum.packages import require


def run(
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="[STUDY.yaml] [SNAKEMAKE ARGUMENTS]...")
    ] = None,
) -> None:
    """Run a study on all cores: the one named, or else ./study.yaml, or else the demo.

    Other arguments go to Snakemake, such as -n, --cores 4 or --profile profiles/slurm.
    -n and --verbose show Snakemake's own output.
    """
    with on_terminal():
        require("A study", "snakemake")
    # Slurm's jobs start Snakemake again, and the environment need not be activated.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    # Imported here, so that --help doesn't wait for Snakemake.
    from ordrum.cli.start import start

    start(arguments or [], STUDY)
