import bz2

import pytest

from ordrum.errors import UserError
from ordrum.graphs.lexicons.folkets import read_folkets
from ordrum.graphs.lexicons.lexicon import Entry

WORDS = """<?xml version="1.0" encoding="utf-8"?>
<dictionary>
<word value="natt|tåg" class="nn"><translation value="night train" />
  <paradigm><inflection value="natt|tåget" /><inflection value="nattåg" /></paradigm>
  <synonym value="sovtåg" level="3.5" /><synonym value="sleeper" />
  <compound value="nattågs|biljett" /><compound value="snabbnattåg" />
  <definition value="tåg med &amp;quot;sängar&amp;quot;"><translation value="train" /></definition>
</word>
<word value="jätte-" class="jj" />
</dictionary>
""".encode()


def test_entries_field_by_field(tmp_path):
    path = tmp_path / "folkets.xml.bz2"
    path.write_bytes(bz2.compress(WORDS))
    assert list(read_folkets(path)) == [
        Entry(
            "nattåg",
            "noun",
            forms=("nattåget",),
            parts=("natt", "tåg"),
            definitions=('tåg med "sängar"',),
            synonyms=(("sovtåg", 3.5),),
            translations=("night train",),
        ),
        Entry("nattågsbiljett", parts=("nattågs", "biljett")),
        Entry("jätte-", "affix"),
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("f.xml.bz2", bz2.compress(WORDS)[:-20], "truncated"),
        ("f.xml", WORDS[:-30], "cut short"),
        ("f.xml", b"", "cut short"),
        ("f.xml", b"<html><p>Not found</p></html>", "not Folkets lexikon"),
    ],
)
def test_a_bad_file_is_named(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UserError, match=f"{name}.*{cause}"):
        list(read_folkets(tmp_path / name))


def test_the_real_file_gives_all_its_definitions(data):
    path = data / "mirror/folkets_sv_en_public.xml.bz2"
    text = bz2.decompress(path.read_bytes()).decode()
    definitions = [text for entry in read_folkets(path) for text in entry.definitions]
    assert len(definitions) == text.count("<definition ") - text.count('<definition value=""')
    assert not any("&quot;" in definition for definition in definitions)
