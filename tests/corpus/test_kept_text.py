import random
from collections import Counter

import numpy as np
import pytest
from gensim.test.utils import datapath

from ordrum import Corpus, UserError
from ordrum.corpus import store, texts
from ordrum.corpus.formats import text as plain_text
from ordrum.text.policy import TextPolicy

ALL = {"min_count": 1, "threads": 1}


def kept(corpus):
    return list(map(corpus.text, range(len(corpus.documents) - 1)))


def random_document(rng):
    """Some have no word, or none for several blocks, or only rare ones."""
    common = rng.choices(["Bil,", "på", "ön.", "sam-\nband", "12 000"], k=rng.choice([0, 1, 40]))
    rare = ["".join(rng.choices("abcdefgh", k=6))] * rng.randrange(2)
    chunks = ["–"] * rng.choice([1, 70]) + common + rare
    return "".join(chunk + rng.choice([" ", " ", "  ", "\n", " \n\t"]) for chunk in chunks) + "!"


@pytest.mark.parametrize("seed", range(12))
def test_documents_that_span_batches_stay_whole(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(plain_text, "BLOCK_CHARACTERS", 53)
    monkeypatch.setattr(texts, "BLOCK_DOCUMENTS", 3)
    rng = random.Random(seed)
    written = [random_document(rng) for _ in range(30)]
    for name, part in (("a.txt", written[:15]), ("b.txt", written[15:])):
        gaps = rng.choices(["\n\n", "\n \t\n", "\n\n\n"], k=14)
        (tmp_path / name).write_text("".join(map(str.__add__, ["", *gaps], part)))
    share, draws = rng.choice([1, 0.6]), np.random.default_rng(1)
    corpus = Corpus.read(tmp_path, "sv", min_count=2, sample=share, threads=1 + seed % 3)
    tokens = TextPolicy("sv", "words").tokens
    sampled = [text for text in written if tokens(text) and draws.random() < share]
    counts = Counter(tokens(" . ".join(sampled)))
    assert kept(corpus) == [t for t in sampled if any(counts[w] > 1 for w in tokens(t))]


def test_strings_keep_their_white_space_and_tokens_are_joined():
    written = ["\n En bil.\n\nEn ö.\n", "Två 🙂\r\n"]
    assert kept(Corpus.from_texts(written, **ALL)) == written
    assert kept(Corpus.from_texts([["New York", "!"], [], ["ö"]], **ALL)) == ["New York !", "ö"]


def test_where_and_max_tokens(tmp_path):
    (tmp_path / "a.csv").write_text("party,text\nS,En bil\nM,En ö\nS,Två små hus\nS,Sist\n")
    corpus = Corpus.read(tmp_path, where={"party": "S"}, max_tokens=3, **ALL)
    assert kept(corpus) == ["En bil", "Två"]


@pytest.mark.parametrize(
    ("text", "keys", "expected"),
    [
        ("En bil. En ö.", {"max_tokens": 2}, "En bil."),
        ("en,bil,en,ö", {"max_tokens": 3}, "en,bil,en,"),
        ("Om 10 000 år", {"max_tokens": 2}, "Om 10 000"),
        ("Ett sam-\nband till", {"max_tokens": 2}, "Ett sam-\nband"),
        ("Titel\nEn bil. En ö", {"max_tokens": 2, "recipe": "fasttext"}, "Titel\nEn bil"),
        (["New York", " ", "!", "ö"], {"max_tokens": 2}, "New York !"),
    ],
)
def test_max_tokens_cuts_the_text_after_its_last_token(text, keys, expected):
    assert kept(Corpus.from_texts([text], "sv", **keys, **ALL)) == [expected]


@pytest.mark.parametrize("block", [53, 1_000_000])
@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_no_text_past_max_tokens_is_saved(tmp_path, monkeypatch, name, block):
    monkeypatch.setattr(plain_text, "BLOCK_CHARACTERS", block)
    start = " ".join(["en bil"] * 500)
    header = "text\n" if name == "a.csv" else ""
    (tmp_path / name).write_text(header + start + " hemlig" * 5000 + "\n\nhemlig")
    Corpus.read(tmp_path / name, max_tokens=1000, **ALL).save(tmp_path / "saved")
    assert (tmp_path / "saved" / store.TEXT).read_text() == start


def test_articles_that_a_worker_reads():
    dump = datapath("enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2")
    corpus = Corpus.read(dump, "en", max_tokens=12_000, min_count=1, threads=2)
    first = [corpus.words[word] for word in corpus.ids[: corpus.documents[1]]]
    assert corpus.text(0).startswith("Anarchism is a political philosophy")
    assert corpus.policy.tokens(corpus.text(0)) == first


def test_it_is_saved_and_never_read_as_text(tmp_path):
    (tmp_path / "a.txt").write_text("En bil.\n\nEn ö.")
    Corpus.read(tmp_path, **ALL).save(tmp_path / "saved")
    Corpus.load(tmp_path / "saved").save(tmp_path / "saved")
    assert kept(Corpus.load(tmp_path / "saved")) == ["En bil.", "En ö."]
    for pattern in (tmp_path, tmp_path / "**/*"):
        assert kept(Corpus.read(pattern, **ALL)) == ["En bil.", "En ö."]
    Corpus.read(tmp_path, keep_text=False, **ALL).save(tmp_path / "saved")
    assert kept(Corpus.load(tmp_path / "saved")) == [None, None]
    assert not (tmp_path / "saved" / store.TEXT).exists()


def test_a_document_that_drops_out_is_not_saved(tmp_path, monkeypatch):
    monkeypatch.setattr(texts, "BLOCK_DOCUMENTS", 2)
    written = ["Åsa", "En bil.", "Ove", "Eva", "En bil!", "Per"]
    Corpus.from_texts(written, min_count=2, threads=1).save(tmp_path)
    assert kept(Corpus.load(tmp_path)) == ["En bil.", "En bil!"]
    assert (tmp_path / store.TEXT).read_bytes().replace(b"\0", b"") == b"En bil.En bil!"


def test_mistakes(tmp_path):
    corpus = Corpus.from_texts(["En bil."], **ALL)
    for document in (1, -2, "0"):
        with pytest.raises(UserError, match="document: give a number from 0 to 0"):
            corpus.text(document)
    with pytest.raises(UserError, match="keep_text: give True or False"):
        Corpus.from_texts(["En bil."], keep_text="no")
    corpus.save(tmp_path)
    (tmp_path / store.TEXT).write_text("En")
    with pytest.raises(UserError, match="not of one corpus"):
        Corpus.load(tmp_path)
