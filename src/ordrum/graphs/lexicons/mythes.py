"""MyThes, the format of LibreOffice's thesauri: a user's own file, in any language."""

import codecs
import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ordrum.errors import UserError
from ordrum.graphs.lexicons.lexicon import TOP_RATING, Entry, Lexicon
from ordrum.io.files import open_bytes, open_text, refuse_utf8_as
from ordrum.io.tables.rows import MAX_BYTES
from ordrum.registry import register

logger = logging.getLogger(__name__)

# As the English, German, Danish, Polish, Slovene, Russian and Spanish files word them.
# The Spanish file has lost the encoding of its ó.
RELATION_NOTE = re.compile(
    r"[(,]\s*(?:(?P<antonym>ant.{1,3}n[iy]mo?|protipomenka|антоним)"
    r"|(?P<hypernym>generic term|oberbegriff|overbegreb|pojęcie nadrzędne|nadpomenka)"
    r"|(?P<hyponym>unterbegriff|underbegreb|pojęcie podrzędne|podpomenka)"
    r"|(?P<related>(?:similar|related) term|(?:сходный|связанный) термин))\s*[,)]",
    re.IGNORECASE,
)
# Notes that leave a word a synonym: its style, its region, or an article or pronoun to go with it.
USAGE_NOTE = re.compile(
    r"synonym|sinônimo|синоним|-|\?|fig|vulg|fam|pop|reg|poet|term|slang|informal|formal|colloquial"
    r"|archaic|ugs|geh|fachspr|hauptform|derb|salopp|abwertend|ironisch|scherzhaft|verhüllend"
    r"|veralte(?:t|nd)|selten|regional|schweiz|österr|norddeutsch|süddt|ruhrdt|engl|franz|lat"
    r"|der|die|das|eine?|sich|etwas|jemand(?:e[mns])?|sig|seg|se"
    r"|daglig tale|fagudtryk|vulgær|muntlig mening|terminologisk"
    r"|familier|argot|norae|loc|p\. us|figurat|vulgarisme|cultisme|înv|rar|livr"
    r"|pot|przestarz|książk|żart|specjalist|wulg|oficj|obraźl|nadużyw|euf"
    r"|hovorovo|archaizmus|poeticky|vulgarizmus|прост|розм|рідше|обл|заст"
    r"|ekspresivno|zastarelo|starinsko|pogovorno|slabšalno|narečno"
    r"|neknjižno|strokovno|žargon|nizko|sleng",
    re.IGNORECASE,
)
# A label starts with a word class, and can go on to describe the sense: (s.m. Animale).
WORD_CLASS = re.compile(
    r"(?:n|nou?n|nom(?:en)?|s|sb|subst(?:anti[vf]\w*)?|m|f|sam|podst|v|vb|verb[eo]?|tr|intr|prnl|gl"
    r"|slov|adj\w*|agg|prid|příd|adv(?:erb\w*)?|avv|prisl|přísl|pron\w*|zaim|prep\w*|predl"
    r"|con[jg]\w*|vez|inter(?:j\w*)?|determinant)\b",
    re.IGNORECASE,
)
SHOWN_NOTES = 5
BRACKETS = re.compile(r"\((?:[^()]|\([^()]*\))*\)")
HEADING = re.compile(r"([^|]*)\|\s*([0-9]{1,6})")
SAMPLE_BYTES = 1 << 20


class _NotedWord(NamedTuple):
    """A word or label in a line of a thesaurus, with what its bracketed notes say."""

    word: str
    relation: str | None
    """The relation that a note names, such as `antonym`."""
    unknown_note: str | None


