"""What print and scripts do to words: broken lines, ligatures, and marks in and between words.

It starts from Unicode's word boundaries (UAX 29), but a hyphen holds a word together, a full stop
or an underscore doesn't, and an elided word stands apart. No rule looks past a space.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, cached_property
from typing import TypeVar

import regex

from ordrum.text.languages import UNDETERMINED

LINE_END_HYPHEN = "\ufdd0"
"""The stand-in for a hyphen that may be the word's or the printer's. Unicode reserves the code."""

_LINE_BREAK = r"[ \t\r]*+\n[ \t]*+"
# In `sommar- och vinterväg` the hyphen stands for the rest of a word.
_CONJUNCTIONS = "och|eller|samt|till|respektive|and|or|to|og|und|oder|bis|sowie|ja|tai"
_REST = rf"{_LINE_BREAK}(?=\p{{Ll}})(?!(?:{_CONJUNCTIONS})\s)"
_SOFT_BREAK = regex.compile(rf"\u00ad{_LINE_BREAK}(?=\p{{L}})")
_BROKEN_WORD = regex.compile(rf"[-\u2010](?<=\p{{L}}\p{{Ll}}\p{{M}}*+.){_REST}")
# No printer divides a word in these places: EU-land, 1800-tal, e-post.
_BROKEN_COMPOUND = regex.compile(
    rf"[-\u2010](?<=(?:[\p{{Lu}}\d]|(?<![\w'’])\p{{Ll}})\p{{M}}*+.){_REST}"
)
# Each kind of hyphen ends in one of these bytes.
_AS_HYPHEN = bytes.maketrans(b"\x90\xad", b"--")
_HYPHENATED_LINES = re.compile(rb"-[ \t\r]*+\n(?:.*-[ \t\r]*+\n)*+.*+\n?")
# Ligatures, Arabic letters by position, and wide or mathematical letters and digits.
_SHAPES = regex.compile(
    r"[\u0132\u0133\ufb00-\ufdc7\ufe70-\ufefc\uff01-\uff9f\U0001d400-\U0001d7ff]+"
)
_IDEOGRAPH = r"[\p{Han}\p{Hiragana}\p{Katakana}\u30fc]"
_SOUTHEAST_ASIAN = r"\p{Line_Break=Complex_Context}"
_DIVIDER = regex.compile(rf"\u200b(?<=(?:{_IDEOGRAPH}|{_SOUTHEAST_ASIAN})\u200b)")
_CLAUSE = regex.compile(rf"{_IDEOGRAPH}{{6}}|{_SOUTHEAST_ASIAN}{{20}}")

T = TypeVar("T")
Substitution = tuple[str, str]
"""A pattern and its replacement. The pattern starts with its mark, which is searched fastest."""

JOINING_CONTROLS = "\u200c\u200d\u180e"
"""The invisible characters that can be part of a word's spelling."""

_PART = rf"[\p{{L}}\p{{Nd}}][\p{{L}}\p{{M}}\p{{Nd}}{JOINING_CONTROLS}\u05f3\ua789\ua78a]*+"
WORD = (
    rf"{_PART}(?:[^ \n](?:(?<=[-:'·\u055f\u05f4{LINE_END_HYPHEN}])|(?<=\d[.,\u066b\u066c])(?=\d)"
    rf"|(?<=[0-9]\s)(?=[0-9]{{3}})|(?<=\b[όΌ],)(?=τι\b)){_PART})*+"
)
"""The pattern of a token, in text that `Orthography` has respelled and divided."""

_LETTER = r"\p{L}\p{M}*"
_START = rf"(?<![\p{{L}}\p{{M}}\d]|[\p{{L}}\p{{M}}\d][-'{LINE_END_HYPHEN}])"
_END = rf"(?![\p{{L}}\p{{M}}\d{LINE_END_HYPHEN}])"
_VOWEL = "[aeiouàáâäāæèéêëēìíîïīòóôöōœùúûüū]"
_APOSTROPHE = "['‘`´ʼ]"
_HEBREW = r"[\p{Hebrew}&&\p{L}]\p{M}*"
_MONGOLIAN = r"[\p{Mongolian}&&\p{L}]"
_VIRAMA = r"\p{Canonical_Combining_Class=Virama}"
_MALAYALAM_CHILLUS = dict(zip("ണനരലളക", "ൺൻർൽൾൿ", strict=True))

