"""What print and scripts do to words: broken lines, ligatures, and writing without spaces."""

import re
import unicodedata
from collections.abc import Iterable

import regex

LINE_END_HYPHEN = "\ufdd0"
"""Stands for a hyphen that may be the word's own, or the printer's. Unicode reserves the code."""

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
    """With ordinary letters, and a space where a script without spaces has a zero-width one."""
    if text.isascii():
        return text
    text = _SHAPES.sub(lambda shapes: unicodedata.normalize("NFKC", shapes[0]), text)
    return _DIVIDER.sub(" ", text)


def is_unsegmented(counts: Iterable[tuple[str, int]]) -> bool:
    """Whether most of a text lies in tokens that are whole clauses, as in Chinese or Thai."""
    return (
        sum(len(word) * count * (1 if _CLAUSE.search(word) else -1) for word, count in counts) > 0
    )
