"""The one way from text to tokens, for corpora, lexicons and test sets alike."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import regex

from ordrum.text.languages import UNDETERMINED, base_language
from ordrum.text.numbers import SPELLERS, Speller
from ordrum.text.writing import (
    JOINING_CONTROLS,
    LINE_END_HYPHEN,
    WORD,
    Orthography,
    join_broken_words,
    orthography,
    plain_letters,
)

JOINER = "_"
"""The character between the words of a phrase."""
STOP = "\ufdd1"
"""The token that stands for punctuation which ends a phrase. Unicode reserves the code."""
# U+1361 is Ethiopic's space.
STOP_SIGN = regex.compile(r"(?V1)[\p{Terminal_Punctuation}\p{Ps}\p{Pe}…—―¡¿--\u1361‚„]")
RECIPES = ("thesis", "fasttext", "words", "tokenised")

_IGNORABLE = r"\p{Default_Ignorable_Code_Point}\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f"
_INVISIBLE = regex.compile(f"[{_IGNORABLE}]")
_INVISIBLE_IN_WORDS = regex.compile(f"[{_IGNORABLE}](?<![{JOINING_CONTROLS}])")
_PLAIN_WORD = re.compile("[A-Za-zÀ-ÖØ-öø-ÿ]++")
"""Matches a word of Latin letters alone, which every recipe leaves whole."""
_PLAIN_SIGNS = '().,:;!?"'
_OTHER_LINE = re.compile(
    rf"\n(?![{_PLAIN_SIGNS}]*+(?:{_PLAIN_WORD.pattern})?[{_PLAIN_SIGNS}]*+(?:\n|$))(.*)"
)
_DIGIT = re.compile("[0-9]")
# A pattern that starts with plain bytes is searched many times as fast.
_AS_ZERO = bytes.maketrans(b"123456789", b"0" * 9)
_GROUP_SPACE = re.compile(rb"0 (?=000(?!0))")
_NO_BREAK_SPACE = "\u00a0".encode()
_LETTERS = regex.compile(rf"\p{{L}}[\p{{L}}\p{{M}}]*|[\n{STOP}]")
_LETTERS_OR_DIGITS = regex.compile(rf"{_LETTERS.pattern}|\p{{Nd}}+")
_WHOLE_WORD = regex.compile(rf"{WORD}|[\n{STOP}]")
_AS_FULL_STOP = bytes.maketrans(_PLAIN_SIGNS.encode(), b"." * len(_PLAIN_SIGNS))
# Also a dash alone and the Greek semicolon, but no sign inside EU:s, 3.14 or ό,τι.
_STOPS = regex.compile(
    rf"(?:{STOP_SIGN.pattern}|(?<!\S)[-–]++(?!\S)|·(?<=\p{{Greek}}·))"
    r"(?!(?<=[\w--_]:)[\w--_]|(?<=\d[.,\u066c])\d|(?<=\b[όΌ],)τι\b)"
)
_LONE_NUMBER = regex.compile(r" ([0-9][^\p{L} ]*+)(?= )")
_WITH_DOTLESS_I = ("tr", "az", "crh", "gag")
_OTHER_SPACE = re.compile(r"[^\S \n]")
_FASTTEXT_QUOTES = str.maketrans("’′“”", "''\"\"")
_FASTTEXT_APART = re.compile(r"""['".()!?-]|,(?=[\s'".]|$)""")
_FASTTEXT_STOPS = re.compile(r";|:(?!\w)")
_FASTTEXT_REMOVED = re.compile(r"[;:=*|«]")
_LATER_FIELDS = ("keep_digits", "stop_words")


