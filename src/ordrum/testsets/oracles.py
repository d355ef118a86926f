"""QVEC oracles: for each word, the weights of its linguistic features."""

import csv
import json
import logging
import re
from collections.abc import Iterator, Mapping
from itertools import dropwhile
from math import isfinite
from pathlib import Path

from ordrum.errors import UserError
from ordrum.files import write_text
from ordrum.tables.keys import TableSource, table_file
from ordrum.tables.lines import read_lines
from ordrum.tables.pairs import read_pair_table

Oracle = dict[str, dict[str, float]]
MAX_FEATURES = 2_000


def read_oracle(source: TableSource) -> Oracle:
    """Read lines of `word {"feature": weight, ...}`, or a table of `word feature [weight]`."""
    path = table_file(source).path
    lines = [(number, line.strip().rstrip(";,")) for number, line in enumerate(read_lines(path), 1)]
    lines = [(number, line) for number, line in lines if line and not line.startswith("# ")]
    if lines_of_json := list(dropwhile(lambda row: '{"' not in row[1].replace(" ", ""), lines)):
        entries = (entry for row in lines_of_json for entry in _entries(path, *row))
    else:
        rows = read_pair_table(source)
        if 0 < len(bare := [row.line for row in rows if row.number is None]) < len(rows):
            logging.getLogger(__name__).warning(
                f"{path}, line {bare[0]}: this and any other missing weight is taken as 1."
            )
        entries = ((row.a, row.b, 1 if row.number is None else row.number) for row in rows)
    oracle: Oracle = {}
    for word, feature, weight in entries:
        weights = oracle.setdefault(word, {})
        weights[feature] = weights.get(feature, 0) + weight
    features = len({feature for weights in oracle.values() for feature in weights})
    if not 2 <= features <= MAX_FEATURES:
        raise UserError(
            f"{path}: an oracle needs 2 to {MAX_FEATURES:,} features, and this has {features:,}."
        )
    return oracle


def _entries(path: Path, number: int, line: str) -> Iterator[tuple[str, str, float]]:
    try:
        # A spreadsheet puts the JSON in quotes, and doubles those inside it.
        quoted = re.search(r'([\t;,])" *\{', line)
        word, cell = next(csv.reader([line], delimiter=quoted[1])) if quoted else line.split("{", 1)
        weights = json.loads(cell if quoted else "{" + cell, parse_int=float)
        word = (word if quoted else re.sub("[;,]$", "", word)).strip()
    except (ValueError, csv.Error, RecursionError):
        word = ""
    if not word:
        raise UserError(
            f'{path}, line {number}: expected a word, a tab and JSON such as {{"food": 0.5}}.'
        )
    for feature, weight in weights.items():
        if not (isinstance(weight, float) and isfinite(weight)):
            raise UserError(f"{path}, line {number}: {feature!r} has no finite number as weight.")
        yield word, feature, weight


def write_oracle(path: Path, oracle: Oracle) -> None:
    write_text(path, format_oracle(oracle))


def format_oracle(oracle: Oracle) -> str:
    return "".join(
        f"{word}\t{json.dumps(weights, ensure_ascii=False, sort_keys=True)}\n"
        for word, weights in sorted(oracle.items())
    )


def shares(counts: Mapping[str, Mapping[str, float]]) -> Oracle:
    """Scale each word's counts to a sum of 1."""
    return {
        word: {feature: count / sum(row.values()) for feature, count in row.items()}
        for word, row in counts.items()
    }
