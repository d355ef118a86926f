"""`ordrum init`: the files that a new study starts from."""

import json
from pathlib import Path
from typing import Annotated

import typer

from ordrum.cli.home import HOME
from ordrum.files import write_text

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
    # Imported here, so that --help doesn't wait for pydantic.
    from ordrum.study.schema.study import Study

    return (
        json.dumps(Study.with_task_sections().model_json_schema(), ensure_ascii=False, indent=1)
        + "\n"
    )
