"""Finding the numbers in a text, and spelling them out in English or Swedish."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import regex

ENGLISH_SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen"),
    *("eighteen", "nineteen"),
)
ENGLISH_TENS = (
    "",
    "",
    "twenty",
    "thirty",
    "forty",
    "fifty",
    "sixty",
    "seventy",
    "eighty",
    "ninety",
)
ENGLISH_LARGE = (
    (10**12, "trillion"),
    (10**9, "billion"),
    (10**6, "million"),
    (1000, "thousand"),
    (100, "hundred"),
)
ENGLISH_IRREGULAR_ORDINALS = {
    "one": "first",
    "two": "second",
    "three": "third",
    "five": "fifth",
    "eight": "eighth",
    "nine": "ninth",
    "twelve": "twelfth",
    "y": "ieth",
}

SWEDISH_SMALL = (
    *("noll", "ett", "två", "tre", "fyra", "fem", "sex", "sju", "åtta", "nio", "tio", "elva"),
    *("tolv", "tretton", "fjorton", "femton", "sexton", "sjutton", "arton", "nitton"),
)
SWEDISH_TENS = (
    "",
    "",
    "tjugo",
    "trettio",
    "fyrtio",
    "femtio",
    "sextio",
    "sjuttio",
    "åttio",
    "nittio",
)
SWEDISH_LARGE = ((10**12, "biljon"), (10**9, "miljard"), (10**6, "miljon"))
SWEDISH_IRREGULAR_ORDINALS = {
    "ett": "första",
    "två": "andra",
    "tre": "tredje",
    "fyra": "fjärde",
    "fem": "femte",
    "sex": "sjätte",
    "sju": "sjunde",
    "åtta": "åttonde",
    "elva": "elfte",
    "tolv": "tolfte",
    "tusen": "tusende",
    "miljon": "miljonte",
    "miljoner": "miljonte",
    "o": "onde",
}

GROUP_SPACES = r"[\u00a0\u2007\u2009\u202f]"
LONGEST_NUMBER = 15
YEARS = range(1100, 2000)
_DIGIT = re.compile("[0-9]")


def english_cardinal(number: int) -> str:
    for size, name in ENGLISH_LARGE:
        if number >= size:
            return f"{english_cardinal(number // size)} {name}{_english_unless_zero(number % size)}"
    return (
        ENGLISH_SMALL[number]
        if number < 20
        else ENGLISH_TENS[number // 10] + _english_unless_zero(number % 10)
    )


def english_year(number: int) -> str:
    """Spell a year from 1100 to 1999 in English, in two halves."""
    century, rest = divmod(number, 100)
    between = " hundred" if rest == 0 else " oh" if rest < 10 else ""
    return english_cardinal(century) + between + _english_unless_zero(rest)


def english_with_ending(spelled: str, ending: str) -> str:
    """Add an English ending to a spelled number: `1980s` is a plural, and `3rd` an ordinal."""
    if ending == "s":
        return spelled[:-1] + "ies" if spelled.endswith("y") else spelled + "s"
    for stem, ordinal in ENGLISH_IRREGULAR_ORDINALS.items():
        if spelled.endswith(stem):
            return spelled.removesuffix(stem) + ordinal
    return spelled + "th"


def _english_unless_zero(number: int) -> str:
    return f" {english_cardinal(number)}" if number else ""


@lru_cache(maxsize=4096)
def swedish_cardinal(number: int) -> str:
    """Spell a number in Swedish: as one word below a million, with millions and above apart."""
    for size, name in SWEDISH_LARGE:
        if number >= size:
            count, rest = divmod(number, size)
            head = swedish_cardinal(count)
            if head.endswith("ett"):
                head = head.removesuffix("ett") + "en"
            return f"{head} {name}{'er' if count > 1 else ''} {_swedish_unless_zero(rest)}".rstrip()
    for size, name in ((1000, "tusen"), (100, "hundra")):
        if number >= size:
            return compound(swedish_cardinal(number // size), name) + _swedish_unless_zero(
                number % size
            )
    return (
        SWEDISH_SMALL[number]
        if number < 20
        else SWEDISH_TENS[number // 10] + _swedish_unless_zero(number % 10)
    )


def swedish_year(number: int) -> str:
    """Spell a year from 1100 to 1999 in Swedish, counted in hundreds."""
    return swedish_cardinal(number // 100) + "hundra" + _swedish_unless_zero(number % 100)


def swedish_with_ending(spelled: str, ending: str) -> str:
    """Add a Swedish ending to a spelled number: `3:e` is an ordinal, and `1800-talet` a
    compound."""
    if ending.startswith("-"):
        return compound(spelled, ending[1:])
    for stem, ordinal in SWEDISH_IRREGULAR_ORDINALS.items():
        if spelled.endswith(stem):
            return spelled.removesuffix(stem) + ordinal
    return spelled + "de"


def compound(first: str, second: str) -> str:
    """Join two Swedish words without three like consonants: ett and tusen make ettusen."""
    return first[:-1] + second if first.endswith(second[0] * 2) else first + second


def _swedish_unless_zero(number: int) -> str:
    return swedish_cardinal(number) if number else ""


@dataclass(frozen=True, eq=False)
class Speller:
    cardinal: Callable[[int], str]
    year: Callable[[int], str]
    with_ending: Callable[[str, str], str]
    group_mark: str
    decimal_mark: str
    decimal_word: str
    ending: str

    @cached_property
    def pattern(self) -> regex.Pattern[str]:
        # With more than one decimal mark, it is a list or a section number: 1,2,3.
        mark = self.decimal_mark
        return regex.compile(
            rf"(?P<whole>[1-9][0-9]{{0,2}}(?:{self.group_mark}[0-9]{{3}}(?![0-9])){{1,4}}|[0-9]++)"
            rf"(?:(?<![0-9]{mark}[0-9]++){mark}(?P<decimals>[0-9]++)(?!{mark}[0-9]))?"
            rf"(?P<ending>{self.ending})?"
        )

    def spell(self, text: str) -> str:
        """Replace each number in the text by its words, with a space on either side."""
        # The pattern is slow to search, and quick to try at a digit.
        parts: list[str] = []
        done = 0
        while digit := _DIGIT.search(text, done):
            number: Any = self.pattern.match(text, digit.start())
            parts += text[done : digit.start()], self._words(*number.groups())
            done = number.end()
        return "".join([*parts, text[done:]])

    @lru_cache(maxsize=1 << 14)  # noqa: B019, since the spellers live for ever.
    def _words(self, whole: str, decimals: str | None, ending: str | None) -> str:
        if decimals:
            spelled = f"{self._digits(whole)} {self.decimal_word} {self._digits(decimals)}"
        elif len(whole) == 4 and int(whole) in YEARS:
            spelled = self.year(int(whole))
        else:
            spelled = self._digits(whole)
        return f" {self.with_ending(spelled, ending) if ending else spelled} "

    def _digits(self, written: str) -> str:
        digits = "".join(filter(str.isdigit, written))
        if digits.startswith("0") or len(digits) > LONGEST_NUMBER:
            return " ".join(self.cardinal(int(digit)) for digit in digits)
        return self.cardinal(int(digits))


_SWEDISH = Speller(
    swedish_cardinal,
    swedish_year,
    swedish_with_ending,
    group_mark=GROUP_SPACES,
    decimal_mark=",",
    decimal_word="komma",
    # In CO2-utsläpp the number belongs to what comes before it.
    ending=r":(?:[aeAE]|[dt]e)(?![\p{L}\p{M}])|(?=-)(?<!\p{L}-?[0-9]++)-\p{L}[\p{L}\p{M}]+",
)
_ENGLISH = Speller(
    english_cardinal,
    english_year,
    english_with_ending,
    group_mark=f"(?:,|{GROUP_SPACES})",
    decimal_mark=r"\.",
    decimal_word="point",
    ending=r"(?:st|nd|rd|th|(?<=0)s)(?![\p{L}\p{M}])",
)
SPELLERS = {"sv": _SWEDISH, "en": _ENGLISH, "simple": _ENGLISH}
