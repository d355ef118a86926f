"""The Stockholm Internet Corpus: version 1 in columns, and version 2 in Språkbanken's XML."""

import re
from itertools import groupby
from pathlib import Path

from lxml import etree

from ordrum.errors import UserError
from ordrum.ner.entities import OUTSIDE, TaggedSentence
from ordrum.ner.sentences import Token, checked_sentences
from ordrum.tables.lines import read_lines
from ordrum.tables.rows import split_rows

COLUMNS = 13
FORM, MARK, TYPE = 1, 10, 11
_DECLARATION = re.compile(r"<\?xml\b[^>]*\?>")


def read_sic(path: Path) -> list[TaggedSentence]:
    lines = read_lines(path)
    text = "\n".join(lines)
    is_xml = text.lstrip().startswith("<")
    return checked_sentences(path, _from_xml(path, text) if is_xml else _from_columns(path, lines))


def _from_columns(path: Path, lines: list[str]) -> list[list[Token]]:
    rows = [row for row in split_rows(path, lines, of_tokens=True) if row.cell(0)[:1] != "#"]
    sentences = [list(group) for filled, group in groupby(rows, lambda r: bool(r.cells)) if filled]
    return [[_token(path, *row) for row in sentence] for sentence in sentences]


def _token(path: Path, line: int, cells: list[str]) -> Token:
    if not TYPE < len(cells) <= COLUMNS or cells[MARK] not in ("B", "I", OUTSIDE):
        raise UserError(
            f"{path}, line {line}: a row of SIC has {COLUMNS} columns, with B, I or O in "
            f"column {MARK + 1}."
        )
    label = OUTSIDE if cells[MARK] == OUTSIDE else f"{cells[MARK]}-{cells[TYPE]}"
    return Token(line, cells[FORM], label)


def _from_xml(path: Path, text: str) -> list[list[Token]]:
    # The published file has its declaration inside the root element, where XML allows none.
    parser = etree.XMLParser(resolve_entities=False)
    try:
        root = etree.fromstring(_DECLARATION.sub("", text), parser)
    except etree.XMLSyntaxError as error:
        raise UserError(f"{path}: the XML is damaged or cut short ({error.msg}).") from error
    if root.find(".//sentence//name[@type]") is None:
        raise UserError(f"{path}: it has no <name type=...> in a <sentence>, so it is not SIC 2.")
    return [tokens for sentence in root.iter("sentence") if (tokens := _tokens(sentence))]


def _tokens(sentence: etree._Element) -> list[Token]:
    """<name> holds the gold spans, of which the outermost counts. <ne> is a program's guess."""
    tokens, previous = [], None
    for element in sentence.iter("token", "w"):
        if form := " ".join((element.text or "").split()):
            name = next(iter(element.xpath("ancestor::name[@type]")), None)
            mark = "I" if name is previous else "B"
            label = OUTSIDE if name is None else f"{mark}-{name.get('type')}"
            tokens.append(Token(element.sourceline, form, label))
            previous = name
    return tokens
