import gzip
import multiprocessing
import random
import subprocess
import sys
import tracemalloc
from collections import Counter
from itertools import pairwise

import numpy as np
import pandas as pd
import psutil
import pytest

import ordrum
from ordrum import Corpus, UserError
from ordrum.corpus import build, encoder, store
from ordrum.corpus.formats import format as batching
from ordrum.io.downloads.locations import user_downloads

ALL = {"min_count": 1, "threads": 1}


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(batching, "BLOCK_CHARACTERS", 150)
    monkeypatch.setattr(build, "BLOCK_BYTES", 4 * 5)
    monkeypatch.setattr(encoder, "CACHE_BYTES", 10_000)


def documents(corpus):
    words = [corpus.words[index] for index in corpus.ids]
    return [words[start:end] for start, end in pairwise(corpus.documents)]


def saved_bytes(corpus, folder):
    corpus.save(folder)
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def random_documents(rng):
    words = ["a", "b", "c", *(a + b for a in "defghijk" for b in "lmnopqrs")]
    weights = [20] * 3 + [1] * 64
    return [rng.choices(words, weights, k=rng.choice([0, 0, 1, 1, 2, 9])) for _ in range(80)]


def test_files_folders_and_patterns(tmp_path, monkeypatch):
    write(tmp_path, {"t[1]/b.txt": "Bil", "t[1]/a.txt": "E-post", "t[1]/sub/c.md": "Ö"})
    monkeypatch.setenv("HOME", str(tmp_path))
    everything = [["e-post"], ["bil"], ["ö"]]
    for files, expected in [
        ("t[1]/a.txt", everything[:1]),
        (tmp_path / "t[1]", everything),
        ("~/t[1]", everything),
        ("**/*.txt", everything[:2]),
        (["t[1]/b.txt", "*/*.txt"], [["bil"], ["e-post"]]),
        (tmp_path.glob("**/*.md"), [["ö"]]),
    ]:
        assert documents(Corpus.read(files, **ALL)) == expected, files


def test_a_pattern_takes_in_neither_downloads_nor_copies(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(
        "ordrum.io.downloads.locations.user_cache_path", lambda _: tmp_path / "cache"
    )
    write(tmp_path, {"a.txt": "bil", "a.txt~": "bli"})
    write(user_downloads(), {"questions-words.txt": "athens greece"})
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(b"bil"))
    assert Corpus.read(".", **ALL).vocabulary == {"bil": 1}
    assert "a.txt.gz (of a.txt)" in caplog.text
    with pytest.raises(UserError, match="No file matches"):
        Corpus.read("**/questions*")
    assert Corpus.read(user_downloads(), **ALL).words == ["athens", "greece"]


def test_format_beats_the_name(tmp_path):
    write(tmp_path, dict.fromkeys(["a.csv", "a.txt"], "id,text\nx,bil\n"))
    for name in ("a.csv", "a.txt"):
        assert documents(Corpus.read(name, format="csv", **ALL)) == [["bil"]]
        assert documents(Corpus.read(name, format="text", **ALL)) == [["id", "text", "x", "bil"]]


def test_each_string_is_one_document_under_the_recipe():
    corpus = Corpus.from_texts(["2 E-post.\n\nEU:s", "", "Ö"], "Swedish", **ALL)
    assert documents(corpus) == [["två", "e-post", "eu:s"], ["ö"]]
    assert (corpus.policy.language, corpus.policy.recipe) == ("sv", "words")


def test_token_lists_are_kept_as_they_are(tmp_path):
    lists = [["New York", "!", "10", "a\tb", "a\rb", "e\u0301", "x\u2028y"], ("!", "Ö")]
    corpus = Corpus.from_texts([*lists, np.array(["ö"]), [" ", ""]], "sv", **ALL)
    corpus.save(tmp_path)
    assert documents(Corpus.load(tmp_path)) == [*map(list, lists), ["ö"]]
    assert corpus.policy.recipe == "tokenised"


def test_a_generator_is_read_once_and_may_use_its_list_again():
    def sentences():
        tokens = []
        for word in "abc":
            tokens[:] = [word, word]
            yield tokens

    once = sentences()
    assert documents(Corpus.from_texts(once, **ALL)) == [["a", "a"], ["b", "b"], ["c", "c"]]
    with pytest.raises(UserError, match="generator is empty once it has been read"):
        Corpus.from_texts(once)


