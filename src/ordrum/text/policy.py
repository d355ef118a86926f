"""The one way from text to tokens, for corpora, lexicons and test sets alike."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

import regex

from ordrum.text.numbers import SPELLERS, Speller
from ordrum.text.writing import join_broken_words, plain_letters

JOINER = "_"
"""Stands between the words of a phrase."""
RECIPES = ("thesis", "fasttext", "words", "tokenised")

_INVISIBLE = regex.compile(
    r"[\p{Default_Ignorable_Code_Point}\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f]"
)
_PLAIN_WORD = re.compile(r"[(\"]?([A-Za-zÀ-ÖØ-öø-ÿ]+)[.,:;!?)\"]*")
_DIGIT = re.compile("[0-9]")
_GROUP_SPACE = re.compile(rb" (?<=[0-9] )(?=[0-9]{3}(?![0-9]))")
_NO_BREAK_SPACE = "\u00a0".encode()
_LETTERS = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_PART = r"[\p{L}\p{Nd}][\p{L}\p{M}\p{Nd}]*+"
_WHOLE_WORD = regex.compile(
    rf"{_PART}(?:(?:[-:']|(?<=[0-9])(?:[.,]|[^\S ](?=[0-9]{{3}}))(?=[0-9])){_PART})*+"
)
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
        chunks = self.chunks(text.encode(errors="replace"))
        return [token for chunk in chunks for token in self.chunk_tokens(chunk.decode())]

    def word(self, text: str) -> str | None:
        """The token that a lexicon or test word becomes, or None if it becomes none or several."""
        tokens = self.tokens(text)
        return JOINER.join(tokens) if len(tokens) == 1 or (tokens and self.phrases) else None

    def spelling(self, word: str) -> str:
        """A word of a vector file with the letters that this policy gives it, and never cut up."""
        if self.recipe == "tokenised":
            return word
        word = self._fold_case(word) if word.isascii() else self._normalise(word) or word
        return word.replace("’", "'").replace(" ", JOINER)

    @property
    def ignores_case(self) -> bool:
        return not self.keep_case and self.recipe != "tokenised"

    def chunks(self, text: bytes) -> list[bytes]:
        """Cut UTF-8 text into pieces whose tokens don't depend on their neighbours.

        These repeat, so a caller can keep each one's tokens. `10 000` is one piece.
        """
        if self.recipe in ("thesis", "words"):
            text = join_broken_words(text)
        return _GROUP_SPACE.sub(_NO_BREAK_SPACE, text).split()

    def chunk_tokens(self, chunk: str) -> list[str]:
        if self.recipe == "tokenised":
            return unicodedata.normalize("NFC", chunk).split()
        if self.recipe == "fasttext":
            return _fasttext_tokens(self._normalise(chunk))
        if plain := _PLAIN_WORD.fullmatch(chunk):
            return [self._fold_case(plain[1])]
        text = self._normalise(chunk)
        if self.recipe == "words":
            return self._whole_words(text)
        if self._speller and _DIGIT.search(text):
            text = self._speller.spell(text)
        return _LETTERS.findall(text)

    @cached_property
    def _speller(self) -> Speller | None:
        return SPELLERS.get(self.language.partition("-")[0])

    def _normalise(self, text: str) -> str:
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", plain_letters(text)))
        text = text.replace("\u2010", "-").replace("\u2011", "-")
        # Some letters compose with their accent only in lower case.
        return unicodedata.normalize("NFC", self._fold_case(text))

    def _fold_case(self, text: str) -> str:
        if self.keep_case:
            return text
        if self.language in ("tr", "az"):
            text = text.replace("I", "ı")
        return text.replace("İ", "i").lower()

    def _whole_words(self, text: str) -> list[str]:
        tokens: list[str] = []
        for word in _WHOLE_WORD.findall(text.replace("’", "'")):
            if self._speller and _DIGIT.match(word) and not _LETTERS.search(word):
                tokens += _LETTERS.findall(self._speller.spell(word))
            else:
                tokens += word.split()
        return tokens


def fold(word: str) -> str:
    """In lower case, as a text policy spells it."""
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFC", word.replace("İ", "i").lower())


def _fasttext_tokens(text: str) -> list[str]:
    text = text.translate(_FASTTEXT_QUOTES).replace("''", " ")
    return _FASTTEXT_REMOVED.sub(" ", _FASTTEXT_APART.sub(r" \g<0> ", text)).split()
