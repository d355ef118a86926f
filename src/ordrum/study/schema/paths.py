"""Finding the files that a study names."""

import glob
from collections.abc import Iterable
from pathlib import Path

from ordrum.study.demo.files import DEMO_FILES

DEMO_FOLDER = Path("resources/demo")
DEMO_INPUTS = [DEMO_FOLDER / name for name in DEMO_FILES]


def matches(pattern: str | Path, demo: bool = False) -> list[Path]:
    """The files of a path, folder or glob pattern, in the order of their names."""
    path = Path(pattern).expanduser()
    if path.is_file() or (demo and path in DEMO_INPUTS):
        return [path]
    wanted = f"{glob.escape(str(path))}/**" if path.is_dir() else str(path)
    found = map(Path, sorted(glob.glob(wanted, recursive=True)))  # noqa: PTH207
    return [file for file in found if file.is_file()]


def all_matches(patterns: Iterable[str], demo: bool = False) -> list[Path]:
    """A file that two patterns match is read once."""
    unique: dict[Path, Path] = {}
    for pattern in patterns:
        for file in matches(pattern, demo):
            unique.setdefault(file.resolve(), file)
    return list(unique.values())
