"""The one way from text to tokens, for corpora, lexicons and test sets alike."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import regex

from ordrum.text.numbers import SPELLERS, Speller
from ordrum.text.writing import join_broken_words, plain_letters

JOINER = "_"
"""Stands between the words of a phrase."""
RECIPES = ("thesis", "fasttext", "words", "tokenised")

_INVISIBLE = regex.compile(
    r"[\p{Default_Ignorable_Code_Point}\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f]"
)
_PLAIN_WORD = re.compile("[A-Za-zÀ-ÖØ-öø-ÿ]++")
"""Every recipe leaves such a word whole."""
_PLAIN_SIGNS = '().,:;!?"'
_OTHER_LINE = re.compile(
    rf"\n(?![{_PLAIN_SIGNS}]*+(?:{_PLAIN_WORD.pattern})?[{_PLAIN_SIGNS}]*+(?:\n|$))(.*)"
)
_DIGIT = re.compile("[0-9]")
# A pattern that starts with plain bytes is searched many times as fast.
_AS_ZERO = bytes.maketrans(b"123456789", b"0" * 9)
_GROUP_SPACE = re.compile(rb"0 (?=000(?!0))")
_NO_BREAK_SPACE = "\u00a0".encode()
_LETTERS = regex.compile(r"\p{L}[\p{L}\p{M}]*|\n")
_PART = r"[\p{L}\p{Nd}][\p{L}\p{M}\p{Nd}]*+"
_WHOLE_WORD = regex.compile(
    rf"{_PART}(?:(?:[-:']|(?<=[0-9])(?:[.,]|[^\S \n](?=[0-9]{{3}}))(?=[0-9])){_PART})*+|\n"
)
_LONE_NUMBER = regex.compile(r" ([0-9][^\p{L} ]*+)(?= )")
_OTHER_SPACE = re.compile(r"[^\S \n]")
_FASTTEXT_QUOTES = str.maketrans("’′“”", "''\"\"")
_FASTTEXT_APART = re.compile(r"""['".()!?-]|,(?=[\s'".]|$)""")
_FASTTEXT_REMOVED = re.compile(r"[;:=*|«0-9]")


@dataclass(frozen=True)
class TextPolicy:
    language: str
    recipe: str = "thesis"
    keep_case: bool = False
    phrases: bool = False
    """Whether several words can be one token."""

    def __post_init__(self) -> None:
        if self.recipe not in RECIPES:
            raise ValueError(f"{self.recipe!r} is no recipe: use one of {', '.join(RECIPES)}.")

    def tokens(self, text: str) -> list[str]:
        if _PLAIN_WORD.fullmatch(text):
            return [self.fold_case(text)]
        chunks = self.join_chunks(text.encode(errors="replace")).split()
        return self._spell(b" ".join(chunks).decode()).split()

    def word(self, text: str) -> str | None:
        """The token that a lexicon or test word becomes, or None if it becomes none or several."""
        if _PLAIN_WORD.fullmatch(text):
            return self.fold_case(text)
        tokens = self.tokens(text)
        return JOINER.join(tokens) if len(tokens) == 1 or (tokens and self.phrases) else None

    def spelling(self, word: str) -> str:
        """A word of a vector file with the letters that this policy gives it, and never cut up."""
        if self.recipe == "tokenised":
            return word
        is_plain = word.isascii() or _PLAIN_WORD.fullmatch(word)
        word = self.fold_case(word) if is_plain else self._normalise(word) or word
        return word.replace("’", "'").replace(" ", JOINER)

    @property
    def ignores_case(self) -> bool:
        return not self.keep_case and self.recipe != "tokenised"

    def join_chunks(self, text: bytes) -> bytes:
        """Prepare UTF-8 text, so that its white space cuts it into chunks.

        A chunk's tokens don't depend on its neighbours, so a caller can keep them. `10 000` is one.
        """
        if self.recipe in ("thesis", "words"):
            text = join_broken_words(text)
        ends = [space.end() for space in _GROUP_SPACE.finditer(text.translate(_AS_ZERO))]
        spans = pairwise([0, *ends, len(text) + 1])
        return _NO_BREAK_SPACE.join([text[start : end - 1] for start, end in spans])

    def spell_chunks(self, chunks: str) -> str:
        """Turn lines with a chunk each into lines with its tokens, divided by spaces."""
        if self.recipe in ("tokenised", "fasttext"):
            return self._spell(chunks)
        # Most chunks are a plain word, with at most some signs around it.
        parts = _OTHER_LINE.split("\n" + chunks)
        plain = "\0".join(parts[::2]).encode().translate(None, _PLAIN_SIGNS.encode()).decode()
        parts[::2] = self.fold_case(plain).replace("\0", "\n\0").split("\0")
        return "".join(_respelled(parts, self._spell))[1:]

    def _spell(self, chunks: str) -> str:
        """Their tokens, divided by spaces. Line breaks stay."""
        if self.recipe == "tokenised":
            return _OTHER_SPACE.sub(" ", unicodedata.normalize("NFC", chunks))
        text = self._normalise(chunks)
        if self.recipe == "fasttext":
            return _OTHER_SPACE.sub(" ", _fasttext_spacing(text))
        if self.recipe == "thesis":
            return self._letters(text)
        words = " ".join(["", *_WHOLE_WORD.findall(text.replace("’", "'")), ""])
        if self._speller and _DIGIT.search(words):
            words = " ".join(_respelled(_LONE_NUMBER.split(words), self._letters))
        return _OTHER_SPACE.sub(" ", words)

    def _letters(self, text: str) -> str:
        if self._speller and _DIGIT.search(text):
            text = self._speller.spell(text)
        return " ".join(_LETTERS.findall(text))

    @cached_property
    def _speller(self) -> Speller | None:
        return SPELLERS.get(self.language.partition("-")[0])

    def _normalise(self, text: str) -> str:
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", plain_letters(text)))
        text = text.replace("\u2010", "-").replace("\u2011", "-")
        # Some letters compose with their accent only in lower case.
        return unicodedata.normalize("NFC", self.fold_case(text))

    def fold_case(self, text: str) -> str:
        """The text in its language's lower case, unless the policy keeps the case."""
        if not self.ignores_case:
            return text
        if self.language in ("tr", "az"):
            text = text.replace("I", "ı")
        return text.replace("İ", "i").lower()


def fold(word: str) -> str:
    """In lower case, as a text policy spells it."""
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFC", word.replace("İ", "i").lower())


def _respelled(parts: list[str], spell: Callable[[str], str]) -> list[str]:
    """With every second part spelled, all in one call. `spell` keeps line breaks."""
    if len(parts) > 1:
        parts[1::2] = spell("\n".join(parts[1::2])).split("\n")
    return parts


def _fasttext_spacing(text: str) -> str:
    """As fastText's get-wikimedia.sh, except that a comma also stands apart at a line's end."""
    text = text.translate(_FASTTEXT_QUOTES).replace("''", " ")
    return _FASTTEXT_REMOVED.sub(" ", _FASTTEXT_APART.sub(r" \g<0> ", text))
