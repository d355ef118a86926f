"""What print and scripts do to words: broken lines, ligatures, and writing without spaces."""

import re
import unicodedata
from collections.abc import Iterable

import regex

_LINE_BREAK = r"[ \t\r]*+\n[ \t]*+"
# In `sommar- och vinterväg` the hyphen stands for the rest of a word.
_CONJUNCTIONS = "och|eller|samt|till|respektive|and|or|to|og|und|oder|bis|sowie|ja|tai"
_BROKEN_WORD = regex.compile(
    rf"[-\u2010\u00ad]{_LINE_BREAK}(?:(?<=\u00ad\s++)(?=\p{{L}})|"
    rf"(?<=\p{{L}}\p{{Ll}}\p{{M}}*+.\s++)(?=\p{{Ll}})(?!(?:{_CONJUNCTIONS})\s))"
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


def join_broken_words(text: bytes) -> bytes:
    """Join the halves of a word that a hyphen divides at the end of a line."""
    parts: list[bytes] = []
    done = 0
    for lines in _HYPHENATED_LINES.finditer(text.translate(_AS_HYPHEN)):
        start = text.rfind(b"\n", 0, lines.start()) + 1
        whole = _BROKEN_WORD.sub("", text[start : lines.end()].decode(errors="surrogateescape"))
        parts += text[done:start], whole.encode(errors="surrogateescape")
        done = lines.end()
    return b"".join([*parts, text[done:]])


def plain_letters(text: str) -> str:
    """With ordinary letters, and a space where a script without spaces has a zero-width one."""
    text = _SHAPES.sub(lambda shapes: unicodedata.normalize("NFKC", shapes[0]), text)
    return _DIVIDER.sub(" ", text)


def is_unsegmented(counts: Iterable[tuple[str, int]]) -> bool:
    """Whether most of a text lies in tokens that are whole clauses, as in Chinese or Thai."""
    return (
        sum(len(word) * count * (1 if _CLAUSE.search(word) else -1) for word, count in counts) > 0
    )
