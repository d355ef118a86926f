"""What all formats with a document a row share: the header, the text's column and its escapes."""

import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from ordrum.corpus.formats.format import (
    LONGEST_RECORD,
    NO_DOCUMENT,
    Document,
    Documents,
    Format,
    batched,
    too_long,
)
from ordrum.corpus.formats.html import HIDDEN, visible_text, without_entities
from ordrum.errors import UserError

_TAG = re.compile(
    r"<(?:p|br ?/?|/(?:p|div|span|a|b|i|em|strong|li|td|h[1-6]))>|<img\s", re.IGNORECASE
)
# What may be a tag, the start of a comment, a declaration, or else the sign alone.
# The commonest tags are passed over, for speed.
_LESS_THAN = re.compile(
    r"<(?!/?(?:[pbia]|br ?/?|div|span|li|em|strong)>)"
    r"""(?:/?([a-z][\w:-]*+)((?:[\s/](?:="[^"]*+"|[^<>])*+)?)>|(!--|[!?][a-z\[][^<>]*+>))?""",
    re.IGNORECASE,
)
_AS_ATTRIBUTES = re.compile(r"\s*+(?:/?$|[\w:-]++\s*+=)")
_END_TAG = re.compile(r"</([\w:-]++)\s*+>")
# A parser takes all that follows these for their content.
_NEED_END = {*HIDDEN, "textarea", "xmp", "plaintext", "noembed", "noframes"}
_ESCAPE = re.compile(r"""\\(?:[nrt"'\\]|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4})""")

logger = logging.getLogger(__name__)

MAX_DEPTH = 10
MAX_WITHOUT_TEXT = 1000
"""The number of first records without the text's field that show that it has another name."""
_NO_HEADING = re.compile(r"[-+]?\d[\d\W]*|\S+(?: +\S+){3,}")
"""Matches a cell that can't be a heading: a number, a date or a sentence."""

TextRow = tuple[str, dict[str, Any] | None]
"""A row's place, such as `line 3`, and its cells by name. None for an empty row or a header."""


def without_markup(text: str) -> str:
    if _is_escaped(text):
        text = _ESCAPE.sub(lambda found: found[0].encode().decode("unicode_escape"), text)
    if "<" in text and _TAG.search(text):
        return visible_text(_with_signs_escaped(text))
    return without_entities(text)


def _with_signs_escaped(text: str) -> str:
    """Escape each < that starts no markup, as in x<y. A parser would drop the words after it."""
    if not _LESS_THAN.search(text):
        return text
    from lxml.html.defs import tags

    ended, last_comment_end = set(map(str.lower, _END_TAG.findall(text))), text.rfind("-->")

    def escaped(found: re.Match[str]) -> str:
        name, rest, other = found.groups("")
        if other:
            is_markup = other != "!--" or found.end() <= last_comment_end
        elif (name := name.lower()) in ended or name in _NEED_END:
            is_markup = name in ended
        else:
            is_markup = rest.endswith("/") or (name in tags and bool(_AS_ATTRIBUTES.match(rest)))
        return found[0] if is_markup else found[0].replace("<", "&lt;")

    return _LESS_THAN.sub(escaped, text)


def _is_escaped(text: str) -> bool:
    """Whether a cell has backslash escapes: no line break, and no backslash as in LaTeX or
    paths."""
    return "\\" in text and "\n" not in text and "\\" not in _ESCAPE.sub("", text)


