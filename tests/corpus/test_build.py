import bz2
import gzip
import json
import lzma
import os
import random
import re
import signal
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest
from gensim.test.utils import datapath

from ordrum.corpus import build, encoder, reading
from ordrum.corpus import encoder as workers
from ordrum.corpus.batches import file_batches
from ordrum.corpus.corpus import Corpus
from ordrum.corpus.formats import text as plain_text
from ordrum.corpus.formats.format import Document, Documents
from ordrum.corpus.formats.mediawiki import dump_jobs, read_articles
from ordrum.corpus.reading import read_files
from ordrum.corpus.settings import CorpusSettings
from ordrum.errors import UserError
from ordrum.text.policy import TextPolicy

DUMP = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
TEXT = "En bil på ön.\nTvå bilar\n\nEn ö här\n"
TOKENS = [["en", "bil", "på", "ön", "två", "bilar"], ["en", "ö", "här"]]


@pytest.fixture
def save(tmp_path):
    def save(content, name="text.txt"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.fixture
def run(tmp_path):
    def run(*files, threads=1, **settings):
        settings = CorpusSettings(**{"language": "sv", "files": "*", "min_count": 1} | settings)
        read_files(files, settings, tmp_path / "built", threads)
        return tmp_path / "built"

    return run


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(plain_text, "BLOCK_CHARACTERS", 61)
    monkeypatch.setattr(build, "BLOCK_BYTES", 4 * 7)
    monkeypatch.setattr(workers, "CACHE_BYTES", 20_000)


def documents(folder):
    corpus = Corpus.load(folder)
    words = [corpus.words[index] for index in corpus.ids]
    assert (corpus.documents[0], corpus.documents[-1]) == (0, len(words))
    return [words[start:end] for start, end in pairwise(corpus.documents)]


def statistics(folder):
    return json.loads((folder / "statistics.json").read_text())


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def random_text(seed, length=1500):
    rng = random.Random(seed)
    words = ["Bil,", "ö", "och", "10 000", "e-post", "1984", "?"]
    gaps = [" "] * 12 + ["\n", "\n\n", "\n \t\n", "\n\n\n", "\xa0"]
    return "".join(
        rng.choice([*words, "".join(rng.choices("abcåé", k=4))]) + rng.choice(gaps)
        for _ in range(length)
    )


def plain_documents(text, recipe="thesis"):
    found = map(TextPolicy("sv", recipe).tokens, re.split(r"\n\s*\n", text))
    return [tokens for tokens in found if tokens]


@pytest.mark.parametrize("recipe", ["thesis", "words", "tokenised"])
@pytest.mark.parametrize("seed", range(4))
def test_agrees_with_a_plain_count(save, run, small_blocks, seed, recipe):
    texts = [random_text(seed), "", random_text(seed + 10)]
    files = [save(text, f"{index}.txt") for index, text in enumerate(texts)]
    folder = run(*files, min_count=2, recipe=recipe)
    read = plain_documents("\n\n".join(texts), recipe)
    counts = Counter(token for tokens in read for token in tokens)
    kept = [[token for token in tokens if counts[token] >= 2] for tokens in read]
    assert documents(folder) == [tokens for tokens in kept if tokens]
    corpus = Corpus.load(folder)
    ranked = sorted((-count, word) for word, count in counts.items() if count >= 2)
    assert list(zip(-corpus.counts, corpus.words, strict=True)) == ranked
    assert (corpus.ids.dtype, corpus.documents.dtype) == ("int32", "int64")
    figures = statistics(folder)
    assert figures["tokens"] == counts.total()
    assert figures["tokens_in_vocabulary"] == len(corpus.ids)
    assert figures["words"] == len(ranked)
    assert figures["documents"] == len(corpus.documents) - 1
    assert figures["rank_frequency"]["ranks"][-1] == len(counts)
    assert figures["rank_frequency"]["counts"][0] == max(counts.values())


@pytest.mark.parametrize(
    "settings", [{}, {"sample": 0.5, "max_tokens": 500}, {"recipe": "fasttext"}]
)
def test_workers_and_blocks_change_no_byte(save, run, request, settings):
    path = save(random_text(1))
    whole = contents(run(path, **settings))
    request.getfixturevalue("small_blocks")
    for threads in (1, 2, 3):
        assert contents(run(path, threads=threads, **settings)) == whole


def test_a_line_of_any_white_space_is_blank(save, run):
    spaces = [chr(code) for code in range(0x3100) if chr(code).isspace()]
    path = save("".join(f"a\n{space}\n" for space in spaces) + "b\n\u200b\nc\n–\nd")
    assert documents(run(path)) == [["a"]] * len(spaces) + [["b", "c", "d"]]


def test_strings_and_token_lists_in_one_batch():
    batch = Documents(list(map(Document, ["En bil", ["En bil", " "], [], "Ö"])))
    [encoded] = workers.encode_batches(iter([batch]), TextPolicy("sv"), 1, keep_text=True)
    words = ["|", "", *encoded.new_words.decode(errors="replace").split("\n")[2:]]
    assert "/".join(words[i] for i in encoded.ids) == "|/en/bil/|/En bil/|/|/ö/|"
    assert encoded.texts == [b"", b"En bil", b"En bil  ", b"", "Ö".encode(), b""]


def test_one_endless_line(save, run, small_blocks):
    assert documents(run(save("bil 10 000 " * 500))) == [["bil", "tiotusen"] * 500]
    settings = CorpusSettings(language="sv", files="*")
    assert max(len(text) for text, _ in file_batches([save("123 " * 500)], settings)) < 200


def test_a_rare_last_document_leaves_no_empty_one(save, run):
    assert documents(run(save("x\n\na a\n\ny\n\nz"), min_count=2)) == [["a", "a"]]


def test_fasttext_drops_lines_of_one_token(save, run):
    path = save("Titel\nEn bil.\nHistoria 1984\nTvå bilar\n\nSlut")
    assert documents(run(path, recipe="fasttext")) == [["en", "bil", ".", "två", "bilar"]]


@pytest.mark.parametrize("wanted", [1, 100, 777])
def test_max_tokens_takes_exactly_the_first(save, run, small_blocks, wanted):
    text = random_text(2)
    tokens = [token for found in documents(run(save(text), max_tokens=wanted)) for token in found]
    assert tokens == TextPolicy("sv").tokens(text)[:wanted]


def test_too_few_tokens_are_reported(save, run, caplog):
    figures = statistics(run(save(TEXT), max_tokens=1000))
    assert (figures["max_tokens"], figures["tokens"]) == (1000, 9)
    assert "1,000 tokens, but there are only 9" in caplog.text


@pytest.mark.parametrize("threads", [1, 2])
def test_a_fault_past_max_tokens_is_not_reached(save, run, monkeypatch, threads):
    monkeypatch.setattr(workers, "SMALL_TEXT_SECONDS", 0)
    files = save(TEXT), save(b"\xe5\xe5", "latin.txt")
    assert documents(run(*files, max_tokens=2, threads=threads)) == [["en", "bil"]]


def test_sample_takes_whole_documents_by_seed(save, run):
    path = save("".join(f"a{index} b{index}\n\n" for index in range(2000)))

    def sampled(**settings):
        return {tuple(found) for found in documents(run(path, recipe="tokenised", **settings))}

    quarter = sampled(sample=0.25)
    assert 430 < len(quarter) < 570
    assert quarter < sampled(sample=0.5) < sampled()
    assert quarter != sampled(sample=0.25, sample_seed=2)


def test_a_sample_says_its_share_of_the_tokens(save, run, caplog):
    caplog.set_level("INFO")
    # The seed's first draws are 0.51 and 0.95.
    assert documents(run(save(TEXT), sample=0.6)) == TOKENS[:1]
    assert "0.6 of the 2 documents has 66.7% of the tokens" in caplog.text


@pytest.mark.parametrize("share", [0.1, 0.9])
def test_one_document_cannot_be_sampled(save, run, share):
    with pytest.raises(UserError, match=r"text\.txt: the text is one document"):
        run(save("En mening på varje rad.\n" * 100), sample=share)


def test_a_small_text_needs_no_kernel_and_no_worker(save, run, monkeypatch):
    monkeypatch.setattr(workers, "SMALL_TEXT_SECONDS", float("inf"))
    monkeypatch.setattr(plain_text, "BLOCK_CHARACTERS", 20)
    monkeypatch.delattr(workers, "ProcessPoolExecutor")
    monkeypatch.delattr("ordrum.corpus.hash_table.look_up")
    assert documents(run(save(TEXT), threads=2)) == TOKENS


def test_a_killed_worker_is_explained(save, run, monkeypatch):
    monkeypatch.setattr(reading, "LARGE_BYTES", 0)
    monkeypatch.setattr(encoder.Encoder, "encode", lambda *_: os.kill(os.getpid(), signal.SIGKILL))
    with pytest.raises(UserError, match="lack of memory"):
        run(save(TEXT), threads=2)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("bom.txt", TEXT.encode("utf-8-sig")),
        ("crlf.txt", TEXT.replace("\n", "\r\n").encode()),
        ("cr.txt", TEXT.replace("\n", "\r").encode()),
        ("padded.txt", ("\n\n" + TEXT.replace("\n", " \t\n")).encode()),
        ("text.TXT.GZ", gzip.compress(TEXT.encode(), mtime=0)),
        ("text.bz2", bz2.compress(TEXT.encode())),
        ("text.xz", lzma.compress(TEXT.encode())),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_as_people_save_them(save, run, name, content):
    assert documents(run(save(content, name))) == TOKENS


LONG = TEXT.encode() * 2000
BAD_FILES = {
    "empty.txt": (b"", "corpus is empty"),
    "signs.txt": (b"?! ...\n\n", "corpus is empty"),
    "rare.txt": (b"en bil en", "min_count = 5"),
    "latin.txt": (LONG + TEXT.encode("latin-1"), "not UTF-8"),
    "windows.txt": ("en ”bil” – 5 €".encode("cp1252"), "not UTF-8.*Save it as UTF-8"),
    "utf16.txt": (TEXT.encode("utf-16"), "not UTF-8"),
    "utf16le.txt": ("bil ".encode("utf-16-le") * 9, "not UTF-8"),
    "cut.txt.gz": (gzip.compress(LONG)[:-9], "truncated"),
    "cut.txt.bz2": (bz2.compress(LONG)[:-9], "truncated"),
    "cut.txt.xz": (lzma.compress(LONG)[:-9], "truncated"),
    "nothing.txt.gz": (b"", "archive is empty"),
    "plain.txt.gz": (LONG, "damaged"),
    "texts.zip": (b"PK\3\4\x14\0\0\0\xe5", "archive is damaged"),
    "texts.tar.gz": (gzip.compress(b"a.txt\0\0" + LONG), "archive is damaged"),
    "solid.txt": (b"a" * 2_000_000, "without white space"),
    "other.xml": (b"<TEI><p>En bil</p></TEI>", "neither"),
    "cut.xml": (b"<corpus><text><w>bil</w>", "cut short"),
}


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("name", BAD_FILES)
def test_bad_input_is_named_and_leaves_nothing(save, run, tmp_path, monkeypatch, name, threads):
    monkeypatch.setattr(workers, "SMALL_TEXT_SECONDS", 0)
    content, cause = BAD_FILES[name]
    with pytest.raises(UserError, match=f"{name}: .*{cause}"):
        run(save(content, name), min_count=5, threads=threads)
    assert contents(tmp_path / "built") == {}


def test_a_failed_build_keeps_the_last_one(save, run, tmp_path):
    before = contents(run(save(TEXT)))
    with pytest.raises(UserError, match=r"missing\.txt: No such file"):
        run(save("annan text"), tmp_path / "missing.txt")
    assert contents(tmp_path / "built") == before


def test_too_many_distinct_words(save, run, monkeypatch):
    monkeypatch.setattr(build, "MAX_DISTINCT_WORDS", 3)
    with pytest.raises(UserError, match="more than 3 distinct words"):
        run(save(TEXT))


def test_each_article_of_a_real_dump_is_a_document(run):
    path = Path(datapath(DUMP))
    articles, dropped = read_articles(next(dump_jobs(path)), keep_bots=False)
    first, second = map(TextPolicy("en").tokens, articles[:2])
    folder = run(path, language="en", max_tokens=len(first) + 5, threads=2)
    assert documents(folder) == [first, second[:5]]
    pages = statistics(folder)["pages"]
    assert pages["kept"] == 2
    assert pages["kept"] + sum(pages["dropped"].values()) == len(articles) + dropped.total()


SPRAAKBANKEN = """<corpus><text><sentence>
<w lemma="|bil|">Bilarna</w>

<w lemma="|komma ihåg|komma|">kom</w></sentence><sentence/><sentence><w lemma="|">Xyz</w></sentence>
</text><text><token sense="|ö..1:0.9|">Öar</token></text></corpus>"""


def test_spraakbanken_forms_and_lemmas(save, run):
    path = save(SPRAAKBANKEN, "corpus.xml")
    assert documents(run(path)) == [["bilarna", "kom", "xyz"], ["öar"]]
    assert documents(run(path, lemmas=True)) == [["bil", "komma", "xyz"], ["ö"]]


@pytest.mark.parametrize("name", ["text.txt", "forms.xml"])
def test_lemmas_are_refused_where_there_are_none(save, run, name):
    with pytest.raises(UserError, match=f"{name}: `lemmas` is set"):
        run(save("<text><w>bil</w></text>", name), lemmas=True)


def test_real_sparv_file(run, data):
    path = data / "samples/saldo/sparv-sense-sample.xml"
    forms = " ".join(re.findall(r">([^<]+)</token>", path.read_text())).split()
    assert documents(run(path, recipe="tokenised")) == [forms]
    assert "föreslå" in Corpus.load(run(path, lemmas=True)).words


def test_real_text(run, data):
    path = data / "corpus/sv/tatoeba.txt.gz"
    expected = plain_documents(gzip.decompress(path.read_bytes()).decode())
    assert documents(run(path, threads=2)) == expected


@pytest.mark.parametrize("threads", [1, 3])
def test_the_files_that_were_read_are_counted_by_format(save, run, threads):
    files = save(TEXT), save("text\nEn bil\n", "a.csv"), save(TEXT, "b.txt"), save(TEXT, "c.txt")
    assert statistics(run(*files, threads=threads))["formats"] == {"text": 3, "csv": 1}
    cut = statistics(run(*files, max_tokens=10, threads=threads))
    assert cut["formats"] == {"text": 1, "csv": 1}
    assert Corpus.from_texts([TEXT], min_count=1, threads=1).statistics["formats"] == {}
