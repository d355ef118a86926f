"""The commands that make other files from vectors: rows of texts, a map, or a model for use."""

from pathlib import Path
from typing import Annotated

import typer

import ordrum
from ordrum.cli.options import on_terminal
from ordrum.cli.queries import FileArgument, First, LanguageOption
from ordrum.errors import UserError

WordsOption = Annotated[int, typer.Option(min=1, help="How many words, the most frequent.")]


def embed(
    vectors: FileArgument,
    texts: Annotated[Path, typer.Argument(help="A UTF-8 file with a text on each line.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="A .npy file.")],
    pooling: Annotated[
        str, typer.Option(help="weighted, or mean for the plain mean.")
    ] = "weighted",
    language: LanguageOption = None,
) -> None:
    """Turn each line of TEXTS into a row, and save the matrix for NumPy."""
    import numpy as np

    from ordrum.io.files import open_text, plain_suffix, replacing
    from ordrum.registry import FORMATS

    with on_terminal():
        output = _checked(output, ".npy", vectors)
        if any(plain_suffix(texts) in each.suffixes for each in FORMATS.values()):
            raise UserError(
                f"{texts}: give plain text, with a text on each line. For a table's column, call "
                "`vectors.embed` from Python."
            )
        with open_text(texts.expanduser()) as lines:
            rows = ordrum.load(vectors, language).embed(lines, pooling)
        with replacing(output) as scratch, scratch.open("wb") as stream:
            np.save(stream, rows)
    typer.echo(f"Wrote {len(rows):,} rows of {rows.shape[1]} dimensions to {output}.")


def compact(
    vectors: FileArgument,
    output: Annotated[Path, typer.Option("--output", "-o", help="An .npz file.")],
    words: WordsOption = 50_000,
    language: LanguageOption = None,
) -> None:
    """Save the most frequent words in a small file, with a byte a number."""
    with on_terminal():
        output = _checked(output, ".npz", vectors)
        small = ordrum.load(vectors, language).compact(words)
        small.save(output)
    typer.echo(f"Wrote {len(small):,} words in {output.stat().st_size / 1e6:.1f} MB to {output}.")


def to_model2vec(
    vectors: FileArgument,
    output: Annotated[Path, typer.Option("--output", "-o", help="A folder.")],
    first: First = None,
    language: LanguageOption = None,
) -> None:
    """Save a folder that model2vec and sentence-transformers load."""
    with on_terminal():
        ordrum.load(vectors, language, first=first).to_model2vec(output)
    typer.echo(f"Wrote the model to {output}.")


def explore(
    vectors: FileArgument,
    output: Annotated[Path, typer.Option("--output", "-o", help="An .html file.")] = Path(
        "map.html"
    ),
    words: WordsOption = 10_000,
) -> None:
    """Draw a map of the words, as a web page that needs no network."""
    with on_terminal():
        ordrum.load(vectors).explore(output, words)
    typer.echo(f"Wrote the map to {output}. Open it in a browser.")


def _checked(output: Path, suffix: str, vectors: str) -> Path:
    output = output.expanduser()
    if output.suffix.lower() != suffix:
        raise UserError(f"{output}: end the name in {suffix}.")
    if output.resolve() == Path(vectors).expanduser().resolve():
        raise UserError(f"{output}: this is the input, and would be lost. Give another name.")
    return output
