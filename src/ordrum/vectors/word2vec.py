"""Reading and writing word2vec's text and binary formats. GloVe's is the text without a header."""

import logging
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import chain, dropwhile, islice
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from ordrum.errors import UserError
from ordrum.jit import Kernel
from ordrum.vectors.formats import (
    BATCH_ROWS,
    BOM,
    Rows,
    check_dimensions,
    is_number,
    open_vectors,
    shown,
    word2vec_header,
)
from ordrum.vectors.matrix import Matrix

logger = logging.getLogger(__name__)

LONGEST_LINE = 1 << 22
LONGEST_WORD = 1 << 16
_LONGEST_COUNT = 8
"""The longest run of 0, 1, 2… that is taken for a vector, and not for a table's column names."""

_VALUES_PER_CHUNK = 1 << 19
_DIGITS = 6
_LONGEST_VALUE = len(" -0.123456e-100")
_TRIPLES = np.frombuffer("".join(f"{n:03}" for n in range(1000)).encode(), np.uint8)
_SPACE, _NEWLINE, _PLUS, _MINUS, _POINT, _ZERO, _E = b" \n+-.0e"

NumberedLine = tuple[int, bytes, bytes]
"""A line's number, its word, and its numbers as text."""


def text_rows(path: Path) -> Generator[Rows, None, None]:
    """Read a word2vec or GloVe text file in batches of rows."""
    with open_vectors(path) as stream:
        lines = _lines(path, stream)
        if not (head := list(islice(lines, 2))):
            raise UserError(f"{path}: the file is empty.")
        if _starts_with_column_names(path, head):
            del head[0]
            header = None
        else:
            header = word2vec_header(head[0][1])
        if header:
            start, dim, rule = head.pop(0)[0], header[1], "the header says"
        else:
            head += islice(lines, BATCH_ROWS)
            # In a line that starts with white space, that may be the word.
            start, line = next((each for each in head if not each[1][:1].isspace()), head[0])
            dim, rule = len(_values(_split(path, start, line)[2])), f"line {start} has"
        lines = chain(head, lines)
        check_dimensions(f"{path}, line {start}", dim)
        found = 0
        while batch := [_split(path, *numbered, dim) for numbered in islice(lines, BATCH_ROWS)]:
            if not found:
                _check_has_words(path, batch)
            words, matrix = _parse(path, batch, dim, rule)
            yield Rows(words, matrix, f"{path}, line", [line[0] for line in batch])
            found += len(batch)
    if header and found != header[0]:
        raise _miscounted(f"{path}, line {start}", header[0], f"{found:,}")


