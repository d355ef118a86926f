"""The commands that query or score a file of vectors."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import ordrum
from ordrum.cli.options import on_terminal
from ordrum.registry import load_plugin

FileArgument = Annotated[
    str, typer.Argument(help="A path or URL: word2vec, GloVe, a fastText .bin or ordrum's .npz.")
]
CountOption = Annotated[int, typer.Option("--count", "-n", min=1, help="How many words to show.")]
First = Annotated[
    int | None, typer.Option(min=1, help="Read only this many words, the most frequent.")
]
LanguageOption = Annotated[
    str | None, typer.Option(help="Such as sv. A file that ordrum saved knows its own.")
]

FilesOption = list[Path] | None


def neighbours(
    vectors: FileArgument,
    word: str,
    count: CountOption = 10,
    first: First = None,
    language: LanguageOption = None,
) -> None:
    """Show the words nearest to WORD, with their cosines."""
    with on_terminal():
        _show(ordrum.load(vectors, language, first=first).neighbours(word, count))


def analogy(
    vectors: FileArgument,
    a: str,
    b: str,
    c: str,
    count: CountOption = 10,
    first: First = None,
    language: LanguageOption = None,
) -> None:
    """A is to B as C is to what? Show the words nearest to B - A + C."""
    with on_terminal():
        _show(ordrum.load(vectors, language, first=first).analogy(a, b, c, count))


def similarity(
    vectors: FileArgument, a: str, b: str, first: First = None, language: LanguageOption = None
) -> None:
    """Show the cosine between the words A and B."""
    with on_terminal():
        typer.echo(f"{ordrum.load(vectors, language, first=first).similarity(a, b):.3f}")


def _show(nearest: list[tuple[str, float]]) -> None:
    for word, cosine in nearest:
        shown = word if word.isprintable() else word.encode("unicode_escape").decode()
        typer.echo(f"{shown}\t{cosine:.3f}")


def score(
    vectors: FileArgument,
    language: LanguageOption = None,
    task: Annotated[
        list[str] | None,
        typer.Option(
            help="supersim, wordsim, multisimlex, analogy and qvec (the default), qvec-saldo, "
            "sentences or ner."
        ),
    ] = None,
    pairs: Annotated[FilesOption, typer.Option(help="A table of your own rated pairs.")] = None,
    sentences: Annotated[FilesOption, typer.Option(help="A table of rated pairs of texts.")] = None,
    analogies: Annotated[FilesOption, typer.Option(help="A file of your own analogies.")] = None,
    plugin: Annotated[
        FilesOption, typer.Option(help="A Python file that registers a task.")
    ] = None,
) -> None:
    """Score vectors, with 95% intervals. Into a file or a pipe, the table is tab-separated."""
    own = {"pairs": pairs or [], "sentences": sentences or [], "analogies": analogies or []}
    tests = {f"{key}-{n}": {key: file} for key in own for n, file in enumerate(own[key], 1)}
    with on_terminal():
        for file in plugin or ():
            load_plugin(file)
        table = ordrum.score(vectors, task, language, tests=tests)
    if sys.stdout.isatty():
        typer.echo(table.to_string(index=False, na_rep="", float_format="%.3f"))
    else:
        typer.echo(
            table.to_csv(sep="\t", index=False, lineterminator="\n", float_format="%.6f"), nl=False
        )