def test_a_generator_takes_no_more_memory_for_more_tokens(monkeypatch):
    monkeypatch.setattr(batching, "BLOCK_CHARACTERS", 50_000)
    monkeypatch.setattr(build, "BLOCK_BYTES", 10_000)

    def peak(sentences):
        tracemalloc.start()
        Corpus.from_texts((["a", "b"] * 25 for _ in range(sentences)), **ALL)
        found = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return found

    peak(500)
    # The ids alone of the larger take 2 MB.
    assert peak(10_000) < peak(500) + 200_000


@pytest.mark.parametrize("dtype", [object, "str", "string", "category"])
def test_a_column_with_missing_values(dtype, caplog):
    frame = pd.DataFrame(
        {
            "text": pd.array([None, "en bil", None, "en ö"], dtype),
            "year": pd.array([1, 2, 3, None], "Int64"),
            "day": pd.to_datetime(["2020-01-01", None, "2020-01-03", "2020-01-04"]),
        },
        index=[7, 5, 5, 0],
    )
    corpus = Corpus.from_texts(frame["text"], metadata=frame[["year", "day"]], **ALL)
    assert documents(corpus) == [["en", "bil"], ["en", "ö"]]
    assert corpus.metadata.isna().to_numpy().tolist() == [[False, True], [True, False]]
    assert corpus.metadata.year[5] == 2
    assert pd.Timestamp(corpus.metadata.day[0]) == frame.day[0]
    assert "left out 2 of 4 rows: 2 without a word" in caplog.text


@pytest.mark.parametrize("join", [" ".join, list], ids=["strings", "tokens"])
def test_workers_and_batches_change_no_byte(tmp_path, request, join):
    texts = list(map(join, random_documents(random.Random(0))))
    keys = {"metadata": {"n": range(len(texts))}, "min_count": 2, "sample": 0.8, "max_tokens": 90}
    whole = saved_bytes(Corpus.from_texts(texts, threads=1, **keys), tmp_path)
    request.getfixturevalue("small_batches")
    for threads in (1, 2, 3):
        corpus = Corpus.from_texts(iter(texts), threads=threads, **keys)
        assert saved_bytes(corpus, tmp_path) == whole


def words_of(text):
    return Corpus.from_texts([text], min_count=1, threads=2).words


def test_a_worker_of_the_callers_own_pool_can_read(monkeypatch):
    monkeypatch.setattr(encoder, "SMALL_TEXT_SECONDS", 0)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(words_of, ["en bil"]) == ["bil", "en"]


def kept_plainly(lists, min_count, sample, sample_seed, max_tokens):
    """Each document that remains, by its number: without its rare words, and with them."""
    draws, kept, room = np.random.default_rng(sample_seed), {}, max_tokens or 10**9
    for number, tokens in enumerate(lists):
        if tokens and draws.random() < sample:
            kept[number] = tokens[:room]
            room -= len(kept[number])
    counts = Counter(token for tokens in kept.values() for token in tokens)
    common = {n: [t for t in tokens if counts[t] >= min_count] for n, tokens in kept.items()}
    return {number: tokens for number, tokens in common.items() if tokens}, kept


@pytest.mark.parametrize("source", ["strings", "tokens", "files"])
@pytest.mark.parametrize("seed", range(25))
def test_metadata_stays_with_its_document(tmp_path, small_batches, seed, source):
    rng = random.Random(seed)
    lists = random_documents(rng)
    keys = {
        "min_count": rng.choice([1, 2, 4]),
        "sample": rng.choice([1, 0.6]),
        "sample_seed": seed,
        "max_tokens": rng.choice([None, rng.randrange(40, 120)]),
    }
    expected, read = kept_plainly(lists, **keys)
    numbers = list(map(str, range(len(lists))))
    if source == "files":
        # Running text, which has no metadata, lies before, between and after the tables.
        for part in range(5):
            span = slice(16 * part, 16 * part + 16)
            texts = list(map(" ".join, lists[span]))
            if part % 2:
                rows = pd.DataFrame({"n": numbers[span], "text": texts})
                rows.to_csv(tmp_path / f"{part}.csv", index=False)
            else:
                write(tmp_path, {f"{part}.txt": "\n\n".join(texts)})
                numbers[span] = [""] * 16
        corpus = Corpus.read(tmp_path, threads=1, **keys)
    else:
        texts = lists if source == "tokens" else map(" ".join, lists)
        corpus = Corpus.from_texts(texts, metadata={"n": numbers}, threads=1, **keys)
    assert documents(corpus) == list(expected.values())
    found = corpus.metadata.reindex(columns=["n"]).astype(object).fillna("")
    assert found.n.tolist() == [numbers[number] for number in expected]
    assert list(map(corpus.text, range(len(expected)))) == [" ".join(read[n]) for n in expected]
    if source != "files":
        assert corpus.metadata.index.tolist() == list(expected)


