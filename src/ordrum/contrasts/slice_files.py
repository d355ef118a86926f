"""The vectors of a contrast's slices, in its folder."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ordrum.contrasts.store import refuse_overwriting
from ordrum.errors import UserError
from ordrum.files import edges_beside, new_stem, read_json, write_json

if TYPE_CHECKING:
    from ordrum.contrasts.tied import SliceVectors

RECORD = "vectors.json"
_FOLDER = "vectors"
_PATTERN = f"{_FOLDER}/*.vec"


def check_vectors(folder: Path) -> None:
    """Refuse a folder in which `save_vectors` would remove a user's own file."""
    names = {RECORD, *(file.relative_to(folder).as_posix() for file in folder.glob(_PATTERN))}
    with suppress(UserError, KeyError):
        names -= {RECORD, *read_json(folder / RECORD)["files"].values()}
    refuse_overwriting(folder, names)


def remove_vectors(folder: Path) -> None:
    for file in list(folder.glob(_PATTERN)):
        edges_beside(file).unlink(missing_ok=True)
        file.unlink()


def save_vectors(folder: Path, trained: "SliceVectors", threads: int | None) -> None:
    """In place of all earlier ones, which are of another space."""
    remove_vectors(folder)
    stems: set[str] = set()
    files = {name: f"{_FOLDER}/{new_stem(name, stems)}.vec" for name in trained.vectors}
    losses = list(trained.held_out_losses.items())
    record = {"files": files, "strength": trained.strength, "held_out_losses": losses}
    write_json(folder / RECORD, record)
    for name, vectors in trained.vectors.items():
        vectors.save(folder / files[name], threads)
