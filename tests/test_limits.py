"""Input past a limit is refused before its end is read, and so is a file of another format."""

import gzip
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from ordrum.corpus.corpus import Corpus
from ordrum.corpus.formats.format import LONGEST_RECORD
from ordrum.errors import UserError
from ordrum.evaluate.oracles import read_oracle
from ordrum.evaluate.tasks.analogy import read_questions
from ordrum.graphs.edge_list import EdgeList
from ordrum.io.files import write_json
from ordrum.io.tables.pairs import read_pair_table
from ordrum.study.schema.load import load_study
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
    # The archive is cut short, which a reader that reached its end would say instead.
    read, start, cause = ENDLESS[name]
    path = tmp_path / f"{name}.gz"
    path.write_bytes(gzip.compress(start) + (gzip.compress(b"a" * (1 << 20)) * 40)[:-9])
    with pytest.raises(UserError, match=f"{name}.*{cause}"):
        read(path)


UNDER_A_CAP = """
import resource, sys, ordrum, psutil, pyarrow.parquet
cap = psutil.Process().memory_info().data + (500 << 20)
resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
for file in sys.argv[1:]:
    try:
        ordrum.Corpus.read(file, threads=1)
    except ordrum.UserError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_what_is_past_a_limit_is_refused_under_a_memory_cap(tmp_path, monkeypatch):
    def endless(name, start, piece):
        block = gzip.compress(piece * ((1 << 22) // len(piece)))
        Path(name).write_bytes(gzip.compress(start) + block * 500)
        return name

    def zipped(name, member, content):
        with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(member, content)
        return name

    monkeypatch.chdir(tmp_path)
    header = tarfile.TarInfo("a.txt")
    header.size = 2 << 30
    pd.DataFrame({"text": ["a " * (LONGEST_RECORD // 2 + 1)]}).to_parquet("cell.parquet")
    files = {
        endless("a.tar.gz", header.tobuf(), b"a "): "unpacks to 2,147 MB",
        zipped("a.zip", "a.txt", b"a " * (33 << 20)): "200 times its own size",
        endless("cell.csv.gz", b'n,text\n1,"', b"a " * 500 + b"\n"): "line 2: the row is longer",
        endless("line.tsv.gz", b"n\ttext\n1\t", b"a "): "line 2: the row is longer",
        endless("a.jsonl.gz", b'{"text": "a"}\n{"text": "', b"a "): "line 2: the JSON record",
        endless("a.json.gz", b'[{"text": [', b'"abcdefgh", '): "line 1: the JSON record",
        endless("a.html.gz", b"<p>", b"a "): "the page is longer",
        endless("a.conllu.gz", b"1\t", b"a "): "the sentence is longer",
        endless("wiki.gz", b'<doc id="1" url="">\n', b"a "): "the article is longer",
        endless("a.xml.gz", b"<text><w>a</w><w>", b"a "): "the element is longer",
        "cell.parquet": "row 1: the text is longer",
        zipped("a.docx", "word/document.xml", b" " * (33 << 20)): "32 MiB of XML",
    }
    done = subprocess.run(
        [sys.executable, "-c", UNDER_A_CAP, *files], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    for (file, cause), line in zip(files.items(), done.stdout.splitlines(), strict=True):
        assert line.startswith(file) and cause in line and "limit" in line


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
