"""Properties of the reader, on tables that Hypothesis draws."""

import csv
import io
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ordrum.errors import UserError
from ordrum.evaluate.ner.readers import read_sentences
from ordrum.evaluate.oracles import read_oracle
from ordrum.evaluate.tasks.analogy import read_questions
from ordrum.io.tables.columns import TableFile, TableKeys
from ordrum.io.tables.pairs import read_pair_table

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)

WORDS = st.builds(
    "{}{}{}".format, *map(st.sampled_from, (["hu", "Å", "é"], ["", " ", '"', "-", "’"], "xyö"))
)
ROWS = st.lists(
    st.tuples(WORDS, WORDS, st.integers(-999, 999).map(lambda n: n / 100)), min_size=1, max_size=30
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("tables") / "table.csv"


@seeded
@given(rows=ROWS, data=st.data())
def test_what_a_csv_writer_saves_is_read_back(path, rows, data):
    def one_of(*choices):
        return data.draw(st.sampled_from(choices))

    order = data.draw(st.permutations(range(4)))
    separator, mark = one_of(*"\t;,"), one_of(*".,")
    note = one_of("", "note", "a, b; c", "two\nlines")
    names, keys = one_of(
        (["word1", "word2", "score", "note"], TableKeys()),
        (["p", "q", "r", "s"], TableKeys(("p", "q", "r"))),
        (["p", "q", "r", "s"], TableKeys(tuple(order.index(c) + 1 for c in range(3)), True)),
        (None, TableKeys(tuple(order.index(c) + 1 for c in range(3)), False)),
    )
    table = [[a, b, str(number).replace(".", mark), note] for a, b, number in rows]
    table.insert(data.draw(st.integers(0, len(rows))), [""] * 4)
    writer = csv.writer(
        stream := io.StringIO(),
        delimiter=separator,
        lineterminator=one_of("\n", "\r\n"),
        quoting=one_of(csv.QUOTE_MINIMAL, csv.QUOTE_ALL),
    )
    if names:
        writer.writerows([*one_of([], [["My list"], []]), [names[c] for c in order]])
    writer.writerows([row[c] for c in order] for row in table)
    path.write_bytes(stream.getvalue().encode(one_of("utf-8", "utf-8-sig", "utf-16", "cp1252")))
    assert [(r.a, r.b, r.number) for r in read_pair_table(TableFile(path, keys))] == rows


PIECES = [*'\t;, "#:{\n\n\n\r', "a", "b", "word", "tag", "label", "O", "B-PER", "1", "0,5", "å"]
PIECES += ["context", "a_vector", "score", "name=O", "a\tb\tc\td\n", "x\ty\n"]
SOUP = st.lists(st.sampled_from(PIECES), max_size=25).map(lambda pieces: "".join(pieces).encode())


@pytest.mark.parametrize(
    ("read", "count"),
    [
        (read_pair_table, 3),
        (read_oracle, 2),
        (read_sentences, 2),
        (lambda f: read_questions([f]), 4),
    ],
)
@seeded
@given(content=SOUP | st.binary(max_size=20), data=st.data())
def test_any_file_is_read_or_refused(path, read, count, content, data):
    columns = data.draw(st.sampled_from([None, (2, 1, 3, 4)[:count], tuple("abcd")[:count]]))
    keys = TableKeys(columns, data.draw(st.sampled_from([None, True, False])))
    path.write_bytes(content)
    with suppress(UserError):
        read(TableFile(path, keys))
