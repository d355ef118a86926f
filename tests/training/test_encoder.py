"""A pretrained encoder as side information: what it gets, what it adds, and its guards."""

import json
import logging
import shutil
from itertools import pairwise

import numpy as np
import pytest
from encoder_cases import write_encoder
from scipy.stats import ortho_group
from training_cases import ENDINGS, STEMS, stem_sentences
from typer.testing import CliRunner

import ordrum
from ordrum.cli.main import app
from ordrum.text.policy import TextPolicy
from ordrum.training import encoding
from ordrum.training.encoded import EncodedWords
from ordrum.training.encoder import SentenceEncoder
from ordrum.training.encoding import encoder_texts
from ordrum.vectors.matrix import unit_rows

KEYS = {"dim": 32, "threads": 1, "epochs": 2}
TWINS = list(zip(STEMS[::2], STEMS[1::2], strict=False))
"""Stems that share no sentence, and that only the encoder knows to mean the same."""


@pytest.fixture(scope="module")
def corpus():
    return ordrum.Corpus.from_texts(stem_sentences(), "sv")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    random = np.random.default_rng(0)
    meanings = {stem: row for twins in TWINS for row in [random.normal(size=24)] for stem in twins}
    planted = {
        stem + ending: row + random.normal(size=24) / 100
        for stem, row in meanings.items()
        for ending in ENDINGS
    }
    return write_encoder(tmp_path_factory.mktemp("models") / "tiny model", planted)


def test_a_word_gets_its_translations_and_a_name_or_an_unknown_rare_word_is_left_out(monkeypatch):
    monkeypatch.setattr(encoding, "FREQUENT_WORDS", 5)
    lexicon = (
        ordrum.Entry("Hund", translations=("dog", "hound")),
        ordrum.Entry("hund", translations=("dog", "cur", "tyke"), definitions=("ett djur",)),
        ordrum.Entry("Irak", "name", translations=("Iraq",)),
        ordrum.Entry("Sten", "name"),
        ordrum.Entry("sten", "noun"),
        ordrum.Entry("vessla", translations=("weasel",)),
    )
    words = ["och", "hund", "irak", "sten", "vita_huset", "grävling", "vessla"]
    assert encoder_texts(words, TextPolicy("sv", "words"), {"mine": lexicon}) == {
        0: "och",
        1: "hund dog hound cur",
        3: "sten",
        4: "vita huset",
        6: "vessla weasel",
    }


def test_two_noisy_views_beat_either_and_the_text_decides_where_they_conflict():
    random = np.random.default_rng(1)
    truth = random.normal(size=(2000, 20))
    text, other = (unit_rows(truth + random.normal(size=truth.shape) * 0.7) for _ in range(2))
    other[0] = -text[0]
    turned = np.float16(other @ ortho_group.rvs(30, random_state=1)[:20])

    result = EncodedWords(np.arange(1900), turned[:1900], {}).added_to(text, 0.8, None)

    before, after = ((unit_rows(truth) * rows)[:1900].sum(axis=1).mean() for rows in (text, result))
    # Two views halve the noise's variance, which takes the cosine from .82 to .90.
    assert before == pytest.approx(0.82, abs=0.02) and after == pytest.approx(0.9, abs=0.02)
    untouched = [0, *range(1900, 2000)]
    assert result[untouched] == pytest.approx(text[untouched], abs=1e-6)


@pytest.mark.parametrize("preset", ["thesis", "fast", "general"])
def test_every_preset_learns_what_only_the_encoder_knows(corpus, folder, preset):
    keys = KEYS | {"preset": preset, "subsample": 0}
    plain, shaped = (ordrum.train(corpus, encoder=e, **keys) for e in (False, folder))
    others = [(a, b) for (a, _), (b, _) in pairwise(TWINS)]
    twins, control = (
        np.mean([shaped.similarity(*pair) - plain.similarity(*pair) for pair in pairs])
        for pairs in (TWINS, others)
    )
    assert twins > control + 0.1 and shaped.matrix.shape == plain.matrix.shape
    assert shaped.record["encoder"]["licence"] == "cc0-1.0" and not plain.encoders
    assert str(folder.parent) not in json.dumps(shaped.record)


