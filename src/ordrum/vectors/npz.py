"""ordrum's own file of vectors: NumPy arrays, and `about` with the words as JSON."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import numpy as np

from ordrum.errors import UserError
from ordrum.text.policy import TextPolicy
from ordrum.training.ngrams import Ngrams

if TYPE_CHECKING:
    from ordrum.vectors.vectors import Vectors

FORMAT = 1


def write_npz(stream: IO[bytes], vectors: "Vectors") -> None:
    """Without the times of the training, so that a rerun gives the same bytes."""
    ngrams = vectors.ngrams
    about = {
        "format": FORMAT,
        "words": vectors.words,
        "policy": asdict(vectors.policy),
        "settings": vectors.record.get("settings"),
        "ngrams": ngrams and [*ngrams.lengths, ngrams.buckets],
        "lexicons": sorted(vectors.lexicons),
    }
    arrays: dict[str, Any] = {"word": vectors.matrix, **vectors.sides}
    arrays |= {
        "exported": None if arrays["word"] is vectors.matrix else vectors.matrix,
        "counts": vectors.counts,
        "edges": vectors.edges,
        "about": np.frombuffer(json.dumps(about).encode(), np.uint8),
    }
    if ngrams:
        arrays |= {"ngrams": ngrams.rows, "buckets": ngrams.used, "transform": ngrams.transform}
    np.savez(stream, allow_pickle=False, **{k: a for k, a in arrays.items() if a is not None})


def read_npz(path: Path, with_sides: bool = True) -> dict[str, Any]:
    """The fields of `Vectors`."""
    with _opened(path) as (saved, about):
        names = ("word", "context") if with_sides else ()
        sides = {name: saved[name] for name in names if name in saved}
        shown = "exported" if "exported" in saved else "word"
        fields = {
            "words": about["words"],
            "matrix": sides[shown] if shown in sides else saved[shown],
            "policy": TextPolicy(**about["policy"]),
            "counts": saved.get("counts"),
            "record": {"settings": about["settings"]} if about["settings"] else {},
            "sides": sides,
            "edges": saved["edges"],
            "lexicons": frozenset(about.get("lexicons", ())),
        }
        if about["ngrams"]:
            shortest, longest, buckets = about["ngrams"]
            tables = saved["ngrams"], saved.get("buckets"), saved.get("transform")
            fields["ngrams"] = Ngrams((shortest, longest), buckets, *tables)
        return fields


def read_npz_policy(path: Path) -> TextPolicy:
    """Read the text policy, and none of the arrays."""
    with _opened(path) as (_, about):
        return TextPolicy(**about["policy"])


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Any, dict[str, Any]]]:
    """Yield the arrays, which are read on demand, and `about`."""
    try:
        with path.open("rb") as stream, np.load(stream) as saved:
            if "about" not in saved:
                raise UserError(f"{path}: this .npz has no words. Give the .vec file.")
            about = json.loads(saved["about"].tobytes())
            if about["format"] != FORMAT:
                raise UserError(f"{path}: it has format {about['format']}. Upgrade ordrum.")
            yield saved, about
    except (zipfile.BadZipFile, EOFError, ValueError, KeyError) as error:
        raise UserError(f"{path}: the file is damaged, or no .npz ({error}).") from error
