"""JSON with a document an object: one a line, or all in an array."""

import json
import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from ordrum.corpus.formats.format import BLOCK_CHARACTERS, LONGEST_RECORD, too_long
from ordrum.corpus.formats.table import TableFormat, TextRow
from ordrum.errors import UserError
from ordrum.registry import register

logger = logging.getLogger(__name__)

# A byte order mark is left where files were joined.
_NOT_SPACE = re.compile(r"[^\s\ufeff]")
_LONGEST_LITERAL = len("-Infinity")


@register
class Json(TableFormat):
    name = "json"
    suffixes = (".json", ".jsonl", ".ndjson")
    signature = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"[^"\n]*+"\s*+:\s*+[-"\d\[{tfn]')
    _has_unwrapped = _has_own_text = False

    def rows(self) -> Iterator[TextRow]:
        with self.open_text() as stream:
            reader = _ValueReader(self.path, stream)
            is_array = reader.peek() == "["
            for place, value in reader.values():
                if is_array and isinstance(value, str):
                    yield place, {self.settings.text_column or "text": value}
                elif isinstance(value, dict):
                    yield from ((place, row) for row in self._unwrapped(value))
                else:
                    raise reader.not_object(place)

    def _unwrapped(self, value: dict[str, Any]) -> list[dict[str, Any]]:
        """Yield the object, or the rows of its one list of documents, as in `{"data": [...]}`."""
        lists = [key for key, rows in value.items() if self._are_documents(rows)]
        self._has_own_text |= bool(lists and self.text_columns(self.flat(value)))
        if len(lists) != 1 or self._has_own_text:
            if self._has_own_text and not self._has_unwrapped:
                self._has_unwrapped = True
                logger.warning(f"{self.path}: the texts under {lists[0]!r} are read as metadata.")
            return [value]
        if not self._has_unwrapped:
            self._has_unwrapped = True
            logger.info(f"{self.path}: the documents are those under {lists[0]!r}.")
        rows = value.pop(lists[0])
        shared = {key: cell for key, cell in value.items() if not isinstance(cell, list | dict)}
        return [shared | row for row in rows]

    def _are_documents(self, rows: Any) -> bool:
        are_objects = isinstance(rows, list) and all(isinstance(row, dict) for row in rows)
        return are_objects and any(self.text_columns(self.flat(row)) for row in rows)


class _ValueReader:
    """A reader that decodes one JSON value at a time, so that no file is held whole."""

    def __init__(self, path: Path, stream: IO[str]) -> None:
        self._path, self._stream = path, stream
        self._decode = json.JSONDecoder(strict=False).raw_decode
        self._text, self._at, self._line = "", 0, 1

    def values(self) -> Iterator[tuple[str, Any]]:
        if self._takes("["):
            while self.peek() != "]":
                yield self._value()
                if not self._takes(",") and self.peek() != "]":
                    raise self.not_object(f"line {self._line}")
            self._takes("]")
            if self.peek():
                raise self.not_object(f"line {self._line}")
        while self.peek():
            yield self._value()

    def peek(self) -> str:
        """The next character that is no white space. It is empty at the end."""
        while not (found := _NOT_SPACE.search(self._text, self._at)):
            self._move_to(len(self._text))
            if not self._read_more():
                return ""
        self._move_to(found.start())
        return found[0]

    def not_object(self, place: str, cause: str = "") -> UserError:
        return UserError(
            f"{self._path}, {place}: this is no JSON object{cause}. Put a whole object on each "
            "line, or all of them in one array."
        )

    def _takes(self, mark: str) -> bool:
        is_next = self.peek() == mark
        self._at += is_next
        return is_next

    def _value(self) -> tuple[str, Any]:
        place = f"line {self._line}"
        while True:
            try:
                value, end = self._decode(self._text, self._at)
                break
            except json.JSONDecodeError as error:
                is_near_end = len(self._text) - error.pos < _LONGEST_LITERAL
                is_cut = is_near_end or error.msg.startswith("Unterminated")
                if is_cut and len(self._text) - self._at > LONGEST_RECORD:
                    raise too_long(f"{self._path}, {place}", "JSON record") from None
                if not (is_cut and self._read_more()):
                    raise self.not_object(place, f" ({error.msg.removesuffix(' at')})") from None
            except (ValueError, RecursionError) as error:
                raise self.not_object(place, f" ({error})") from None
        if end - self._at > LONGEST_RECORD:
            raise too_long(f"{self._path}, {place}", "JSON record")
        self._move_to(end)
        return place, value

    def _move_to(self, end: int) -> None:
        self._line += self._text.count("\n", self._at, end)
        self._at = end

    def _read_more(self) -> bool:
        """Double what is held, so that a long value is decoded only a few times."""
        more = self._stream.read(max(BLOCK_CHARACTERS, len(self._text) - self._at))
        if "\0" in more:
            raise UnicodeError
        self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)