def test_other_seeds_and_the_command_reuse_the_encoded_words(corpus, folder, tmp_path, monkeypatch):
    first = ordrum.train(corpus, encoder=folder, **KEYS)
    monkeypatch.delattr(SentenceEncoder, "encode")
    assert ordrum.train(corpus, encoder=folder, seed=2, preset="fast", **KEYS).encoders
    corpus.save(tmp_path / "corpus")
    options = [f"--{key}={value}" for key, value in KEYS.items()]
    output = tmp_path / "v.npz"
    arguments = ["train", tmp_path / "corpus", "--encoder", folder, "-o", output, *options]
    assert CliRunner().invoke(app, list(map(str, arguments))).exit_code == 0
    assert np.array_equal(ordrum.load(output).matrix, first.matrix)

    edited = shutil.copytree(folder, tmp_path / "edited")
    (edited / "README.md").write_text("Another model")
    with pytest.raises(AttributeError, match="encode"):
        ordrum.train(corpus, encoder=edited, **KEYS)


@pytest.mark.parametrize("name", ["v.npz", "v.vec"])
def test_saved_vectors_remember_the_encoder_and_no_contrast_takes_them(
    corpus, folder, tmp_path, name, caplog
):
    ordrum.train(corpus, encoder=folder, **KEYS).save(tmp_path / name)
    loaded = ordrum.load(tmp_path / name)
    assert loaded.encoders == ordrum.train(corpus, start=loaded).encoders == ["tiny model"]

    rows = (f"{a} {b} {n}\n" for n, (a, b) in enumerate(TWINS))
    (tmp_path / "rated.txt").write_text("".join(rows), "utf-8")
    with caplog.at_level(logging.WARNING):
        ordrum.score(loaded, tests={"own": {"pairs": tmp_path / "rated.txt"}})
    assert "can't be checked for test pairs" in caplog.text
    dated = ordrum.Corpus.from_texts(stem_sentences(100), metadata={"year": [1, 2] * 50})
    with pytest.raises(ordrum.UserError, match="the encoder tiny model shaped them"):
        ordrum.contrast(dated, by="year", vectors=loaded)


def test_a_model_that_cannot_be_used_is_refused_before_the_text_is_read(
    folder, tmp_path, monkeypatch
):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    foreign = shutil.copytree(folder, tmp_path / "foreign")
    (foreign / "modules.json").write_text('[{"type": "custom.Module", "path": ""}]')
    cut = shutil.copytree(folder, tmp_path / "cut")
    (cut / "modules.json").write_text("")
    for encoder, cause in [
        (cut, "a file may be missing or damaged"),
        ("nobody/nothing", "'nobody/nothing' is no folder, and can't be fetched"),
        (tmp_path / "missing", "is no folder"),
        (tmp_path, "has no modules.json"),
        (foreign, "needs its own code"),
    ]:
        with pytest.raises(ordrum.UserError, match=cause):
            ordrum.train("no such text", encoder=encoder)
    with pytest.raises(ordrum.UserError, match="`encoder_weight` is for an encoder"):
        ordrum.train("no such text", encoder_weight=2)
    monkeypatch.setattr("ordrum.system.missing", lambda names: [names[-1]])
    with pytest.raises(ordrum.UserError, match=r"pip install.*sentence-transformers"):
        ordrum.train("no such text", encoder=True)


def test_weights_that_git_did_not_fetch_get_a_clear_error(corpus, folder, tmp_path):
    clone = shutil.copytree(folder, tmp_path / "clone")
    next(clone.rglob("*.safetensors")).write_text("version of a pointer file")
    (clone / "README.md").write_text("---\nlicense: a: b: [\n---\n")
    with pytest.raises(ordrum.UserError, match=r"clone can't be loaded.*Git LFS"):
        ordrum.train(corpus, encoder=clone)


def test_the_real_model_lifts_a_small_swedish_text(data, mirrored):
    text = data / "corpus/sv/svwiki_2011.txt.gz"
    small = ordrum.Corpus.read(text, "sv", max_tokens=300_000, max_words=3000)
    plain, shaped = (ordrum.train(small, preset="fast", threads=1, encoder=e) for e in (None, True))
    before, after = (
        ordrum.score(each, "supersim").query("split == 'all'").value.iloc[0]
        for each in (plain, shaped)
    )
    assert after > before + 0.1
    assert shaped.record["encoder"]["licence"] == "apache-2.0"