@register
class MyThes(Lexicon):
    name = "mythes"
    language = "any"
    has = ("synonyms", "antonyms", "hypernyms")

    def entries(self, path: Path) -> Iterator[Entry]:
        """Read a thesaurus into an entry for each sense. The senses are in no order of use."""
        lines, read_noted = _lines(path), cache(_read_noted)
        skipped: Counter[str] = Counter()
        for number, line in lines:
            if not (heading := HEADING.fullmatch(line)):
                raise UserError(
                    f"{path}, line {number}: MyThes has a word and its number of senses here, "
                    f"such as `hund|2`, not {line[:40]!r}. The number above may be wrong."
                )
            senses = [sense.split("|") for _, sense in islice(lines, int(heading[2]))]
            if len(senses) < int(heading[2]):
                raise UserError(f"{path}, line {number}: the file ends before this word's senses.")
            for label, *cells in senses:
                headword, first = read_noted(heading[1]).word, read_noted(label, is_label=True)
                yield from _entries(skipped, headword, first, *map(read_noted, cells))
        if skipped:
            notes = ", ".join(f"{note} {n:,}" for note, n in skipped.most_common(SHOWN_NOTES))
            logger.warning(
                f"{path}: entries with an unknown note are not taken as synonyms: "
                f"{skipped.total():,} in all, most often {notes}. To use such entries, delete the "
                "note in the file, or replace it with (antonym) or (generic term)."
            )


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    """Read a thesaurus in the encoding that its first line names, as numbered lines with text."""
    with open_bytes(path) as stream:
        start = stream.read(SAMPLE_BYTES)
    first = next(iter(start.removeprefix(codecs.BOM_UTF8).split()), b"")[:40].decode("latin-1")
    encoding, advice = first.lower().removeprefix("microsoft-"), "Write UTF-8 on its first line."
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise UserError(
            f"{path}: a MyThes .dat file starts with its encoding, such as UTF-8, not {first!r}. "
            f"Save it as UTF-8. {advice}"
        ) from None
    refuse_utf8_as(encoding, start, path, advice)
    with open_text(path, encoding=encoding, advice=", and name that on its first line") as file:
        text = file.read(MAX_BYTES + 1)
    if len(text) > MAX_BYTES:
        raise UserError(f"{path}: it is past the limit of {MAX_BYTES >> 20} MiB of text.")
    numbered = enumerate(map(str.strip, text.split("\n")), 1)
    return islice(((number, line) for number, line in numbered if line), 1, None)


def _read_noted(cell: str, is_label: bool = False) -> _NotedWord:
    named = RELATION_NOTE.search(cell)
    unknown = next((n for n in BRACKETS.findall(cell) if not _is_known(n, is_label)), None)
    return _NotedWord(" ".join(BRACKETS.sub("", cell).split()), named and named.lastgroup, unknown)


def _is_known(note: str, is_label: bool) -> bool:
    """Whether a note only tells usage or a word class. A label may go on after the class."""
    is_class = WORD_CLASS.match if is_label else WORD_CLASS.fullmatch
    parts = (part.strip(" .") for part in note[1:-1].split(","))
    return all(USAGE_NOTE.fullmatch(part) or is_class(part) for part in parts)


def _entries(
    skipped: Counter[str], headword: str, label: _NotedWord, *cells: _NotedWord
) -> Iterator[Entry]:
    """Make the entries of one sense, and count the words that are `skipped`, by their note.

    A label is mostly a word class, but it can name the relation of all the words after it.
    """
    words: dict[str, list[str]] = defaultdict(list)
    for word, relation, note in cells:
        if not word:
            continue
        relation, note = relation or label.relation, note or label.unknown_note
        if note and not relation:
            skipped[note] += 1
        else:
            words[relation or "synonym"].append(word)
    headword = _with_capitals(headword, words["synonym"])
    yield Entry(
        headword,
        synonyms=tuple([(word, TOP_RATING) for word in words["synonym"] if word != headword]),
        antonyms=tuple(words["antonym"]),
        hypernyms=tuple(words["hypernym"]),
    )
    for word in words["hyponym"]:
        yield Entry(word, hypernyms=(headword,))


def _with_capitals(headword: str, synonyms: Sequence[str]) -> str:
    """Restore the capitals of a lower-case heading, if one of its synonyms repeats it with them."""
    return next((word for word in synonyms if word.lower() == headword), headword)
