"""Input past a limit is refused before its end is read, and so is a file of another format."""

import gzip

import pytest

from ordrum.corpus.corpus import Corpus
from ordrum.errors import UserError
from ordrum.files import write_json
from ordrum.graphs.edge_list import EdgeList
from ordrum.study.schema.load import load_study
from ordrum.tables.pairs import read_pair_table
from ordrum.testsets.analogies import read_questions
from ordrum.testsets.oracles import read_oracle
from ordrum.vectors.read import read_vectors

DUMP = b'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/"><siteinfo/><page><text>'
LONG_LINE = "line 2: it is longer than the limit of 1,000,000 characters"


def read_corpus_file(path):
    return Corpus.read(path, threads=1)


ENDLESS = {
    "text.txt": (read_corpus_file, b"", "without white space"),
    "dump.xml": (read_corpus_file, DUMP, "16 MiB"),
    "pairs.tsv": (read_pair_table, b"hund\tkatt\n", LONG_LINE),
    "analogies.txt": (lambda path: read_questions([path]), b": section\n", LONG_LINE),
    "oracle.txt": (read_oracle, b'hund\t{"djur": 1}\n', LONG_LINE),
    "line.vec": (read_vectors, b"2 2\nhund 1 2\n", "line 3: .*4 MiB"),
    "wide.vec": (read_vectors, b"2 70000\nhund " + b"1 " * 70_000 + b"\n", "1 to 65,536"),
}


@pytest.mark.parametrize("name", ENDLESS)
def test_a_limit_stops_the_reading(tmp_path, name):
    """The archive is cut short, which a reader that reached its end would say instead."""
    read, start, cause = ENDLESS[name]
    path = tmp_path / f"{name}.gz"
    path.write_bytes(gzip.compress(start) + (gzip.compress(b"a" * (1 << 20)) * 40)[:-9])
    with pytest.raises(UserError, match=f"{name}.*{cause}"):
        read(path)


def test_names_that_would_make_too_long_a_file_name_are_refused():
    corpora = {"å" * 60: {"language": "sv", "wikipedia": "latest"}}
    assert load_study({"name": "s", "corpora": corpora, "models": {"m" * 80: {}}})
    with pytest.raises(UserError, match="201 bytes together, and the limit is 200"):
        load_study({"name": "s", "corpora": corpora, "models": {"m" * 81: {}}})


@pytest.mark.parametrize(
    ("record", "read"),
    [
        ("statistics.json", Corpus.load),
        ("own.json", lambda folder: EdgeList.load(folder / "own.tsv")),
    ],
)
def test_a_table_beside_a_record_of_another_format_is_refused(tmp_path, record, read):
    Corpus.from_texts(["hund"], min_count=1, threads=1).save(tmp_path)
    write_json(tmp_path / record, {}, version=99)
    with pytest.raises(UserError, match=f"{record}: it has format 99"):
        read(tmp_path)
