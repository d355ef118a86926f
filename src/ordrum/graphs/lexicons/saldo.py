"""SALDO: each sense of a Swedish word, with the more central senses that describe it."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from ordrum.errors import UserError
from ordrum.graphs.lexicons.lexicon import Entry, Lexicon, read_elements
from ordrum.registry import register

WORD_CLASSES = {"nn": "noun", "vb": "verb", "av": "adjective", "ab": "adverb", "pm": "name"}
AFFIX_CLASSES = ("mxc", "sxc", "nnh", "avh", "abh")
SENSE_ID = re.compile(r".+\.\.[0-9]+")


class Sense(NamedTuple):
    """One sense of a word in SALDO, with the ids of the senses that describe it."""

    forms: tuple[str, ...]
    """The sense's spellings. The root, `PRIM..1`, and a few others have none."""
    word_class: str
    primary: str | None
    """The id of the sense's primary descriptor."""
    secondary: tuple[str, ...]


@register
class Saldo(Lexicon):
    name = "saldo"
    language = "sv"
    file = "saldo_150526.xml.gz"
    has = ("descriptors", "secondary_descriptors")

    def entries(self, path: Path) -> Iterator[Entry]:
        return _entries(read_senses(path))


def read_senses(path: Path) -> dict[str, Sense]:
    """Read SALDO's XML edition (LMF) into its senses, by ids such as `lag..2`."""
    senses = {}
    for entry in read_elements(path, "LexicalEntry", "SALDO"):
        sense_id = ""
        forms, classes, primary, secondary = [], [], None, []
        # One flat walk is several times as quick as a search for each part.
        for element in entry.iter("Sense", "feat"):
            feature = element.get("att")
            if feature is None:
                sense_id = element.get("id", "")
            elif feature == "writtenForm":
                forms.append(element.get("val", ""))
            elif feature == "partOfSpeech":
                classes.append(element.get("val", ""))
            elif feature == "label":
                target = next(element.iterancestors()).get("targets", "")
                if element.get("val") == "primary":
                    primary = target
                else:
                    secondary.append(target)
        if not SENSE_ID.fullmatch(sense_id):
            raise UserError(
                f"{path}, line {entry.sourceline}: the entry has no sense id such as lag..2, so "
                "this is not SALDO."
            )
        word_class = _word_class(classes[0] if classes else "")
        senses[sense_id] = Sense(tuple(dict.fromkeys(forms)), word_class, primary, tuple(secondary))
    return senses


def _word_class(tag: str) -> str:
    """Map SALDO's tag to a word class. A third letter marks a phrase or abbreviation: `vbm`."""
    return "affix" if tag in AFFIX_CLASSES else WORD_CLASSES.get(tag[:2], "other")


def _entries(senses: Mapping[str, Sense]) -> Iterator[Entry]:
    """Yield an entry for each spelling of each sense."""
    numbered = {
        sense_id: [(form, int(sense_id.rpartition("..")[2])) for form in sense.forms]
        for sense_id, sense in senses.items()
        if sense.word_class != "affix"
    }
    for sense_id, headwords in numbered.items():
        sense = senses[sense_id]
        primary = numbered.get(sense.primary or "", [])
        secondary = [word for target in sense.secondary for word in numbered.get(target, ())]
        for headword in headwords:
            yield Entry(
                headword[0],
                sense.word_class,
                descriptors=tuple([word for word, _ in primary]),
                secondary_descriptors=tuple([word for word, _ in secondary]),
                senses=tuple([word for word in (*secondary, *primary, headword) if word[1] > 1]),
            )
