"""Finding the numbers in a text, and spelling them out in its language."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import regex

from ordrum.text import english, swedish

GROUP_SPACES = r"[\u00a0\u2007\u2009\u202f]"
LONGEST_NUMBER = 15
YEARS = range(1100, 2000)
_DIGIT = re.compile("[0-9]")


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
        """The text, with each number in words and a space on either side."""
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
    swedish.swedish_cardinal,
    swedish.swedish_year,
    swedish.swedish_with_ending,
    group_mark=GROUP_SPACES,
    decimal_mark=",",
    decimal_word="komma",
    # In CO2-utsläpp the number belongs to what comes before it.
    ending=r":(?:[aeAE]|[dt]e)(?![\p{L}\p{M}])|(?=-)(?<!\p{L}-?[0-9]++)-\p{L}[\p{L}\p{M}]+",
)
_ENGLISH = Speller(
    english.english_cardinal,
    english.english_year,
    english.english_with_ending,
    group_mark=f"(?:,|{GROUP_SPACES})",
    decimal_mark=r"\.",
    decimal_word="point",
    ending=r"(?:st|nd|rd|th|(?<=0)s)(?![\p{L}\p{M}])",
)
SPELLERS = {"sv": _SWEDISH, "en": _ENGLISH, "simple": _ENGLISH}
