"""`ordrum init`, which writes the files of a new study, and `ordrum run`, which runs one."""

import json
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from ordrum.cli.home import HOME, refuse_windows
from ordrum.cli.options import on_terminal
from ordrum.io.files import write_text
from ordrum.system import require

STUDY = "study.yaml"
SCHEMA = "study.schema.json"
_SCHEMA_LINE = f"# yaml-language-server: $schema={SCHEMA}\n"
_SLURM = "profiles/slurm/config.yaml"


def init(
    folder: Annotated[
        Path, typer.Argument(file_okay=False, help="Made if it is missing.")
    ] = Path(),
    preset: Annotated[
        str | None, typer.Option(help="Start from a study that ordrum ships, such as best.")
    ] = None,
) -> None:
    """Write a commented study.yaml, its schema for editors, and a Slurm profile to edit."""
    presets = {file.stem: file for file in sorted(HOME.glob("config/studies/*.yaml"))}
    if preset and preset not in presets:
        raise typer.BadParameter(f"use one of {', '.join(presets)}.", param_hint="--preset")
    study = presets[preset] if preset else HOME / "config/template.yaml"
    yours = {
        STUDY: _SCHEMA_LINE + study.read_text(encoding="utf-8"),
        _SLURM: (HOME / _SLURM).read_text(encoding="utf-8"),
    }
    try:
        for name, text in yours.items():
            if (folder / name).exists():
                typer.echo(f"Kept {folder / name}, which exists.")
            else:
                write_text(folder / name, text)
                typer.echo(f"Wrote {folder / name}.")
        write_text(folder / SCHEMA, schema())
    except OSError as error:
        typer.echo(f"Error: {error.filename or folder}: {error.strerror}.", err=True)
        raise typer.Exit(1) from None
    typer.echo(f"Edit {STUDY}, then start it in that folder with: ordrum run")


def schema() -> str:
    """Return the JSON schema of a study file."""
    # Imported here, so that --help doesn't wait for pydantic.
    from ordrum.study.schema.study import Study

    return (
        json.dumps(Study.with_task_sections().model_json_schema(), ensure_ascii=False, indent=1)
        + "\n"
    )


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
        refuse_windows()
        require("A study", "snakemake")
    # Slurm's jobs start Snakemake again, and the environment need not be activated.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    # Imported here, so that --help doesn't wait for Snakemake.
    from ordrum.cli.start import start

    start(arguments or [], STUDY)
