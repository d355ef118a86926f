"""A study with an encoder: one job encodes for all models, and the report names the model."""

import numpy as np
from encoder_cases import write_encoder
from workflow_cases import untracked_code

import ordrum

SMALL = {"dim": 8, "epochs": 1, "encoder": "model"}
STUDY = {
    "name": "s",
    "corpora": {"c": {"language": "sv", "files": ["få ord.txt"]}},
    "models": {"one": SMALL, "two": SMALL | {"encoder_weight": 2}},
    "vectors": {"own": {"language": "sv", "file": "own.vec"}},
    "evaluate": [],
    "report": {"words": [], "analogies": []},
}


def test_words_are_encoded_once_and_again_only_for_another_model(fresh):
    corpus = ordrum.Corpus.read(fresh.folder / "få ord.txt", "sv")
    rows = np.random.default_rng(0).normal(size=(len(corpus.words), 12))
    folder = write_encoder(fresh.folder / "model", dict(zip(corpus.words, rows, strict=True)))
    own = ordrum.train(corpus, preset="thesis", threads=1, **SMALL | {"encoder": folder})
    own.save(fresh.folder / "own.vec")
    fresh.write(STUDY)

    shown = fresh.run(TRACE="1")

    [encoding] = (job for job in fresh.ran if job.startswith("encode."))
    assert np.array_equal(ordrum.load(fresh.results / "vectors/c/one/seed1.npz").matrix, own.matrix)
    page = (fresh.results / "report.html").read_text("utf-8")
    assert f"revision {own.record['encoder']['revision']}" in page and "cc0-1.0" in page
    assert (
        "A pretrained encoder shaped one, two and own. Its training data can't be checked" in shown
    )
    assert not untracked_code(fresh.folder)

    fresh.write(STUDY | {"seeds": [1, 2]})
    assert {job for job in fresh.due() if "code" in job} == set()
    (folder / "README.md").write_text("Another model")
    assert encoding in fresh.due()


def test_an_encoder_that_cannot_be_fetched_stops_the_study_before_any_job(fresh):
    fresh.write(
        STUDY | {"vectors": {}, "models": {"plain": {}, "shaped": {"encoder": "nobody/nothing"}}}
    )
    shown = fresh.run(fails=True, HF_HUB_OFFLINE="1")
    assert "'nobody/nothing' is no folder" in shown and "Traceback" not in shown and not fresh.ran
