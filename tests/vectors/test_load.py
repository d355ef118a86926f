import gzip
import hashlib
import zipfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from gensim.test.utils import datapath
from loopback import Loopback
from typer.testing import CliRunner

import ordrum
from ordrum import UserError, Vectors
from ordrum.cli.main import app
from ordrum.text.policy import TextPolicy
from ordrum.vectors import matrix
from ordrum.vectors.npz import write_store

TEXT = "3 2\nRom 1 0\nbåt 0 1\nhund 1 1\n".encode()
WORDS = ["Rom", "båt", "hund"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("v.vec").write_bytes(TEXT)
    with zipfile.ZipFile("two.zip", "w") as archive:
        archive.writestr("v.vec", TEXT)
        archive.writestr("README", "")


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv("ORDRUM_MIRROR")
    monkeypatch.setenv("no_proxy", "*")
    with Loopback() as server:
        yield server


@pytest.mark.parametrize("name", ["w.vec", "w.txt.gz", "w.bin", "w.npz"])
def test_first_keeps_the_most_frequent_words_of_any_format(name):
    ordrum.load("v.vec").save(name)
    some = ordrum.load(Path(name), first=np.int64(2))
    assert (some.words, some.matrix.tolist()) == (WORDS[:2], [[1, 0], [0, 1]])
    assert ordrum.load(name, first=99).words == WORDS


def test_first_keeps_the_ngrams_and_the_edges_that_remain():
    whole, some = (ordrum.load(datapath("lee_fasttext_new.bin"), first=n) for n in (None, 5))
    assert some.words == whole.words[:5]
    np.testing.assert_array_equal(some["öar"], whole["öar"])
    Vectors(WORDS, np.eye(3), edges=np.array([[0, 1], [1, 2]])).save("v.npz")
    assert ordrum.load("v.npz", first=2).edges.tolist() == [[0, 1]]


def test_an_address_is_fetched_once(server):
    url = server.serve("/v.vec.gz", gzip.compress(TEXT))
    assert ordrum.load(url).words == WORDS
    asked = len(server.requests)
    assert CliRunner().invoke(app, ["similarity", url, "rom", "hund"]).stdout == "0.707\n"
    assert len(server.requests) == asked


def test_a_download_that_is_missing_or_another_file_is_an_error(server):
    with pytest.raises(UserError, match="404"):
        ordrum.load(f"{server.url}/absent.vec")
    with pytest.raises(UserError, match="checksum"):
        ordrum.load(server.serve("/v.vec", TEXT), checksum="0" * 32)


def test_the_keys_of_a_studys_vectors():
    digest = hashlib.md5(Path("two.zip").read_bytes()).hexdigest()
    assert ordrum.load("two.zip", member="v.vec", checksum=digest).words == WORDS
    assert ordrum.load("two.zip/v.vec", checksum=digest).words == WORDS
    assert "rom" in ordrum.load("v.vec")
    assert "rom" not in ordrum.load("v.vec", keep_case=True)
    assert "rom" not in ordrum.load("v.vec", recipe="tokenised")
    Path("cut.vec").write_bytes(b"b\xc3 1 2\nhund 3 4\n")
    assert ordrum.load("cut.vec", skip_undecodable=True).words == ["hund"]
    with pytest.raises(UserError, match="not among the words"):
        ordrum.load(datapath("lee_fasttext_new.bin"), subwords=False)["öar"]


def test_an_npz_keeps_its_policy_but_for_the_keys_that_are_given():
    Vectors(WORDS, np.eye(3), TextPolicy("sv", "thesis", True)).save("v.npz")
    assert ordrum.load("v.npz").policy == TextPolicy("sv", "thesis", True)
    assert ordrum.load("v.npz", "da", keep_case=False).policy == TextPolicy("da", "thesis", False)


@pytest.mark.parametrize(
    ("file", "keys", "message"),
    [
        ("v.vex", {}, "no such file. Did you mean 'v.vec'"),
        (".", {}, "this is a folder"),
        (np.eye(2), {}, "not a ndarray"),
        ("s3://a/v.vec", {}, "not s3://"),
        ("two.zip", {}, "choose one of its files: v.vec, README. Set `member`"),
        ("arrays.npz", {}, "this .npz has no words"),
        ("cut.npz", {}, "the file is damaged"),
        ("v.vec", {"first": 0}, "`first` is a number of words"),
        ("v.vec", {"language": "svenska språket"}, "no language code"),
        ("v.vec", {"keepcase": True}, "Did you mean 'keep_case'"),
        ("v.vec", {"checksum": "0" * 32}, "wrong checksum"),
    ],
)
def test_a_mistake_names_its_cause(file, keys, message):
    np.savez("arrays.npz", word=np.eye(2))
    Path("cut.npz").write_bytes(Path("arrays.npz").read_bytes()[:-20])
    with pytest.raises(UserError, match=message):
        ordrum.load(file, **keys)


@pytest.mark.parametrize("member", [None, "v/v.vec"])
def test_a_zip_archive_brings_the_edges_beside_its_member(tmp_path, member):
    with zipfile.ZipFile(tmp_path / "v.zip", "w") as archive:
        archive.writestr("v/v.vec", TEXT)
        archive.writestr("v/v.vec.edges.tsv", "# lexicon saol.forms\nbåt\thund\n")
    vectors = ordrum.load(tmp_path / "v.zip", member=member)
    assert (vectors.edges.tolist(), vectors.lexicons) == ([[1, 2]], {"saol.forms"})


def test_edges_can_be_named(tmp_path, caplog):
    file, edges = tmp_path / "v.vec", tmp_path / "other.tsv"
    file.write_bytes(TEXT)
    edges.write_bytes("\ufeffbåt\thund \r\n\r\nbåt\tbil\nbuss\tbil".encode())
    assert ordrum.load(file, edges=edges).edges.tolist() == [[1, 2]]
    assert "1 edges have no word that was read" in caplog.text
    with pytest.raises(UserError, match="absent: No such file"):
        ordrum.load(file, edges=tmp_path / "absent")
    with pytest.raises(UserError, match="has its edges inside"):
        ordrum.load(tmp_path / "v.npz", edges=edges)
    edges.write_bytes(b"Rom,hund\n")
    with pytest.raises(UserError, match="line 1: it is not two words"):
        ordrum.load(file, edges=edges)


@pytest.mark.parametrize("name", ["a.bin", "a.store"])
def test_on_windows_loaded_vectors_keep_no_hold_on_their_file(monkeypatch, name):
    model = ordrum.load(datapath("lee_fasttext_new.bin"))
    model.save("a.bin")
    write_store(Path("a.store"), [(model.words, model.matrix)], model.ngrams)
    monkeypatch.setattr(matrix, "sys", SimpleNamespace(platform="win32"))
    vectors = ordrum.load(name)
    # Elsewhere too, a mapped file would show these zeros.
    Path(name).write_bytes(bytes(Path(name).stat().st_size))
    vectors.save("a.bin")
    for each in (vectors, ordrum.load("a.bin")):
        np.testing.assert_allclose(each.matrix, model.matrix, atol=1e-5)
        np.testing.assert_array_equal(each["governmentish"], model["governmentish"])


def test_a_refused_file_is_closed_while_its_error_is_kept(monkeypatch):
    Path("v.vec").write_bytes(b"a 1 nan\n" * 5000)
    opened, real = [], Path.open

    def recording(*arguments, **keys):
        opened.append(real(*arguments, **keys))
        return opened[-1]

    monkeypatch.setattr(Path, "open", recording)
    with pytest.raises(UserError, match="not finite") as kept:
        ordrum.load("v.vec")
    assert opened and all(file.closed for file in opened), kept