def _lines(path: Path, stream: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    for number, line in enumerate(iter(partial(stream.readline, LONGEST_LINE), b""), 1):
        if len(line) == LONGEST_LINE or (number == 1 and b"\r" in line.strip()):
            raise UserError(
                f"{path}, line {number}: the line doesn't end. End each row with LF or CRLF, "
                f"within {LONGEST_LINE >> 20} MiB."
            )
        if text := (line.removeprefix(BOM) if number == 1 else line).rstrip():
            yield number, text


def _values(text: bytes) -> list[bytes]:
    """Split the numbers of a row apart, skipping any words of a phrase that come before them."""
    values = text.split()
    return list(dropwhile(lambda value: not is_number(value), values)) or values


def _starts_with_column_names(path: Path, head: list[tuple[int, bytes]]) -> bool:
    """Tell whether the first line is a table's header, as pandas and R write it, and warn if so."""
    (number, line), *rows = head[:2]
    if not rows or (word2vec_header(line) or [0])[0] or len(row := rows[0][1].split()) < 3:
        return False
    values, fields = _values(b" ".join(row[1:])), line.split()
    names = fields[-len(values) :]
    counts = [b"%d" % count for count in range(len(values) + 1)]
    are_decimals = not any(value.lstrip(b"-").isdigit() for value in values)
    if names in (counts[:-1], counts[1:]):
        is_header = are_decimals or len(names) > _LONGEST_COUNT
    else:
        is_header = len(names) == len(values) > 1 and not any(map(is_number, names))
    if is_header and row[0].isdigit() and len(row) - 1 == len(fields) > len(values):
        raise UserError(
            f"{path}: its rows have a number before their word. In pandas, save the table with "
            "`index=False`."
        )
    if is_header:
        logger.warning(f"{path}, line {number}: {shown(line)} names columns, so it is skipped.")
    return is_header


def _split(path: Path, number: int, line: bytes, dim: int = 0) -> NumberedLine:
    if line[:1].isspace() and len(values := line.split()) == dim and is_number(values[0]):
        return number, b"", line.lstrip()
    # As bytes, since a word can hold U+00A0 or U+2009, at which a str would split too.
    match line.split(maxsplit=1):
        case [word, numbers]:
            return number, word, numbers
    raise UserError(
        f"{path}, line {number}: expected a word and its numbers, with spaces or tabs between "
        f"them, not {shown(line)}."
    )


def _check_has_words(path: Path, batch: list[NumberedLine]) -> None:
    """Refuse a file whose rows start with decimals. Whole numbers can be words (node ids)."""
    words = [word for _, word, _ in batch if word]
    if all(map(is_number, words)) and any(b"." in word for word in words):
        raise UserError(
            f"{path}: its rows have numbers and no words. Put each word before its numbers."
        )


def _parse(
    path: Path, batch: list[NumberedLine], dim: int, rule: str
) -> tuple[list[bytes], Matrix]:
    with suppress(ValueError):
        return [line[1] for line in batch], _matrix([line[2] for line in batch], dim)
    if len(batch) > 1:
        words, rows = zip(*(_parse(path, [line], dim, rule) for line in batch), strict=True)
        return list(chain(*words)), np.concatenate(rows)
    number, word, numbers = batch[0]
    values = numbers.split()
    if _is_phrase(values[:-dim], values[-dim:]):
        phrase = b" ".join([word, *values[:-dim]])
        return _parse(path, [(number, phrase, b" ".join(values[-dim:]))], dim, rule)
    if wrong := next((value for value in values if not is_number(value)), None):
        fault = f"has a value that is no number, {shown(wrong)}"
    else:
        fault = f"has {len(values)} numbers, and {rule} {dim}"
    raise UserError(f"{path}, line {number}: {shown(word)} {fault}.")


def _matrix(rows: list[bytes], dim: int) -> Matrix:
    """Parse rows of `dim` numbers, or raise ValueError. Arrow is four times as fast as NumPy."""
    import pyarrow as pa
    import pyarrow.compute as pc

    # By buffers, since `pa.array` and `to_numpy` would import pandas.
    offsets, text = np.cumsum([0, *map(len, rows)]), b"".join(rows)
    strings = pa.LargeStringArray.from_buffers(len(rows), *map(pa.py_buffer, (offsets, text)))
    values = pc.ascii_split_whitespace(strings)
    if (np.diff(np.from_dlpack(values.offsets)) != dim).any():
        raise ValueError("A row has another length.")
    # Through 64 bits, so that a value is rounded as other readers round it.
    numbers = values.flatten().cast(pa.float64()).cast(pa.float32())
    return np.asarray(np.from_dlpack(numbers), np.float32).reshape(-1, dim)


def _is_phrase(rest: list[bytes], values: list[bytes]) -> bool:
    """Tell whether the fields before a row's values are more words, and not surplus values.

    `apollo 11` is a phrase only before decimals.
    """
    are_decimals = not any(value.lstrip(b"-").isdigit() for value in values)
    are_words = all(not is_number(w) or w.isalpha() or (w.isdigit() and are_decimals) for w in rest)
    return bool(rest) and are_words and all(map(is_number, values))


def binary_rows(path: Path) -> Generator[Rows, None, None]:
    """Read a word2vec binary file in batches of rows."""
    with open_vectors(path) as stream:
        header = word2vec_header(stream.readline())
        assert header
        count, dim = header
        check_dimensions(f"{path}, line 1", dim)
        entries = _entries(path, stream, 4 * dim)
        found = 0
        while batch := list(islice(entries, min(BATCH_ROWS, count - found))):
            words, values = zip(*batch, strict=True)
            matrix = np.frombuffer(b"".join(values), "<f4").reshape(len(batch), dim)
            numbers = range(found + 1, found + len(batch) + 1)
            yield Rows(list(words), matrix, f"{path}, word", numbers)
            found += len(batch)
        if found < count or next(entries, None):
            raise _miscounted(f"{path}, line 1", count, f"{found:,}" if found < count else "more")


def _entries(path: Path, stream: IO[bytes], size: int) -> Iterator[tuple[bytes, bytes]]:
    """Yield each word of a binary file with the bytes of its floats. A newline may end a row."""
    data, at, number, row_end = b"", 0, 1, b"\n"
    while True:
        if len(data) - at <= LONGEST_WORD + size:
            data, at = data[at:] + stream.read(1 << 20), 0
        space = data.find(b" ", at, at + LONGEST_WORD)
        if space < 0 and not data[at:].strip():
            return
        word = data[at:space].lstrip(b"\r\n")
        if word and number > 1:
            row_end = data[at : space - len(word)]
        elif data[at:space] in (b"", row_end):
            # The word is a space, or several.
            while data[space + 1 : space + 2] == b" ":
                space += 1
        at = space + 1 + size
        if space < 0 or at > len(data) or b"\n" in word or b"\0" in word:
            raise UserError(
                f"{path}, word {number}: expected a word, a space and {size // 4} 32-bit floats. "
                "The file is truncated or damaged."
            )
        yield word, data[space + 1 : at]
        number += 1


def _miscounted(place: str, promised: int, found: str) -> UserError:
    return UserError(f"{place}: the header promises {promised:,} words, and the file has {found}.")


def write_binary(stream: IO[bytes], words: Sequence[str], matrix: NDArray[np.float32]) -> None:
    stream.write(f"{len(words)} {matrix.shape[1]}\n".encode())
    for word, row in zip(words, matrix.astype("<f4", copy=False), strict=True):
        stream.write(b"%b %b\n" % (word.encode(), row.tobytes()))


def write_text_format(
    stream: IO[bytes], words: Sequence[str], matrix: NDArray[np.float32], threads: int = 1
) -> None:
    """Write word2vec's text format. A value's error is at most 5e-6 of the largest in its row."""
    step = max(1, _VALUES_PER_CHUNK // matrix.shape[1])

    def lines(start: int) -> NDArray[np.uint8]:
        block = np.ascontiguousarray(matrix[start : start + step], np.float32)
        names = np.frombuffer("\n".join([*words[start : start + step], ""]).encode(), np.uint8)
        text = np.empty(len(names) + block.size * _LONGEST_VALUE, np.uint8)
        return text[: _format(names, block, np.abs(block).max(axis=1), text)]

    with ThreadPoolExecutor(threads) as pool:
        stream.write(f"{len(words)} {matrix.shape[1]}\n".encode())
        starts = range(0, len(words), step)
        for first in range(0, len(starts), 4 * threads):
            for text in pool.map(lines, starts[first : first + 4 * threads]):
                stream.write(text.data)


@Kernel
def _format(
    names: NDArray[np.uint8],
    block: NDArray[np.float32],
    largest: NDArray[np.float32],
    text: NDArray[np.uint8],
) -> int:
    """Print words and their rows into the buffer `text`, and return the number of bytes.

    A row whose largest value lies outside 0.1 to 10 gets one exponent for all its values.
    """
    at = read = 0
    for row in range(len(block)):
        while names[read] != _NEWLINE:
            text[at] = names[read]
            at, read = at + 1, read + 1
        read += 1
        size = np.float64(largest[row])
        exponent = 0 if size == 0 or 0.1 <= size < 9.99 else int(np.floor(np.log10(size * 1.001)))
        scale = 10.0 ** (_DIGITS - exponent)
        for value in block[row]:
            digits = np.uint64(abs(value) * scale + 0.5)
            text[np.uint64(at)], text[np.uint64(at + 1)] = _SPACE, _MINUS
            at += 1 + (value < 0)
            upper, low = digits // np.uint64(1000), digits % np.uint64(1000)
            whole, high = upper // np.uint64(1000), upper % np.uint64(1000)
            text[np.uint64(at)], text[np.uint64(at + 1)] = _ZERO + whole, _POINT
            for place in range(3):
                text[np.uint64(at + 2 + place)] = _TRIPLES[np.uint64(3 * int(high) + place)]
                text[np.uint64(at + 5 + place)] = _TRIPLES[np.uint64(3 * int(low) + place)]
            at += 2 + _DIGITS
            if exponent:
                text[at], text[at + 1] = _E, _MINUS if exponent < 0 else _PLUS
                text[at + 2], text[at + 3] = _ZERO + abs(exponent) // 10, _ZERO + abs(exponent) % 10
                at += 4
        text[at] = _NEWLINE
        at += 1
    return at
