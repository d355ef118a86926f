"""The text policy and the edges beside a .vec or .bin."""

import gzip
import os
import zipfile
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors
from typer.testing import CliRunner

import ordrum
from ordrum import UserError, Vectors
from ordrum.cli.main import app
from ordrum.study.plan.plan import Plan
from ordrum.study.schema.load import load_study
from ordrum.text.policy import TextPolicy

POLICY = TextPolicy("sv", "thesis", keep_case=True, phrases=True)
WORDS = ["New_York", "New", "York", "e", "post", "tre", "Tre"]
SHAPED = Vectors(WORDS, np.eye(7), POLICY, edges=np.array([[3, 4]]))
PLAIN = Vectors(["hund", "katt"], np.eye(2), TextPolicy("da", "words"))
UNKNOWN = TextPolicy("und", "words")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def content(vectors):
    return vectors.words, vectors.policy, vectors.edges.tolist()


def files():
    return sorted(path.name for path in Path().iterdir())


@pytest.mark.parametrize("name", ["v.vec", "v.bin", "v.txt.gz", "v" * 216 + ".vec"])
def test_a_text_has_the_same_row_after_loading(name):
    SHAPED.save(name)
    loaded, texts = ordrum.load(name), ["New York", "e-post", "3", "NEW"]
    assert content(loaded) == content(SHAPED)
    assert loaded.embed(texts).tolist() == SHAPED.embed(texts).tolist()
    assert ordrum.load(name, first=5).policy == POLICY


def test_the_commands_model_with_subwords_knows_its_policy():
    Path("text.txt").write_text("En hund och 3 katter\n" * 50, "utf-8")
    options = "--language sv --recipe thesis --dim 4 --buckets 99 --threads 1 -o v.bin"
    assert CliRunner().invoke(app, ["train", "text.txt", *options.split()]).exit_code == 0
    loaded = ordrum.load("v.bin")
    assert loaded.ngrams and loaded.policy == TextPolicy("sv", "thesis")


def test_a_given_key_wins():
    SHAPED.save("v.vec")
    assert ordrum.load("v.vec", "no", phrases=False).policy == TextPolicy("no", "thesis", True)


@pytest.mark.parametrize("name", ["v.vec", "v.npz", "v.zip"])
def test_a_study_reads_a_file_with_its_policy(name):
    SHAPED.save("v.vec")
    SHAPED.save("v.npz")
    with zipfile.ZipFile("v.zip", "w") as archive:
        for file in Path().glob("v.vec*"):
            archive.write(file)
    keys = {"language": "sv", "file": name}
    study = {"name": "s", "vectors": {"a": keys, "b": keys | {"keep_case": False}}}
    plan = Plan(load_study(study))
    assert plan.policy("external", "a") == ordrum.load(name).policy == POLICY
    assert plan.policy("external", "b") == replace(POLICY, keep_case=False)


def test_the_sidecars_of_a_file_that_another_tool_overwrote_are_left_out(caplog):
    SHAPED.save("v.vec")
    theirs = KeyedVectors(7)
    theirs.add_vectors(WORDS, -np.eye(7))
    theirs.save_word2vec_format("v.vec")
    assert content(ordrum.load("v.vec")) == (WORDS, UNKNOWN, [])
    assert "read without v.vec.policy.json and v.vec.edges.tsv" in caplog.text
    assert ordrum.load("v.vec", edges="v.vec.edges.tsv").edges.tolist() == [[3, 4]]


def test_a_file_from_before_there_was_a_policy_beside_it_has_its_edges(caplog):
    Path("v.vec").write_text("2 1\nhund 1\nkatt 2\n")
    Path("v.vec.edges.tsv").write_text("hund\tkatt\n")
    assert content(ordrum.load("v.vec")) == (["hund", "katt"], UNKNOWN, [[0, 1]])
    assert not caplog.records


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "is damaged"), ("[]", "is damaged"), ('{"format": 2}', "Upgrade ordrum")],
)
def test_a_policy_that_cannot_be_read_is_an_error(text, message):
    PLAIN.save("v.vec")
    Path("v.vec.policy.json").write_text(text)
    with pytest.raises(UserError, match=f"v.vec.policy.json: .*{message}"):
        ordrum.load("v.vec")


class Killed(BaseException):
    pass


@pytest.mark.parametrize(("old", "new"), [(SHAPED, PLAIN), (PLAIN, SHAPED)])
def test_a_save_that_stops_at_any_rename_leaves_the_old_or_the_new(monkeypatch, old, new):
    rename, found = os.replace, []
    for allowed in count():
        old.save("v.vec")
        left = iter(range(allowed))

        def stopping(*paths, left=left):
            if next(left, None) is None:
                raise Killed
            rename(*paths)

        with monkeypatch.context() as patch:
            patch.setattr(os, "replace", stopping)
            try:
                new.save("v.vec")
                break
            except Killed:
                pass
        found.append(content(ordrum.load("v.vec")))
    assert {*map(repr, found)} == {repr(content(old)), repr(content(new))}
    assert files() == ["v.vec", *["v.vec.edges.tsv"] * len(new.edges), "v.vec.policy.json"]


def test_the_policy_and_the_edges_are_found_after_gzip():
    SHAPED.save("v.vec")
    Path("v.vec.gz").write_bytes(gzip.compress(Path("v.vec").read_bytes()))
    Path("v.vec").unlink()
    loaded = ordrum.load("v.vec.gz")
    assert loaded.policy == POLICY and len(loaded.edges) == 1
