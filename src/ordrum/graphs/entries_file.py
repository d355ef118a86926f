"""A lexicon's entries as JSON, which loads several times as fast as its source."""

from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from ordrum.errors import UserError
from ordrum.files import replacing
from ordrum.lexicons.lexicon import Entry

Entries = tuple[Entry, ...]


def save_entries(entries: Entries, path: Path) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(TypeAdapter(Entries).dump_json(entries, exclude_defaults=True))


def load_entries(path: Path) -> Entries:
    try:
        return TypeAdapter(Entries).validate_json(path.read_bytes())
    except ValidationError as error:
        raise UserError(f"{path}: the file is damaged. Delete it, and run again.") from error
