"""Finding the files of a path, a folder or a glob pattern."""

import glob
from collections.abc import Collection, Iterable
from itertools import takewhile
from pathlib import Path


def matches(
    pattern: str | Path, expected: Collection[Path] = (), excluded: Collection[Path] = ()
) -> list[Path]:
    """The files of one path or pattern, in the order of their names. See `all_matches`."""
    path = Path(pattern).expanduser()
    if path.is_file() or path in expected:
        return [path]
    if path.is_dir():
        fixed, wanted = path, f"{glob.escape(str(path))}/**"
    else:
        fixed, wanted = Path(*takewhile(_is_literal, path.parts)), str(path)
    barred = {place.resolve() for place in excluded} - _with_parents(fixed)
    found = map(Path, sorted(glob.glob(wanted, recursive=True)))  # noqa: PTH207
    return [
        file for file in found if file.is_file() and not (barred and barred & _with_parents(file))
    ]


def all_matches(
    patterns: Iterable[str], expected: Collection[Path] = (), excluded: Collection[Path] = ()
) -> list[Path]:
    """The files of several paths or patterns, each text once.

    Args:
        patterns: Files, folders and glob patterns.
        expected: Files that need not exist yet.
        excluded: Files and folders that a pattern or a folder never matches, unless its fixed
            part lies inside them.
    """
    unique: dict[Path, Path] = {}
    for pattern in patterns:
        for file in matches(pattern, expected, excluded):
            unique.setdefault(file.resolve(), file)
    return list(unique.values())


def _is_literal(part: str) -> bool:
    return glob.escape(part) == part


def _with_parents(path: Path) -> set[Path]:
    """The path and the folders above it, whether its links are followed or not."""
    places = {path.resolve(), *(folder.resolve() for folder in path.absolute().parents)}
    return places.union(path.resolve().parents)
