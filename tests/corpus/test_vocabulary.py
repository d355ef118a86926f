"""The keys that shape a vocabulary: `max_words`, `stop_words` and `keep_digits`."""

import json
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

import ordrum
from ordrum import Corpus, UserError
from ordrum.cli.main import app
from ordrum.text.policy import TextPolicy

TEXTS = ["Och en hund och en katt på ön.", "Att se en hund på 2 ben", "och att", "En älg"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(texts=TEXTS, **keys):
    return Corpus.from_texts(texts, "sv", min_count=1, **keys)


def tokens(corpus):
    return [corpus.words[row] for row in corpus.ids]


def test_max_words_keeps_the_most_frequent_after_the_stop_words(caplog):
    whole, cut = read(), read(max_words=3, stop_words={"OCH", "att"})
    kept = [word for word in tokens(whole) if word in ("en", "hund", "på")]
    assert tokens(cut) == kept and cut.vocabulary == Counter(kept)
    facts = cut.statistics
    assert (facts["words"], facts["tokens_in_vocabulary"], facts["tokens"]) == (3, 8, 19)
    assert "1 with no word of the vocabulary" in caplog.text
    assert cut.metadata.index.tolist() == [0, 1, 3]
    assert read(max_words=10**9).words == whole.words


def test_stop_words_match_in_any_case_and_spelling_and_leave_phrases_whole():
    assert {"Och", "och", "två"}.isdisjoint(read(keep_case=True, stop_words=["och", "2"]).words)
    assert read([["Och", "!", "hund"]], stop_words=["och", "!"]).words == ["hund"]
    joined = read(stop_words=["och", "en"], phrases=["hund och en katt"])
    assert "hund_och_en_katt" in joined.words and "en" not in joined.words


@pytest.mark.parametrize(
    "content",
    [
        "och\npå\n".encode("utf-8-sig"),
        "Och\r\n\r\nPÅ\r\n".encode("utf-16"),
        "och, på".encode("cp1252"),
        '# Små ord\nword\n"och";;\n;;\npå\n'.encode(),
        " | A list\noch    | and\npå\t| on, at\n".encode(),
        "och    |\npå |\n".encode(),
    ],
)
def test_a_file_of_stop_words_as_people_save_it(content):
    Path("stop.txt").write_bytes(content)
    assert read(stop_words="stop.txt").policy.stop_words == ("och", "på")


def test_a_spreadsheet_of_stop_words():
    pd.DataFrame({"Stop words": ["och", "på"]}).to_excel("stop.xlsx", index=False)
    assert read(stop_words=Path("stop.xlsx")).policy.stop_words == ("och", "på")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("och,and\npå,on\n", "stop.txt, line 1: it has 2 cells"),
        ("och att på\n", "stop.txt: there is no single word"),
        ("", "stop.txt: there is no single word"),
        (None, "stop.txt. Ordrum has no built-in lists"),
    ],
)
def test_a_doubtful_file_names_its_cause(content, cause):
    if content is not None:
        Path("stop.txt").write_text(content, "utf-8")
    with pytest.raises(UserError, match=cause):
        read(stop_words="stop.txt")


def test_an_entry_of_several_tokens_drops_none_of_them(caplog):
    assert "ön" in read(stop_words=["på ön", "och"]).words
    assert "several tokens of 'på ön'" in caplog.text
    with pytest.raises(UserError, match="only stop words"):
        read(["och"], stop_words=["och"])


@pytest.mark.parametrize(
    ("recipe", "expected"),
    [
        ("words", "år 1984 kom 3,5 mp3"),
        ("thesis", "år 1984 kom 3 5 mp 3"),
        ("fasttext", "år 1984 kom 3,5 mp3 ."),
    ],
)
def test_keep_digits(recipe, expected):
    corpus = read([text := "År 1984 kom 3,5 mp3."], recipe=recipe, keep_digits=True)
    assert tokens(corpus) == corpus.policy.tokens(text) == expected.split()
    assert "1984" not in read([text], recipe=recipe).words


def test_the_keys_travel_from_the_command_to_the_files_and_further_training():
    Path("a.txt").write_text("\n\n".join(TEXTS * 20), "utf-8")
    Path("stop.txt").write_text("och\natt\n")
    options = "--language sv --stop-words stop.txt --keep-digits --max-words 6 --dim 4 --threads 1"
    done = CliRunner().invoke(app, ["train", *options.split(), "a.txt", "-o", "v.vec"])
    assert done.exit_code == 0, done.output
    ordrum.load("v.vec").save("v.npz")
    vectors = ordrum.load("v.npz")
    assert vectors.policy == TextPolicy("sv", "words", keep_digits=True, stop_words=("att", "och"))
    assert len(vectors) == 6 and "2" in vectors.words
    with pytest.raises(UserError, match="'Och' was left out as a stop word"):
        vectors["Och"]
    more = ordrum.train(["en hund och 7 får"] * 20, start=vectors, threads=1)
    assert more.words[6:] == ["7", "får"]


def test_a_policy_without_the_keys_is_saved_as_release_0_2_0_reads_it():
    ordrum.Vectors(["a"], [[1]]).save("v.vec")
    saved = json.loads(Path("v.vec.policy.json").read_text())["policy"]
    assert list(saved) == ["language", "recipe", "keep_case", "phrases"]


def test_a_contrasts_evidence_has_stop_words_only_in_its_sentences():
    uses = {1960: "the grey mouse ate cheese", 2020: "a usb mouse left clicks"}
    years = [1960, 2020] * 30
    texts = [f"{uses[year]} on day{n}" for n, year in enumerate(years)]

    def evidence(**keys):
        corpus = Corpus.from_texts(texts, metadata={"year": years}, min_count=1, **keys)
        result = ordrum.contrast(corpus, by="year", words=["mouse", "the"], threads=1)
        slices = result.evidence("mouse").slices
        shown = {w for each in slices for w in [*each.neighbours, *dict(each.contexts)]}
        return shown, slices[0].sentences[0].text, result.table.set_index("word").reason["the"]

    assert {"the", "a"} & evidence()[0]
    shown, sentence, reason = evidence(stop_words=["the", "a"])
    assert "cheese" in shown and not {"the", "a"} & shown
    assert sentence.startswith("the grey mouse") and reason == "a stop word"
