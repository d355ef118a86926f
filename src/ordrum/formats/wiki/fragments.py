"""Dropping the sentences that lost words to a template."""

import re

# Stands for a template that may have shown words. XML cannot hold this character.
LOST = "\1"

# A short word or a number before a full stop may be an abbreviation or an ordinal. Taking two
# sentences for one only drops more.
SENTENCE_END = re.compile(
    r"((?:[!?。！？।؟]|\.(?:(?<=\w{4}\.)|(?<=[)\]»”\"\0\1]\.)))[)»”\"\0\1]*+(?:\s++|(?<=[。！？])))"
)
# It holds a pronunciation or dates, and the sentence is whole without it.
PARENTHESIS = re.compile(r" ?\((?=[^()\1]*+\x01)[^()]*+\)")
LEADING = "\0\1 \t*#:;"


def without_fragments(text: str) -> str:
    lines = text.split("\n")
    return "\n".join(_whole_sentences(line) if LOST in line else line for line in lines)


def _whole_sentences(line: str) -> str:
    words = line.lstrip(LEADING)
    # Headings and table rows are dropped later, by their first sign.
    if words[:1] in "=|!":
        return line
    parts = SENTENCE_END.split(PARENTHESIS.sub("", line))
    sentences: list[str] = []
    pending: list[str] = []
    for sentence, end in zip(parts[::2], [*parts[1::2], ""], strict=True):
        if pending and not sentence[:1].islower():
            sentences.append("".join(pending))
            pending = []
        pending.append(sentence + end)
    kept = "".join(filter(_is_whole, [*sentences, "".join(pending)]))
    marks = line[: len(line) - len(words)]
    return kept if kept.startswith(marks) else marks + kept


def _is_whole(sentence: str) -> bool:
    """Templates before its capital letter, or as footnotes at a word's end, held none of it."""
    words = sentence.lstrip(LEADING)
    if LOST in sentence[: len(sentence) - len(words)] and (
        words[:1].islower() or words[:1] in ",.'’"
    ):
        return False
    pieces = words.replace("\0", "").split(LOST)
    filled = [piece for piece in pieces[:-1] if piece] + pieces[-1:]
    return all(map(_is_footnote, filled, filled[1:]))


def _is_footnote(before: str, after: str) -> bool:
    if not after.strip() and before.rstrip()[-1:] in tuple(".!?。"):
        return True
    if before[-1] in ".,;:!?»”)。":
        return not after[:1].isalnum() or before[-1] == "。"
    return before[-1].isalnum() and after[:1] in ".,;:!?)"