_MEANINGFUL_CONTROL = "|".join(
    [
        # In Arabic script a non-joiner shows only after a letter that would otherwise join.
        r"(?<=\p{Joining_Type=D}\p{M}*)\u200c(?=[\p{Joining_Type=D}\p{Joining_Type=R}])",
        # In Devanagari they choose between shapes of one word, except for the eyelash ra.
        rf"(?<=[{_VIRAMA}--\p{{Devanagari}}])[\u200c\u200d](?=\p{{L}})|(?<=र्)\u200d(?=\p{{L}})",
        rf"(?<=\p{{L}})\u200d(?=[{_VIRAMA}--\p{{Devanagari}}])",
        rf"(?<={_MONGOLIAN})\u180e(?={_MONGOLIAN})",
    ]
)
_SPELLINGS: list[Substitution] = [
    # Strokes that stretch a word, Syriac's overline, and Armenian's signs of intonation.
    (r"[\u0640\u07fa\u180a\u070f\u055b\u055c\u055e]", ""),
    (r"\u058a", "-"),
    # Unicode has replaced the narrow space before a Mongolian suffix by the vowel separator.
    (rf"\u202f(?<={_MONGOLIAN}.)(?={_MONGOLIAN})", "\u180e"),
    (rf"([{JOINING_CONTROLS}])\1+", r"\1"),
    (rf"(?=[{JOINING_CONTROLS}])(?!{_MEANINGFUL_CONTROL}).", ""),
    (rf"[‘`´ʼ\u055a](?:(?<={_LETTER}.)(?=\p{{L}})|(?<=\p{{Greek}}.))", "'"),
    (r"(?-i:ŀ)(?=l)", "l·"),
    (r"(?-i:Ŀ)(?=l)", "L·"),
    (r"\u2027", "·"),
    # Gershayim. After a prefix and before a whole word, the same sign opens a quotation.
    (
        rf"""(?:["“”]|''|\u05f3\u05f3)(?<={_HEBREW}[^\w\s]{{1,2}})(?={_HEBREW})"""
        rf"(?!(?<={_START}[ובכלמשה]{{1,3}}[^\w\s]{{1,2}})(?:{_HEBREW}){{3}})",
        "\u05f4",
    ),
    # Geresh. A word that ends in a final form or a feminine ending has a closing quote instead.
    (
        rf"'(?<={_HEBREW}')(?:(?={_HEBREW})|"
        rf"(?<![ךםןף]'|{_LETTER}[הת]'|{_START}['‘][\p{{L}}\p{{M}}\u05f3\u05f4']+))",
        "\u05f3",
    ),
]
# Letters that were written with a joiner before they had codes of their own.
_OLD_CODINGS: list[Substitution] = [
    *((f"{plain}്\u200d", chillu) for plain, chillu in _MALAYALAM_CHILLUS.items()),
    ("ত্\u200d", "ৎ"),
]
_OWN_SPELLINGS: dict[str, Substitution] = {
    "ca": (r"[.•](?<=\p{L}l.)(?=l\p{L})", "·"),
    "uk be": (r'"(?<=[бпвмфрдзжкгхтнс]")(?=[яюєїеёі])', "'"),
    "ckb ku": ("ه\u200c", "ە"),
    # In the rest an apostrophe is a letter, also first or last in a word.
    "haw sm to ty rar wls": (rf"{_APOSTROPHE}(?={_VOWEL})(?!(?<!\w.)\p{{L}}+'{_END})", "ʻ"),
    "uz": (rf"{_APOSTROPHE}(?<=[og].)(?<!{_START}['‘]\p{{L}}+.{_END})", "ʻ"),
    "nv yua quc kek cak mam": (rf"{_APOSTROPHE}(?<={_LETTER}.){_END}", "ʼ"),
    "ha": (rf"{_APOSTROPHE}(?=y)", "ʼ"),
    "mt": (rf"{_APOSTROPHE}(?<=[aou].){_END}(?<!{_START}['‘]\p{{L}}+.)", "ʼ"),
}

_DIVIDERS = [
    # A hyphen stands for the maqaf, and a colon for these scripts' own dividers.
    rf"-(?<={_HEBREW}-)",
    r":(?<=[\p{Ethiopic}\p{Armenian}\p{Arabic}\p{Hebrew}\p{Han}--\d]\p{M}*:)",
    r"'(?<=\p{Greek}\p{M}*')(?=\p{Greek})",
    r"·(?:(?<!\p{Latin}\p{M}*·)|(?!\p{Latin}))",
    rf"[\u055f\u05f4](?:(?<!{_LETTER}.)|(?!\p{{L}}))",
]

_FRENCH = "c ç d j l m n s t qu jusqu lorsqu puisqu quoiqu"
_ITALIAN = (
    "v ch gl un all coll dall dell nell sull quell quest bell buon sant tutt nessun ciascun "
    "qualcun anch com cos dov quand quant senz mezz"
)

_RARE_MARKS = "`´·Ŀŀʼ\u0370-\u03ff\u0530-\u1cff\u1f00-\u1fff\u200c\u200d‘\u2027\u3400-\u9fff"
"""The marks and letters without which no rule for all languages applies. Most lines lack them."""
_RARE_MARK = re.compile(f"[{_RARE_MARKS}]")
_MARKED_LINE = re.compile(rf"\n([^\n{_RARE_MARKS}]*+[^\n]+)")


