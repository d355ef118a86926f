"""A task that is built from a lexicon gives no verdict on a model that used that lexicon."""

import json
from dataclasses import asdict, replace
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import ordrum
from ordrum.evaluate.choice import Evaluation
from ordrum.evaluate.comparisons import compare_models
from ordrum.evaluate.result import CIRCULAR
from ordrum.evaluate.scores import Label, by_model
from ordrum.evaluate.summary import summarise
from ordrum.evaluate.task import Context
from ordrum.evaluate.tasks.qvec import Qvec
from ordrum.study.stored import store_vectors

WORDS = ["".join(letters) for letters in product("abcdef", repeat=3)]
LEXICONS = frozenset({"saol.forms", "wordnet.synonyms"})


def vectors(seed=0, skill=0, lexicons=frozenset()):
    matrix = np.random.default_rng(seed).normal(size=(len(WORDS), 6))
    matrix += skill * np.eye(6)[np.arange(len(WORDS)) // 36]
    return ordrum.Vectors(WORDS, matrix, lexicons=frozenset(lexicons))


@pytest.fixture(autouse=True)
def oracle(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("oracle.tsv").write_text("".join(f"{w}\t{json.dumps({w[0]: 1})}\n" for w in WORDS))


@pytest.mark.parametrize(
    ("test", "language", "shared"),
    [
        ("qvec", "en", ["wordnet.synonyms"]),
        ("qvec-saldo", "sv", ["saldo.descriptors", "saol.forms"]),
        ("annotated", "sv", ["saldo.descriptors"]),
        ("own", "en", []),
        ("supersim", "sv", []),
    ],
)
def test_what_each_test_set_is_built_from(test, language, shared):
    tests = {
        "annotated": {"language": "sv", "saldo": "oracle.tsv", "annotated": "oracle.tsv"},
        "own": {"language": "en", "oracle": "oracle.tsv"},
    }
    sets = Evaluation(evaluate=["supersim", "qvec", "qvec-saldo"], tests=tests).test_sets()
    [task] = (each for each in sets if (each.test, each.language) == (test, language))
    used = {*LEXICONS, "saol.parts", "saldo.descriptors", "saldo-2.forms"}
    assert task.shared_lexicons(vectors(lexicons=used)) == shared


@pytest.mark.parametrize("name", ["v.npz", "v.vec", "v.bin.gz"])
@pytest.mark.parametrize("edges", [[], [[0, 1]]])
def test_every_file_keeps_the_lexicons(name, edges):
    shaped = replace(vectors(lexicons=LEXICONS), edges=np.array(edges, int).reshape(-1, 2))
    shaped.save(name)
    store_vectors(Path(name), Path("v.store"), Path("v.json"))
    for loaded in (ordrum.load(name), ordrum.load(name, first=5), ordrum.load("v.store")):
        assert (loaded.lexicons, loaded.edges.tolist()) == (LEXICONS, edges)
    vectors().save(name)
    assert not ordrum.load(name).lexicons


def test_an_npz_that_names_no_lexicons_opens():
    about = {"format": 1, "words": ["a"], "policy": asdict(vectors().policy)}
    text = json.dumps(about | {"settings": None, "ngrams": None}).encode()
    np.savez("v.npz", word=[[1.0]], edges=np.empty((0, 2), int), about=np.frombuffer(text, "u1"))
    assert ordrum.load("v.npz").lexicons == frozenset()


def test_the_call_warns_and_gives_no_interval(monkeypatch, caplog):
    monkeypatch.setattr("ordrum.api.scoring.fetched_source", lambda name: Path("oracle.tsv"))
    free = ordrum.score(vectors(lexicons={"saol.forms"}), "qvec", "en").iloc[0]
    assert free.low < free.value < free.high and not caplog.text
    circular = ordrum.score(vectors(lexicons=LEXICONS), "qvec", "en").iloc[0]
    assert circular.value == free.value and np.isnan([circular.low, circular.high]).all()
    assert "gives no verdict (wordnet.synonyms)" in caplog.text


def test_no_comparison_is_made_with_a_circular_score():
    task, context = Qvec(test="qvec", language="en"), Context(prepared=Path("oracle.tsv"))
    kinds = {"base": (0, ()), "good": (3, ()), "told": (3, LEXICONS)}
    models = by_model(
        (Label("c", name, str(seed), "en"), task.result(vectors(seed, *kind), context))
        for name, kind in kinds.items()
        for seed in range(3)
    )
    good, told = compare_models(models, "base")
    assert good.is_different and good.p_holm == good.p
    assert (told.difference, told.p, told.note, told.is_different) == (None, None, CIRCULAR, False)
    for row in compare_models(models, "told"):
        assert row.p is None and "a lexicon that the baseline used" in row.note
    ends = {row.model: row.low for row in summarise(models) if row.metric == "cca"}
    assert ends["good"] > 0 and ends["told"] is None
