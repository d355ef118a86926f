import gzip
import shutil
from pathlib import Path

import pytest
from demo_cases import saol_pages
from saol_site import BLOCK_PAGE, MISS, WORDS, answer, article, noun, page

from ordrum.errors import UserError
from ordrum.graphs.lexicons.pages.files import LARGEST_PAGE
from ordrum.graphs.lexicons.pages.parsing import read_saol_pages
from ordrum.graphs.relations.definition import strong_pairs
from ordrum.study.demo.words import KINDS
from ordrum.text.policy import TextPolicy

HUND = page(noun(*WORDS["hund"][0]))


@pytest.fixture
def folder(tmp_path):
    files = {
        "hund.HTML": "\ufeff" + HUND.replace("><span", ">\r\n<span"),
        "hunden.htm": HUND,
        "miss.html": MISS,
        "på v/valp.json": answer([article(*WORDS["valp"][0])]),
        "f_saol.php?sok=får": page(noun(*WORDS["får"][0])),
        "hund_files/style.css": "b {}",
        "__MACOSX/._hund.html": "\0",
    }
    for name, text in files.items():
        (tmp_path / "pages" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "pages" / name).write_bytes(text.encode())
    return tmp_path / "pages"


def packed(folder, kind):
    return Path(shutil.make_archive(str(folder), kind, folder))


@pytest.mark.parametrize("kind", [None, "zip", "tar", "gztar", "bztar", "xztar"])
def test_a_folder_and_its_archives_give_each_entry_once(folder, kind):
    entries = read_saol_pages(packed(folder, kind) if kind else folder)
    assert sorted((entry.headword, *entry.definitions) for entry in entries) == [
        ("får", "ulligt djur"),
        ("hund", "en vuxen valp"),
        ("valp", "en ung hund"),
    ]


def test_one_compressed_page_will_do(tmp_path):
    (tmp_path / "hund.html.gz").write_bytes(gzip.compress(HUND.encode()))
    assert [entry.forms for entry in read_saol_pages(tmp_path / "hund.html.gz")] == [("hunden",)]


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar"])
def test_an_archive_that_is_cut_is_refused(folder, kind):
    archive = packed(folder, kind)
    whole = archive.read_bytes().rstrip(b"\0")
    for length in range(0, len(whole) - 8, 512 if kind == "tar" else 97):
        archive.write_bytes(whole[:length])
        with pytest.raises(UserError, match=archive.name):
            list(read_saol_pages(archive))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (BLOCK_PAGE.encode(), "no page of SAOL"),
        (page(noun("får", "", [])).encode("latin-1"), "not UTF-8"),
        (b" " * (LARGEST_PAGE + 1), "larger than"),
    ],
    ids=["blocked", "latin-1", "large"],
)
def test_a_bad_page_is_named_inside_its_archive(folder, content, cause):
    (folder / "bad.html").write_bytes(content)
    with pytest.raises(UserError, match=rf"pages\.zip/bad\.html: .*{cause}"):
        list(read_saol_pages(packed(folder, "zip")))


@pytest.mark.parametrize(("name", "cause"), [("a.txt", "it has no page"), ("a.html", "a miss")])
def test_a_folder_without_entries_is_refused(tmp_path, name, cause):
    (tmp_path / name).write_text(MISS, encoding="utf-8")
    with pytest.raises(UserError, match=cause):
        list(read_saol_pages(tmp_path))


def test_the_demos_pages_hold_its_words_and_never_change(tmp_path):
    (tmp_path / "pages.zip").write_bytes(saol_pages())
    assert (tmp_path / "pages.zip").read_bytes() == saol_pages()
    entries = list(read_saol_pages(tmp_path / "pages.zip"))
    assert len(entries) == sum(len(kind.nouns) + 1 for kind in KINDS)
    planted = {
        frozenset((noun.lemma, kind.nouns[place - 2].lemma))
        for kind in KINDS
        for place, noun in enumerate(kind.nouns)
    }
    assert {frozenset(link[:2]) for link in strong_pairs(entries, TextPolicy("sv"))} == planted
