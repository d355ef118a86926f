"""Reading tagged sentences: CoNLL and its kin, and the Stockholm Internet Corpus."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from ordrum.errors import UserError
from ordrum.evaluate.ner.entities import (
    OUTSIDE,
    TaggedSentence,
    Token,
    checked_sentences,
    parse_label,
)
from ordrum.evaluate.ner.settings import NerFormat
from ordrum.io.tables.columns import Table, TableSource, headed, table_file
from ordrum.io.tables.rows import SAMPLE_ROWS, TableRow, read_lines, split_rows

# The layout of the Stockholm Internet Corpus, version 1.
COLUMNS = 13
FORM, MARK, TYPE = 1, 10, 11
_DECLARATION = re.compile(r"<\?xml\b[^>]*\?>")

TOKEN = r"((token|word|form|wordform)s?|text|ord|ordform)\d*"
LABEL = r"((ne|ner|iob|bio|entity)?(tag|label)s?|ne|ner|iob|bio|entity|etikett|tagg)\d*"
SENTENCE = r"(sentence|sent|mening|menings)(id|idx|no|nr|number|nummer)?"
_IN_MISC = re.compile(r"(?:^|\|)(?:name|ne|ner)=([^|]+)", re.IGNORECASE)
"""Finds an entity label among the attributes of CoNLL-U's last column."""


class _TokenColumns(NamedTuple):
    token: int
    label: int
    sentence: int | None


def read_sentences(source: TableSource, format: NerFormat = "conll") -> list[TaggedSentence]:
    if format == "sic":
        return read_sic(table_file(source).path)
    table = Table(source, _is_header, True, "windows-1252" if format == "gmb" else "utf-8")
    table.rows = [TableRow(r.line, []) if "-DOCSTART-" in r.cells else r for r in table.rows]
    sample = [row for row in table.rows[:SAMPLE_ROWS] if row.cells and not _may_be_comment(row)]
    if not sample:
        raise UserError(f"{table.path}: it has no row with a token and a label.")
    width = Counter(len(row.cells) for row in sample).most_common(1)[0][0]
    if width < 2:
        raise table.error(
            sample[0], "a row needs a token and a label, with a tab or space between."
        )
    token, label, *stated = table.given() or _find_columns(table, sample, width)
    columns = _TokenColumns(token, label, stated[0] if stated else _sentence_column(table, sample))
    # One line of the Swedish NER corpus has lost its label.
    unlabelled = OUTSIDE if format == "swedish-ner" else ""
    groups = _groups(table, columns, max(width, len(table.names)), unlabelled)
    sentences = checked_sentences(table.path, list(groups))
    if len(sentences) == 1 and not any(not row.cells for row in table.rows[1:-1]):
        raise UserError(
            f"{table.path}: it is all one sentence. Put an empty line after each sentence."
        )
    table.tell_columns(columns._asdict())
    return sentences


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
    """Read the tokens of a sentence in SIC 2, labelled by the outermost <name> around each.

    <name> holds the gold spans, and <ne> a program's guess.
    """
    tokens, previous = [], None
    for element in sentence.iter("token", "w"):
        if form := " ".join((element.text or "").split()):
            name = next(iter(element.xpath("ancestor::name[@type]")), None)
            mark = "I" if name is previous else "B"
            label = OUTSIDE if name is None else f"{mark}-{name.get('type')}"
            tokens.append(Token(element.sourceline, form, label))
            previous = name
    return tokens


def _may_be_comment(row: TableRow) -> bool:
    return row.cell(0).startswith("#")


def _is_header(row: TableRow, above: Sequence[TableRow]) -> bool:
    is_under_data = any({OUTSIDE, "0"} & set(each.cells) for each in [*above, row])
    return bool(headed(TOKEN, row.cells) and headed(LABEL, row.cells)) and not is_under_data


def _find_columns(table: Table, sample: list[TableRow], width: int) -> list[int]:
    columns = list(zip(*(row.cells for row in sample if len(row.cells) == width), strict=True))
    named, labels = headed(LABEL, table.names), [c for c in range(width) if _is_labels(columns[c])]
    labels = [c for c in named if c in labels] or labels or named
    if not labels and width == 2:
        labels = [1]
    words = headed(TOKEN, table.names) or _word_columns(columns, labels)
    if len(words) != 1 or len(labels) != 1:
        raise table.unclear("it is unclear which columns hold the token and the label")
    return words + labels


