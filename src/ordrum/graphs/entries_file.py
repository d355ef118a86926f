"""A lexicon's entries as JSON, which loads several times as fast as its source."""

from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from ordrum.errors import UserError
from ordrum.files import replacing
from ordrum.lexicons.lexicon import Entry

Entries = tuple[Entry, ...]


def save_entries(entries: Entries, path: Path) -> None:
    with replacing(path) as scratch:
        # A list does as well as a tuple, and `load_entries` names what is really wrong.
        text = TypeAdapter(Entries).dump_json(entries, exclude_defaults=True, warnings=False)
        scratch.write_bytes(text)


def load_entries(path: Path) -> Entries:
    try:
        return TypeAdapter(Entries).validate_json(path.read_bytes())
    except ValidationError as error:
        match error.errors()[0]:
            case {"loc": (int(place), field, *_), "input": value, "msg": cause}:
                raise UserError(
                    f"{path}: the lexicon's entry {place + 1:,} has {value!r} in `{field}`. "
                    f"{cause}."
                ) from error
        raise UserError(f"{path}: the file is damaged. Delete it, and run again.") from error
