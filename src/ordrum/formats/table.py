"""What all formats with a document a row share: the header, and the column of the text."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from ordrum.errors import UserError
from ordrum.formats.format import Document, Format
from ordrum.formats.limits import LONGEST_RECORD, too_long

Row = tuple[str, dict[str, Any]]
"""Its place, such as `line 3`, and its cells by name."""


class Table(Format):
    """A format whose columns beside the text are the document's metadata."""

    rank = 2

    def rows(self) -> Iterator[Row]:
        raise NotImplementedError

    def documents(self) -> Iterator[Document]:
        names, column = None, ""
        for place, row in self.rows():
            if names != (names := list(row)):
                column = self.text_column(place, names)
            text = row.pop(column)
            # Python writes an empty cell as NaN.
            if text is None or text != text:
                continue
            if not isinstance(text, str):
                raise UserError(
                    f"{self.path}, {place}: {column!r} holds no text, but a value of type "
                    f"{type(text).__name__}. Save the table with a row, or a JSON object, for "
                    "each document, and its text as one string."
                )
            if len(text) > LONGEST_RECORD:
                raise too_long(f"{self.path}, {place}", "text")
            yield Document(text, row)

    def text_columns(self, names: Iterable[str]) -> list[str]:
        wanted = self.settings.text_column or "text"
        found = [name for name in names if folded(name) == folded(wanted)]
        return [wanted] if self.settings.text_column in found else found

    def text_column(self, place: str, names: Sequence[str]) -> str:
        if len(found := self.text_columns(names)) == 1:
            return found[0]
        shown = ", ".join(repr(name[:30]) for name in names[:20])
        raise UserError(
            f"{self.path}, {place}: no single column is called "
            f"{self.settings.text_column or 'text'!r}. Set `text_column` to one of {shown}, or "
            "`format` to `text` if the file is no table."
        )

    def is_header(self, names: Sequence[str], above: Iterable[Sequence[str]]) -> bool:
        """Under a row as wide as itself, it is a row that has the word `text` in a cell."""
        if len(self.text_columns(names)) != 1 or max(map(_filled, above), default=0) >= _filled(
            names
        ):
            return False
        [(name, count)] = Counter(filter(None, names)).most_common(1)
        if count > 1:
            raise UserError(f"{self.path}: two columns are called {name!r}.")
        return True

    def no_header(self, unit: str, rows: Sequence[Sequence[str]]) -> UserError:
        """The error that lists the columns of the likeliest header."""
        widest = max(rows, key=_filled, default=[])
        if names := list(filter(None, widest)):
            self.text_column(f"{unit} {rows.index(widest) + 1}", names)
        return UserError(f"{self.path}: the table is empty.")


def heading(cell: str) -> str:
    return unicodedata.normalize("NFC", cell.removeprefix("\ufeff").strip())


@lru_cache(maxsize=1024)
def folded(name: str) -> str:
    """What two spellings of a column's name have in common."""
    return heading(name).casefold()


def is_data(cells: Sequence[str], names: Sequence[str]) -> bool:
    """Whether a row is neither empty, nor the header again, as where tables were joined."""
    is_header = len(cells) >= len(names) and all(map(str.__eq__, map(heading, cells), names))
    return any(map(str.strip, cells)) and not is_header


def named(cells: Sequence[str], names: Sequence[str]) -> dict[str, str]:
    return {name: cell for name, cell in zip(names, cells, strict=False) if name}


def _filled(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))