def test_a_saved_corpus_loads_as_itself_and_replaces_the_last(tmp_path):
    first = Corpus.from_texts(
        ["En bil", "En ö"], "sv", metadata={"år": [1, 2]}, keep_case=True, **ALL
    )
    first.save("a/b")
    Corpus.load("a/b").save("a/b")
    loaded = Corpus.load("a/b")
    assert documents(loaded) == [["En", "bil"], ["En", "ö"]]
    assert (loaded.policy, loaded.vocabulary) == (first.policy, {"En": 2, "bil": 1, "ö": 1})
    assert loaded.metadata.to_dict("list") == {"år": [1, 2]}
    Corpus.from_texts(["annan"], **ALL).save("a/b")
    assert Corpus.load("a/b").metadata.shape == (1, 0)
    assert documents(loaded) == documents(first)


def test_changed_columns_are_saved_and_moved_rows_are_refused(tmp_path):
    corpus = Corpus.from_texts(["En bil", "En ö"], metadata={"år": [2, 1], "x": [1, 1]}, **ALL)
    corpus.metadata["sen"] = corpus.metadata["år"].gt(1).map({True: "ja"})
    del corpus.metadata["x"]
    corpus.save(tmp_path)
    expected = '{"år": 2, "sen": "ja"}\n{"år": 1, "sen": null}\n'
    assert (tmp_path / "metadata.jsonl").read_text("utf-8") == expected

    corpus.metadata.index = [1, 0]  # As after sorting in place.
    for use in (lambda: corpus.save(tmp_path), lambda: ordrum.contrast(corpus, by="år")):
        with pytest.raises(UserError, match="`metadata` were sorted"):
            use()
    assert Corpus.load(tmp_path).metadata["år"].tolist() == [2, 1]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("ids.npy", "", "damaged"),
        ("documents.npy", "text", "damaged"),
        ("vocabulary.tsv", "bil\n", "damaged"),
        ("vocabulary.tsv", "bil\t1\n", "not of one corpus"),
        ("statistics.json", "{", "damaged"),
    ],
)
def test_a_damaged_folder_is_refused(tmp_path, name, content, cause):
    Corpus.from_texts(["en bil"], **ALL).save(tmp_path)
    write(tmp_path, {name: content})
    with pytest.raises(UserError, match=cause):
        Corpus.load(tmp_path)


