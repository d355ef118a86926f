"""`ordrum score`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import ordrum
from ordrum.cli.messages import on_terminal
from ordrum.cli.queries import FileArgument, LanguageOption
from ordrum.registry import load_plugin

FilesOption = list[Path] | None


def score(
    vectors: FileArgument,
    language: LanguageOption = None,
    task: Annotated[
        list[str] | None,
        typer.Option(help="supersim, wordsim, analogy and qvec (the default), qvec-saldo or ner."),
    ] = None,
    pairs: Annotated[FilesOption, typer.Option(help="A table of your own rated pairs.")] = None,
    analogies: Annotated[FilesOption, typer.Option(help="A file of your own analogies.")] = None,
    plugin: Annotated[
        FilesOption, typer.Option(help="A Python file that registers a task.")
    ] = None,
) -> None:
    """Score vectors, with 95% intervals. Into a file or a pipe, the table is tab-separated."""
    own = {"pairs": pairs or [], "analogies": analogies or []}
    tests = {f"{key}-{n}": {key: file} for key in own for n, file in enumerate(own[key], 1)}
    with on_terminal():
        for file in plugin or ():
            load_plugin(file)
        table = ordrum.score(vectors, task, language, tests=tests)
    if sys.stdout.isatty():
        typer.echo(table.to_string(index=False, na_rep="", float_format="%.3f"))
    else:
        typer.echo(table.to_csv(sep="\t", index=False, float_format="%.6f"), nl=False)
