"""Finding the files of a path, a folder or a glob pattern."""

import glob
import hashlib
import logging
import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache
from itertools import takewhile
from pathlib import Path

from ordrum.errors import UserError
from ordrum.io.files import open_bytes

logger = logging.getLogger(__name__)

# A name only says which files to compare. Their content decides.
_COPY_MARK = re.compile(
    r"(?:\.~\d+)?~$|\.(?:bak|backup|orig|save|old|gz|bz2|xz)$"
    r"|(?: - | \(?)(?:copy|kopia)\)?(?: \(?\d+\)?)?(?=\.|$)",
    re.IGNORECASE,
)
_SYSTEM_FILE = re.compile(
    r"\.|~\$|(?:.+~|#.+#|__MACOSX|Thumbs\.db|desktop\.ini|Icon\r)\Z", re.IGNORECASE
)


def is_system_file(name: str) -> bool:
    """Whether a file or folder is hidden, or left by an editor, Office, Windows or macOS."""
    return _SYSTEM_FILE.match(name) is not None


def matches(
    pattern: str | Path, expected: Collection[Path] = (), excluded: Collection[Path] = ()
) -> list[Path]:
    """The files of one path or pattern, in the order of their names. See `unique_matches`."""
    path = Path(pattern).expanduser()
    if path.is_file() or path in expected:
        return [path]
    if path.is_dir():
        fixed, wanted = path, f"{glob.escape(str(path))}/**"
    else:
        literal = takewhile(lambda part: glob.escape(part) == part, path.parts)
        fixed, wanted = Path(*literal), str(path)
    inside = _with_parents(fixed)
    barred = {form for place in excluded for form in _forms(place) if not _forms(place) & inside}
    paths = map(Path, glob.glob(wanted, recursive=True))  # noqa: PTH207
    found = filter(Path.is_file, sorted(paths, key=Path.as_posix))
    found = filter(lambda file: file.name[0] == "." or not is_system_file(file.name), found)
    return [file for file in found if not barred or barred.isdisjoint(_with_parents(file))]


def unique_matches(
    patterns: Iterable[str], expected: Collection[Path] = (), excluded: Collection[Path] = ()
) -> list[Path]:
    """The files of several paths or patterns. One that is reached twice is listed once.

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


def all_matches(patterns: Iterable[str]) -> list[Path]:
    """The files of several paths or patterns, without copies of each other."""
    return without_copies(unique_matches(patterns))


def _forms(path: Path) -> set[Path]:
    """Return a path's absolute forms, with its links followed and without."""
    return {path.resolve(), Path(os.path.abspath(path))}  # noqa: PTH100


def _with_parents(path: Path) -> set[Path]:
    return {place for form in _forms(path) for place in (form, *form.parents)}


def without_copies(files: Sequence[Path]) -> list[Path]:
    """Skip each file that only repeats the file beside it, such as a.txt.gz beside a.txt."""
    copies = Copies(content_digest)
    for file in sorted(files, key=lambda file: (len(file.name), file.name)):
        copies.add(file, file.parent.resolve())
    copies.tell()
    return [file for file in files if file not in copies.originals]


class Copies:
    """Finds the files that have an earlier one's content, and its name but for a copy's mark."""

    def __init__(self, digest: Callable[[Path], str]) -> None:
        self.originals: dict[Path, Path] = {}
        """The file that each copy repeats."""
        self._digest = cache(digest)
        self._kept: dict[tuple[Path, str], list[Path]] = defaultdict(list)

    def add(self, file: Path, folder: Path) -> None:
        namesakes = self._kept[folder, _original_name(file.name)]
        for earlier in namesakes:
            if self._digest(earlier) == self._digest(file):
                self.originals[file] = earlier
                return
        namesakes.append(file)

    def tell(self) -> None:
        tell_copies(self.originals)
        if similar := [f"{b} (beside {a.name})" for a, *rest in self._kept.values() for b in rest]:
            logger.warning(
                f"Named as copies, but read, since their content differs: {some_of(similar)}."
            )


def _original_name(name: str) -> str:
    shorter = _COPY_MARK.sub("", name)
    return name if shorter == name else _original_name(shorter)


def content_digest(file: Path) -> str:
    """A checksum of the decompressed content. A file that can't be read equals no other."""
    try:
        with open_bytes(file) as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[call-overload]
    except UserError:
        return str(file)  # Its reader says what is wrong.


def tell_copies(originals: Mapping[Path, Path]) -> None:
    if shown := [f"{copy} (of {original.name})" for copy, original in originals.items()]:
        logger.warning(f"Skipped as copies of other files: {some_of(shown)}.")


def some_of(names: Sequence[object]) -> str:
    more = f" and {len(names) - 5:,} more" if len(names) > 5 else ""
    return ", ".join(map(str, names[:5])) + more
