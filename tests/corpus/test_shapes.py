"""An iterable whose items are not texts is refused, with the remedy."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ordrum
from ordrum import Corpus, UserError

TEXTS = ["En hund skäller på 12 katter/ekorrar.", "En katt jamar åt en hund."] * 30
TEXT = "\n".join(TEXTS)
FRAME = pd.DataFrame({"id": list(map(str, range(60))), "text": TEXTS})
WORDS, UNSPLIT, FILES = r"not text\.split\(\)", "single brackets", "a list of Paths"
WRONG = {
    "words": (TEXT.split, WORDS),
    "words between spaces": (lambda: TEXT.split(" "), WORDS),
    "words from a generator": (lambda: iter(TEXT.split()), WORDS),
    "characters": (lambda: list(TEXT), WORDS),
    "a list for each word": (lambda: [[word] for word in TEXT.split()], UNSPLIT),
    "a list for each text": (lambda: [[text] for text in TEXTS], UNSPLIT),
    "a list for each short text": (lambda: [["en hund"]] * 60, UNSPLIT),
    "one list of all the texts": (lambda: [TEXTS], UNSPLIT),
    "one list of one text": (lambda: [[TEXT]], UNSPLIT),
    "a table of one column": (FRAME[["text"]].to_numpy, UNSPLIT),
    "a table with a gap": (lambda: FRAME[["text"]].shift().to_numpy(), UNSPLIT),
    "a table of two columns": (FRAME.to_numpy, UNSPLIT),
    "rows": (FRAME.itertuples, UNSPLIT),
    "lists of characters": (lambda: map(list, TEXTS), "characters of a text"),
    "names without a dot": (lambda: ["del ett", "del2"], FILES),
    "names in a column": (lambda: pd.Series(["del ett", "del2"]), FILES),
    "names from a list's lines": (lambda: ["del ett\n", "del2\n"], FILES),
    "names from another folder": (lambda: ["tal 1994.txt", "tal 1995.csv.gz"], FILES),
    "a folder": (lambda: ["texter"], FILES),
    "a pattern": (lambda: ["texter/*.txt"], FILES),
    "an array of Paths": (lambda: np.array([Path("del2")]), FILES),
    "lists of Paths": (lambda: [[Path("del2")]], FILES),
}


@pytest.fixture(autouse=True)
def among_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "texter").mkdir()
    for name in ("del ett", "del2"):
        (tmp_path / name).write_text(TEXT, "utf-8")


@pytest.mark.parametrize("call", [ordrum.train, Corpus.from_texts])
@pytest.mark.parametrize("shape", WRONG)
def test_the_wrong_shape_is_refused_with_the_remedy(shape, call):
    make, remedy = WRONG[shape]
    with pytest.raises(UserError, match=remedy):
        call(make(), "sv", threads=1)


def test_short_texts_in_double_brackets_are_refused_beside_metadata():
    frame = FRAME.assign(text="en hund")
    with pytest.raises(UserError, match=UNSPLIT):
        Corpus.from_texts(frame[["text"]].to_numpy(), metadata=frame, threads=1)


def test_training_refuses_single_words_from_any_source():
    Path("words.txt").write_text("\n\n".join(TEXT.split()), "utf-8")
    for text in ("words.txt", ["en", "hund", "och/eller", "katt"]):
        with pytest.raises(UserError, match=WORDS):
            ordrum.train(text, min_count=1, threads=1)


@pytest.mark.parametrize(
    "texts",
    [
        ["ja"] * 200 + TEXTS * 2,
        ["texter", "del2", *TEXTS],
        [["New York", "Los Angeles", "Rio de Janeiro"]] * 30,
        [list("我们是学生")] * 30,
        ["a,b,c"] * 30,
    ],
    ids=["short answers first", "a few names", "phrases", "unspaced script", "no spaces"],
)
def test_texts_that_only_look_so_are_read(texts):
    assert len(Corpus.from_texts(texts, min_count=1, threads=1).metadata) == len(texts)


def test_a_text_may_end_in_the_name_of_a_file():
    texts = ["Markets fall https://x.example/b.html", "Fix typo in index.html", "Add tests"]
    assert "typo" in ordrum.Corpus.from_texts(texts, min_count=1, threads=1).words