def join_broken_words(text: bytes, keeps_hyphens: bool, doubtful: str) -> bytes:
    """Join the halves of a word that a hyphen divides at the end of a line.

    `keeps_hyphens` also joins compounds, with their hyphen. `doubtful` replaces a hyphen that may
    be either kind.
    """
    parts: list[bytes] = []
    done = 0
    for lines in _HYPHENATED_LINES.finditer(text.translate(_AS_HYPHEN)):
        start = text.rfind(b"\n", 0, lines.start()) + 1
        whole = text[start : lines.end()].decode(errors="surrogateescape")
        if keeps_hyphens:
            whole = _BROKEN_COMPOUND.sub("-", whole)
        whole = _SOFT_BREAK.sub("", _BROKEN_WORD.sub(doubtful, whole))
        parts += text[done:start], whole.encode(errors="surrogateescape")
        done = lines.end()
    return b"".join([*parts, text[done:]])


def plain_letters(text: str) -> str:
    """Replace ligatures and wide letters by plain ones, and zero-width word dividers by spaces."""
    if text.isascii():
        return text
    text = _SHAPES.sub(lambda shapes: unicodedata.normalize("NFKC", shapes[0]), text)
    return _DIVIDER.sub(" ", text)


def is_unsegmented(counts: Iterable[tuple[str, int]]) -> bool:
    """Whether most of a text lies in tokens that are whole clauses, as in Chinese or Thai."""
    return (
        sum(len(word) * count * (1 if _CLAUSE.search(word) else -1) for word, count in counts) > 0
    )


def _after(words: str, following: str = rf"(?!s{_END})") -> str:
    """A pattern for the apostrophe after any of these elided words."""
    return rf"'(?<={_START}(?:(?:{words.replace(' ', '|')})'){{1,3}}){following}"


_OWN_DIVIDERS = {
    "fr wa frp pcd nrf": _after(_FRENCH),
    "oc ast an": _after("d l m n s t qu p pr entr"),
    "ca": _after("d l m n s t") + rf"|'(?<={_VOWEL}')(?=(?:[lmnst]|ls|ns){_END})",
    "it co sc scn nap vec lij fur rm": rf"'(?<!{_START}o')(?!s{_END})",
    "pt gl lb": _after("d"),
    "br": _after("d m n p"),
    "ga gd": _after("b d dh m"),
    "cy": rf"'(?=(?:[imnruw]|ch|th){_END})",
    # The article takes a hyphen, and the sound of the next word.
    "mt": _after("b f m s t x") + rf"|[-{LINE_END_HYPHEN}](?<={_START}(?:[bfmstx]')?"
    r"(?:i|bi|fi|li|mi|ma|ta|sa|da|di|għa|bħa)?(?:ll?|[ċdnrstxzż]).)",
    # Here the middle dot multiplies units: kW·h.
    "en sv": r"·(?!(?<=l·)l)",
    # Only what is an elision in nearly any text: not d'you, Dutch d'r or Breton c'h.
    UNDETERMINED: _after(
        f"{_FRENCH} {_ITALIAN}", rf"(?={_VOWEL}|(?<!\bc')h{_VOWEL}|y(?!ou|[ae]{_END})|fh|\d)"
    ),
}


class _Rules:
    """Replacements that are made in order. They are compiled once a text needs them."""

    def __init__(self, rules: list[Substitution]) -> None:
        self._rules = rules

    @cached_property
    def _compiled(self) -> list[tuple[regex.Pattern[str], str]]:
        return [(regex.compile(f"(?V1i-f){pattern}"), new) for pattern, new in self._rules]

    def apply(self, text: str) -> str:
        for pattern, new in self._compiled:
            # A search that finds nothing takes a fraction of the time of such a `sub`.
            if pattern.search(text):
                text = pattern.sub(new, text)
        return text


def _dividing(patterns: list[str]) -> _Rules:
    return _Rules([(pattern, r"\g<0> ") for pattern in patterns])


_SHARED_SPELLINGS, _SHARED_DIVIDERS = _Rules(_OLD_CODINGS + _SPELLINGS), _dividing(_DIVIDERS)


class Orthography:
    """One language's rules for marks in and between words, for text in NFC with ' for ’."""

    def __init__(self, language: str) -> None:
        self._spellings = _Rules(_for(language, _OWN_SPELLINGS))
        self._dividers = _dividing(_for(language, _OWN_DIVIDERS))

    def respell(self, word: str) -> str:
        """Give each mark one spelling, and remove the marks that are no part of a word."""
        word = self._spellings.apply(word)
        return _respelled(word) if _has_rare_mark(word) else word

    def divide(self, text: str) -> str:
        """Respell the text, and put a space after each mark that stands between two words."""
        text = self._spellings.apply(text)
        if _has_rare_mark(text):
            parts = _MARKED_LINE.split(f"\n{text}")
            marked = _SHARED_DIVIDERS.apply(_respelled("\n".join(parts[1::2])))
            parts[1::2] = [f"\n{line}" for line in marked.split("\n")]
            text = "".join(parts)[1:]
        return self._dividers.apply(text)


orthography = cache(Orthography)


def _has_rare_mark(text: str) -> bool:
    return "`" in text if text.isascii() else bool(_RARE_MARK.search(text))


def _respelled(text: str) -> str:
    return unicodedata.normalize("NFC", _SHARED_SPELLINGS.apply(text))


def _for(language: str, table: dict[str, T]) -> list[T]:
    return [value for languages, value in table.items() if language in languages.split()]