class TableFormat(Format):
    """A format whose columns beside the text are the document's metadata."""

    rank = 2

    def rows(self) -> Iterator[TextRow]:
        """Yield every row of the table that pandas would give a number."""
        raise NotImplementedError

    def documents(self) -> Iterator[Document]:
        return (document for document in self._row_documents() if document is not NO_DOCUMENT)

    def batches(self) -> Iterator[Documents]:
        return batched(self._row_documents(), are_rows=True)

    def _row_documents(self) -> Iterator[Document]:
        has_warned = False
        for place, column, row in self._flat_rows():
            text = row.pop(column, None)
            # Python writes an empty cell as NaN.
            if text is None or text != text:
                yield NO_DOCUMENT
                continue
            if not isinstance(text, str):
                raise UserError(
                    f"{self.path}, {place}: {column!r} holds no text, but a value of type "
                    f"{type(text).__name__}. Save the table with a row, or a JSON object, for "
                    "each document, and its text as one string."
                )
            if len(text) > LONGEST_RECORD:
                raise too_long(f"{self.path}, {place}", "text")
            plain = text if self.settings.recipe == "tokenised" else without_markup(text)
            if plain != text and not has_warned:
                has_warned = True
                logger.warning(
                    f"{self.path}, {place}: the text has HTML or escapes such as \\n. Here and "
                    "below, they are read as what they stand for."
                )
            yield Document(plain, row)

    def _flat_rows(self) -> Iterator[tuple[str, str, dict[str, Any]]]:
        """Yield each row with its text's column. JSON often leaves out a field that is empty."""
        names, column, lacking = None, "", 0
        first: tuple[str, list[str]] | None = None
        for place, nested in self.rows():
            row = self.flat(nested or {})
            if nested is not None and names != (found := list(row)):
                if self.text_columns(found):
                    names, column = found, self.text_column(place, found)
                else:
                    first, lacking, row = first or (place, found), lacking + 1, {}
                    if not column and lacking >= MAX_WITHOUT_TEXT:
                        break
            yield place, column, row
        if first:
            column = column or self.text_column(*first)
            logger.warning(
                f"{self.path}, {first[0]}: the record has no {column!r}, and is left out. "
                f"Such records: {lacking:,}."
            )

    def flat(self, row: dict[str, Any], prefix: str = "", depth: int = 0) -> dict[str, Any]:
        """Flatten a row's nested objects into fields with names such as `meta.year`."""
        cells: dict[str, Any] = {}
        for name, cell in row.items():
            if (
                isinstance(cell, dict)
                and depth < MAX_DEPTH
                and not self.text_columns([prefix + name])
            ):
                cells |= self.flat(cell, f"{prefix}{name}.", depth + 1)
            else:
                cells[prefix + name] = cell
        return cells

    def text_columns(self, names: Iterable[str]) -> list[str]:
        wanted = self.settings.text_column or "text"
        found = [name for name in names if folded(name) == folded(wanted)]
        return [wanted] if self.settings.text_column in found else found

    def text_column(self, place: str, names: Sequence[str]) -> str:
        if len(found := self.text_columns(names)) == 1:
            return found[0]
        shown = ", ".join(repr(name[:30]) for name in names[:20])
        choice = f"`text_column` to one of {shown}, or " if names else ""
        raise UserError(
            f"{self.path}, {place}: no single column is called "
            f"{self.settings.text_column or 'text'!r}. Set {choice}"
            "`format` to `text` if the file is no table."
        )

    def is_header(self, names: Sequence[str], above: Iterable[Sequence[str]]) -> bool:
        """Whether a row names the text's column. Under a row as wide, it only has that word in a
        cell."""
        if len(self.text_columns(names)) != 1 or max(map(_filled, above), default=0) >= _filled(
            names
        ):
            return False
        [(name, count)] = Counter(filter(None, names)).most_common(1)
        if count > 1:
            raise UserError(f"{self.path}: two columns are called {name!r}.")
        if not self.settings.text_column and (
            cell := next(filter(_NO_HEADING.fullmatch, names), "")
        ):
            raise UserError(
                f"{self.path}: the row with {cell[:30]!r} and {self.text_columns(names)[0]!r} may "
                "be the header or a document. Put a header above it, or set `text_column` if it "
                "is one."
            )
        return True

    def no_header(self, unit: str, rows: Sequence[Sequence[str]]) -> UserError:
        """Make the error for a missing text column, which lists the columns of the likeliest
        header."""
        widest = max(rows, key=_filled, default=[])
        if names := list(filter(None, widest)):
            self.text_column(f"{unit} {rows.index(widest) + 1}", names)
        return UserError(f"{self.path}: the table is empty.")


def heading(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.removeprefix("\ufeff").strip())


@lru_cache(maxsize=1024)
def folded(name: str) -> str:
    """Normalise a column's name, so that two spellings of it compare equal."""
    return heading(name).casefold()


def is_data(cells: Sequence[str], names: Sequence[str]) -> bool:
    """Whether a row is neither empty, nor the header again, as where tables were joined."""
    is_header = len(cells) >= len(names) and all(map(str.__eq__, map(heading, cells), names))
    return any(map(str.strip, cells)) and not is_header


def named(cells: Sequence[str], names: Sequence[str]) -> dict[str, str]:
    return {name: cell for name, cell in zip(names, cells, strict=False) if name}


def _filled(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))
