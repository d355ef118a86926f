"""Finding the files of a path, a folder or a glob pattern."""

import glob
from collections.abc import Collection, Iterable
from pathlib import Path


def matches(pattern: str | Path, expected: Collection[Path] = ()) -> list[Path]:
    """The files, in the order of their names. Those that are `expected` need not exist yet."""
    path = Path(pattern).expanduser()
    if path.is_file() or path in expected:
        return [path]
    wanted = f"{glob.escape(str(path))}/**" if path.is_dir() else str(path)
    found = map(Path, sorted(glob.glob(wanted, recursive=True)))  # noqa: PTH207
    return [file for file in found if file.is_file()]


def all_matches(patterns: Iterable[str], expected: Collection[Path] = ()) -> list[Path]:
    """A file that two patterns match is read once."""
    unique: dict[Path, Path] = {}
    for pattern in patterns:
        for file in matches(pattern, expected):
            unique.setdefault(file.resolve(), file)
    return list(unique.values())
