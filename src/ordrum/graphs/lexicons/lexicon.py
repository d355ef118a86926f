"""The base class of lexicons, the entries that they yield, and what their readers share."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import ClassVar, cast

from lxml import etree
from pydantic import TypeAdapter, ValidationError

from ordrum.errors import UserError
from ordrum.io.cache import digest_of
from ordrum.io.files import open_bytes, replacing
from ordrum.registry import LEXICONS, Extension
from ordrum.system import collector_paused

TOP_RATING = 5.0


@dataclass(frozen=True, slots=True)
class Entry:
    """One homograph or sense in a lexicon, as that spells it. A lexicon fills the fields it has."""

    headword: str
    word_class: str = "other"
    """The part of speech: noun, verb, adjective, adverb, name, affix or other."""
    forms: tuple[str, ...] = ()
    """The inflected forms and variant spellings, without the headword."""
    parts: tuple[str, ...] = ()
    """A compound's parts as they stand in it: `("flick", "vän")`."""
    definitions: tuple[str, ...] = ()
    """The headword's definitions, one text for each sense that has one."""
    synonyms: tuple[tuple[str, float], ...] = ()
    """The headword's synonyms, each with a rating from 0 to 5."""
    antonyms: tuple[str, ...] = ()
    hypernyms: tuple[str, ...] = ()
    """Words for the broader kind that the headword belongs to."""
    descriptors: tuple[str, ...] = ()
    """More central words of closely related meaning, as SALDO's primary descriptors are."""
    secondary_descriptors: tuple[str, ...] = ()
    senses: tuple[tuple[str, int], ...] = ()
    """The sense number that is meant of the headword or a listed word, where it is not 1."""
    translations: tuple[str, ...] = ()
    """The headword in another language. Only an encoder reads them."""

    def weight(self, word: str | None = None) -> float:
        """Weigh a link from the headword to a word: 1 over the product of their sense numbers."""
        if not self.senses:
            return 1.0
        numbers: dict[str | None, int] = dict(self.senses)
        return 1 / (numbers.get(self.headword, 1) * numbers.get(word, 1))


Entries = tuple[Entry, ...]


class Lexicon(Extension):
    """The base class of readers of a dictionary. A subclass gives the attributes and `entries`."""

    registry = LEXICONS
    language: ClassVar[str]
    file: ClassVar[str] = ""
    """The name of the lexicon's download. Without one it is a format for users' own files."""
    has: ClassVar[Sequence[str]]
    """The fields of `Entry` that the lexicon fills. Relations that need one read it by default."""
    has_some: ClassVar[Sequence[str]] = ()
    """Fields that the lexicon fills for few words, and is read for only if a graph lists it."""

    def entries(self, path: Path) -> Iterable[Entry]:
        raise NotImplementedError

    @classmethod
    def fills(cls, field: str) -> bool:
        return field in (*cls.has, *cls.has_some)

    @classmethod
    def read(cls, path: Path, cache: Path | None = None) -> Entries:
        """Read a file's entries, and remember them for other graphs until the file changes.

        With a `cache` folder, a built-in lexicon's entries are also kept there for later programs.
        """
        stat = path.stat() if path.exists() else None  # The reader says that it is missing.
        version = stat and (stat.st_ino, stat.st_size, stat.st_mtime_ns)
        is_built_in = cls.__module__.startswith(f"{__package__}.")
        return _read(cast(Hashable, cls), path, version, cache if is_built_in else None)


@lru_cache(maxsize=4)
@collector_paused()
def _read(lexicon: type[Lexicon], path: Path, version: object, cache: Path | None) -> Entries:
    if not cache:
        return tuple(lexicon().entries(path))
    code = [file.read_text("utf-8") for file in sorted(Path(__file__).parent.glob("*.py"))]
    kept = cache / f"{lexicon.name}-{digest_of(version, code)}.json"
    with suppress(OSError, UserError):
        return load_entries(kept)
    entries = tuple(lexicon().entries(path))
    # A cache that can't be written only costs time.
    with suppress(OSError, UserError):
        for outdated in cache.glob(f"{lexicon.name}-*.json"):
            outdated.unlink()
        save_entries(entries, kept)
    return entries


def read_elements(path: Path, tag: str, lexicon: str) -> Iterator[etree._Element]:
    """Yield each `tag` element of an XML file. It is emptied once the next is asked for."""
    found = False
    with open_bytes(path) as stream:
        try:
            for _, element in etree.iterparse(stream, tag=tag, resolve_entities=False):
                found = True
                yield element
                element.clear()
        except etree.XMLSyntaxError as error:
            raise UserError(
                f"{path}: the XML is damaged or cut short ({error.msg}). Fetch it again."
            ) from error
    if not found:
        raise UserError(f"{path}: it has no <{tag}> element, so it is not {lexicon}.")


def read_rating(element: etree._Element, path: Path) -> float:
    """Read the rating that voters gave a pair of synonyms, from the XML attribute `level`."""
    level = element.get("level", "")
    try:
        if 0 <= float(level) <= TOP_RATING:
            return float(level)
    except ValueError:
        pass
    raise UserError(f"{path}, line {element.sourceline}: {level!r} is no rating from 0 to 5.")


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