MISTAKES = {
    "Did you mean 'a.txt'": lambda: Corpus.read("a.text"),
    "No file matches '\\*.md'": lambda: Corpus.read(["a.txt", "*.md"]),
    "A string names a file": lambda: Corpus.read("En rad.\nEn till."),
    "either `files`, or `wikipedia": Corpus.read,
    "files: ": lambda: Corpus.read(3),
    "needs a `language`": lambda: Corpus.read(wikipedia="latest"),
    "language: 'svenskan' is no language code": lambda: Corpus.read("a.txt", "svenskan"),
    "mincount: unknown key. Did you mean 'min_count'": lambda: Corpus.read("a.txt", mincount=1),
    "format: unknown value 'pdf'": lambda: Corpus.read("a.txt", format="pdf"),
    "a.txt: `text_column` is set": lambda: Corpus.read("a.txt", text_column="speech"),
    "threads: .* not 0": lambda: Corpus.read("a.txt", threads=0),
    "threads: .* not '2'": lambda: Corpus.from_texts(["a"], threads="2"),
    "sample: .*less than or equal to 1": lambda: Corpus.from_texts(["a"], sample=50),
    "text_column: unknown key": lambda: Corpus.from_texts(["a"], text_column="a"),
    "not a str": lambda: Corpus.from_texts("En mening."),
    "one column of a table": lambda: Corpus.from_texts(pd.DataFrame({"text": ["a"]})),
    "iterable of texts, not None": lambda: Corpus.from_texts(None),
    "Text 1 is of type int": lambda: Corpus.from_texts(["a", 1]),
    "Text 0 is of type bytes": lambda: Corpus.from_texts([b"a"]),
    "Text 0 is of type dict": lambda: Corpus.from_texts([{"text": "a"}]),
    "either strings or lists": lambda: Corpus.from_texts(["a", ["b"]], threads=2),
    "Text 1 has the token 7": lambda: Corpus.from_texts([["a"], ["b", 7]]),
    "has a line break": lambda: Corpus.from_texts([["a\n"]], threads=2),
    "more rows": lambda: Corpus.from_texts(["a"], metadata={"n": [1, 2]}),
    "more texts": lambda: Corpus.from_texts(["a", "b"], metadata={"n": [1]}),
    "`metadata` must be a table": lambda: Corpus.from_texts(["a"], metadata="year"),
    "lower min_count": lambda: Corpus.from_texts(["en bil"]),
    "corpus is empty": lambda: Corpus.from_texts(["", "?"]),
    "no saved corpus": lambda: Corpus.load("."),
    "a.txt: a file is in the way": lambda: Corpus.from_texts(["a"], **ALL).save("a.txt"),
}


@pytest.mark.parametrize("cause", MISTAKES)
def test_a_mistake_is_named(tmp_path, cause):
    write(tmp_path, {"a.txt": "en bil"})
    with pytest.raises(UserError, match=cause):
        MISTAKES[cause]()


SCRIPT_WITHOUT_GUARD = """
import enum, functools, sys
import ordrum
from ordrum.corpus import encoder, reading
from ordrum.corpus.formats.format import Documents

print("started", flush=True)
encoder.FORKS, reading.LARGE_BYTES = sys.argv[1] == "fork", 0
Mood = enum.Enum("Mood", "glad")

def late(text):
    return Documents([ordrum.Document(text)])

@ordrum.register
class Chat(ordrum.Format):
    name, suffixes = "chat", (".chat",)

    def batches(self):
        yield Documents([ordrum.Document("En hund", {"mood": Mood.glad})])
        yield functools.partial(late, "En katt")

ordrum.Corpus.read(["a.chat", "b.txt", sys.argv[2]], "en", min_count=1, threads=2).save(sys.argv[1])
"""


def test_spawned_workers_give_the_same_bytes_without_running_the_script_again(tmp_path):
    write(tmp_path, {"a.chat": "-", "b.txt": "en bil\n\ntvå bilar", "a.py": SCRIPT_WITHOUT_GUARD})
    page = "<page><title>A</title><ns>0</ns><revision><text>{}</text></revision></page>"
    dump = f"<mediawiki>{page.format('The cat sat on the mat. ' * 9)}</mediawiki>"
    write(tmp_path, {"dump.xml": dump})
    for method in ("fork", "spawn"):
        assert subprocess.check_output([sys.executable, "a.py", method, "dump.xml"]) == b"started\n"
    forked, spawned = Corpus.load("fork"), Corpus.load("spawn")
    assert spawned.vocabulary["the"] == 18 and spawned.metadata.mood[0] == "Mood.glad"
    assert spawned.metadata.file.tolist() == [*["a.chat"] * 2, *["b.txt"] * 2, "dump.xml"]
    assert saved_bytes(spawned, tmp_path / "one") == saved_bytes(forked, tmp_path / "other")


def test_where_open_files_are_locked_a_loaded_corpus_holds_none_of_its_folder(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(store, "LOCKS_OPEN_FILES", True)
    saved = saved_bytes(Corpus.from_texts(["En hund.", "En katt."], **ALL), tmp_path / "corpus")
    loaded = Corpus.load("corpus")
    assert not [f for f in psutil.Process().open_files() if f.path.startswith(str(tmp_path))]
    assert saved_bytes(loaded, tmp_path / "corpus") == saved