@dataclass(frozen=True)
class TextPolicy:
    language: str
    recipe: str = "thesis"
    keep_case: bool = False
    phrases: bool = False
    """Whether several words can be one token."""
    keep_digits: bool = False
    """Whether numbers stay as digits, which a recipe would spell out or drop."""
    stop_words: tuple[str, ...] = ()
    """The tokens that the corpus left out, in lower case. `tokens` still gives them."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "stop_words", tuple(self.stop_words))
        if self.recipe not in RECIPES:
            raise ValueError(f"{self.recipe!r} is no recipe: use one of {', '.join(RECIPES)}.")

    def as_record(self) -> dict[str, Any]:
        """Return the fields to save. Those that release 0.2.0 can't read are left out if unset."""
        return {k: value for k, value in asdict(self).items() if value or k not in _LATER_FIELDS}

    def is_stop_word(self, token: str) -> bool:
        """Tell whether a token is among the stop words, in any letter case."""
        return bool(self.stop_words) and fold(token, self.language) in self._stop_words

    def tokens(self, text: str, stops: bool = False) -> list[str]:
        """Split a text into tokens. `stops` adds a STOP where the recipe drops punctuation."""
        if _PLAIN_WORD.fullmatch(text):
            return [self.fold_case(text)]
        chunks = self.join_chunks(text.encode(errors="replace")).split()
        return self._spell(b" ".join(chunks).decode(), stops).split()

    def word(self, text: str) -> str | None:
        """The token that a lexicon or test word becomes, or None if it becomes none or several."""
        if _PLAIN_WORD.fullmatch(text):
            return self.fold_case(text)
        tokens = self.tokens(text)
        return JOINER.join(tokens) if len(tokens) == 1 or (tokens and self.phrases) else None

    def spelling(self, word: str) -> str:
        """Give a word of a vector file this policy's letters and case, without cutting it up."""
        if self.recipe == "tokenised":
            return word
        is_ascii = word.isascii()
        if word.isalnum() if is_ascii else _PLAIN_WORD.fullmatch(word):
            return self.fold_case(word)
        spelled = self.fold_case(word) if is_ascii else self._normalise(word).replace("’", "'")
        if self.recipe == "words":
            spelled = self._orthography.respell(spelled)
        return (spelled or word).replace(" ", JOINER)

    @property
    def ignores_case(self) -> bool:
        return not self.keep_case and self.recipe != "tokenised"

    def join_chunks(self, text: bytes, provisional: bool = False) -> bytes:
        """Prepare UTF-8 text, so that its white space cuts it into chunks.

        A chunk's tokens don't depend on its neighbours, so a caller can keep them. `10 000` is one.
        `provisional` leaves a LINE_END_HYPHEN in a token whose spelling the caller will settle.
        """
        if self.recipe in ("thesis", "words"):
            is_words = self.recipe == "words"
            doubtful = LINE_END_HYPHEN if provisional and is_words else ""
            text = join_broken_words(text, is_words, doubtful)
        ends = [space.end() for space in _GROUP_SPACE.finditer(text.translate(_AS_ZERO))]
        spans = pairwise([0, *ends, len(text) + 1])
        return _NO_BREAK_SPACE.join([text[start : end - 1] for start, end in spans])

    def spell_chunks(self, chunks: str) -> str:
        """Turn lines with a chunk each into lines with its tokens, divided by spaces.

        A policy with phrases also gives each STOP.
        """
        spell = partial(self._spell, stops=self.phrases)
        if self.recipe in ("tokenised", "fasttext"):
            return spell(chunks)
        # Most chunks are a plain word, with at most some signs around it.
        parts = _OTHER_LINE.split("\n" + chunks)
        dropped = b'"' if self.phrases else _PLAIN_SIGNS.encode()
        plain = "\0".join(parts[::2]).encode().translate(_AS_FULL_STOP, dropped).decode()
        plain = plain.replace(".", f" {STOP} ")
        parts[::2] = self.fold_case(plain).replace("\0", "\n\0").split("\0")
        return "".join(_respelled(parts, spell))[1:]

    def _spell(self, chunks: str, stops: bool) -> str:
        """Turn chunks into their tokens, divided by spaces. Line breaks stay."""
        if self.recipe == "tokenised":
            return _OTHER_SPACE.sub(" ", unicodedata.normalize("NFC", chunks))
        text = self._normalise(chunks).replace(STOP, " ")
        if self.recipe == "fasttext":
            text = _OTHER_SPACE.sub(" ", _fasttext_spacing(text, stops))
            return text if self.keep_digits else _DIGIT.sub(" ", text)
        if self.recipe == "thesis":
            return self._letters(text, stops)
        text = self._orthography.divide(text.replace("’", "'"))
        words = " ".join(["", *_WHOLE_WORD.findall(_STOPS.sub(STOP, text) if stops else text), ""])
        if self._speller and _DIGIT.search(words):
            words = " ".join(_respelled(_LONE_NUMBER.split(words), self._letters))
        return words if words.isprintable() else _OTHER_SPACE.sub(" ", words)

    def _letters(self, text: str, stops: bool = False) -> str:
        if self._speller and _DIGIT.search(text):
            text = self._speller.spell(text)
        pattern = _LETTERS_OR_DIGITS if self.keep_digits else _LETTERS
        return " ".join(pattern.findall(_STOPS.sub(STOP, text) if stops else text))

    @cached_property
    def _stop_words(self) -> frozenset[str]:
        return frozenset(self.stop_words)

    @cached_property
    def _orthography(self) -> Orthography:
        return orthography(base_language(self.language))

    @cached_property
    def _speller(self) -> Speller | None:
        return None if self.keep_digits else SPELLERS.get(self.language.partition("-")[0])

    def _normalise(self, text: str) -> str:
        invisible = _INVISIBLE_IN_WORDS if self.recipe == "words" else _INVISIBLE
        text = unicodedata.normalize("NFC", invisible.sub("", plain_letters(text)))
        return self.fold_case(text.replace("\u2010", "-").replace("\u2011", "-"))

    def fold_case(self, text: str) -> str:
        """The text in its language's lower case, unless the policy keeps the case."""
        return fold(text, self.language) if self.ignores_case else text


def fold(word: str, language: str = UNDETERMINED) -> str:
    """The word in the language's lower case, whatever a policy does with case."""
    if "I" in word and base_language(language) in _WITH_DOTLESS_I:
        word = unicodedata.normalize("NFC", word).replace("I", "ı")
    if word.isascii():
        return word.lower()
    # Some letters compose with their accent only in lower case.
    return unicodedata.normalize("NFC", word.replace("İ", "i").lower())


def _respelled(parts: list[str], spell: Callable[[str], str]) -> list[str]:
    """Spell every second part, all in one call of `spell`, which keeps line breaks."""
    if len(parts) > 1:
        parts[1::2] = spell("\n".join(parts[1::2])).split("\n")
    return parts


def _fasttext_spacing(text: str, stops: bool) -> str:
    """Space a text as fastText's get-wikimedia.sh does, but also part a comma at a line's end."""
    text = text.translate(_FASTTEXT_QUOTES).replace("''", " ")
    text = _FASTTEXT_APART.sub(r" \g<0> ", text)
    return _FASTTEXT_REMOVED.sub(" ", _FASTTEXT_STOPS.sub(f" {STOP} ", text) if stops else text)