def _word_columns(columns: Sequence[Sequence[str]], labels: list[int]) -> list[int]:
    """Find the token's column: the first of words, and any later with far more distinct ones."""
    others = [c for c, cells in enumerate(columns) if c not in labels and not _is_numbers(cells)]
    if len(others) > 1:
        # Such columns name the document, the sentence or the token.
        others = [c for c in others if not _repeats(columns[c]) and not _is_ids(columns[c])]
    kinds = {c: len(set(columns[c])) for c in others}
    return others[:1] + [c for c in others if kinds[c] > 2 * kinds[others[0]]]


def _sentence_column(table: Table, sample: list[TableRow]) -> int | None:
    if table.header:
        return next(iter(headed(SENTENCE, table.names)), None)
    has_gaps = any(above.cells == [] != row.cells for above, row in pairwise(table.rows[1:]))
    first = [row.cell(0) for row in sample]
    return 0 if not has_gaps and _repeats(first) and _is_ids(first[:1]) else None


def _is_labels(cells: Sequence[str]) -> bool:
    """Tell whether a column holds entity labels, by most tokens being outside every entity.

    CoNLL 2003 also has IOB tags for phrases, which don't count.
    """
    counts = Counter(cells)
    is_mostly_outside = counts.most_common(1)[0][0].upper() in (OUTSIDE, "0", "NONE")
    return any(map(_IN_MISC.search, counts)) or (
        is_mostly_outside and "B-NP" not in counts and not _is_numbers(counts.keys() - {"0"})
    )


def _is_numbers(cells: Collection[str]) -> bool:
    return bool(cells) and all(re.fullmatch(r"[\d.:_-]*", cell) for cell in cells)


def _is_ids(cells: Sequence[str]) -> bool:
    return all(re.search(r"\d", cell) for cell in cells)


def _repeats(cells: Sequence[str]) -> bool:
    """Tell whether most cells of a column repeat the value above, or are empty."""
    return 2 * sum(cell in ("", above) for above, cell in pairwise(cells)) > len(cells)


def _groups(
    table: Table, columns: _TokenColumns, width: int, unlabelled: str
) -> Iterator[list[Token]]:
    group: list[Token] = []
    number = ""
    labels = {row.cell(columns.label) for row in table.rows if not _may_be_comment(row)}
    is_in_misc = any(map(_IN_MISC.search, labels))
    for row in table.rows:
        if _may_be_comment(row) and not _is_token(row, row.cell(columns.label), labels, width):
            continue
        text, label, stated = table.cells(row, columns)
        if is_in_misc and row.cells:
            # CoNLL-U has extra rows for a contraction, 1-2, and for a word that is left out, 1.1.
            if columns.token and re.fullmatch(r"\d+[-.]\d+", row.cells[0]):
                continue
            label = match[1] if (match := _IN_MISC.search(label)) else OUTSIDE
        # An empty row can have its own number, or a note.
        is_empty = not (text or label) and _is_numbers([row.cell(0)])
        if group and ((is_empty and columns.sentence is None) or stated not in ("", number)):
            yield group
            group = []
        number = stated or number
        if len(row.cells) > width:
            fault = f"it has {len(row.cells)} cells, and most rows have {width}"
        elif not is_empty and not (text and (label or unlabelled)):
            fault = f"it has no {'label' if text else 'token'}, or another separator than the rest"
        else:
            group += [Token(row.line, text, label or unlabelled)] if text else []
            continue
        raise table.error(row, f"{fault}. If it is a title, start it with '# '.")
    if group:
        yield group


def _is_token(row: TableRow, label: str, labels: set[str], width: int) -> bool:
    """Tell a token such as `#metoo` from a comment, by the label that follows it."""
    if label and len(row.cells) <= width:
        with suppress(ValueError):
            return label in labels or bool(parse_label(label)[0])
    return False
