import pytest

from ordrum.errors import UserError
from ordrum.graphs.lexicons import lexicon
from ordrum.graphs.lexicons.lexicon import Entry
from ordrum.graphs.lexicons.synlex import read_synlex
from ordrum.registry import LEXICONS


def synlex(tmp_path, pairs):
    path = tmp_path / "pairs.xml"
    text = f"<?xml version='1.0' encoding='ISO-8859-1'?>\n<synonyms>{pairs}</synonyms>"
    path.write_text(text, encoding="latin-1")
    return list(read_synlex(path))


def test_pairs_are_grouped_by_their_first_word(tmp_path):
    assert synlex(
        tmp_path,
        '<syn level="4.5"><w1>båt</w1><w2>skuta</w2></syn>'
        '<syn level="3.0"><w1>båt</w1><w2>färja</w2></syn>',
    ) == [Entry("båt", synonyms=(("skuta", 4.5), ("färja", 3.0)))]


@pytest.mark.parametrize(
    ("pair", "cause"),
    [
        ('<syn level="nan"><w1>a</w1><w2>b</w2></syn>', "no rating"),
        ("<syn><w1>a</w1><w2>b</w2></syn>", "no rating"),
        ('<syn level="4"><w1>a</w1></syn>', "lacks a word"),
    ],
)
def test_a_bad_pair_is_named_by_its_line(tmp_path, pair, cause):
    with pytest.raises(UserError, match=rf"pairs\.xml, line 2: .*{cause}"):
        synlex(tmp_path, pair)


def test_the_real_file_gives_all_its_rows(data):
    path = data / "mirror/synpairs.xml"
    rows = path.read_bytes().count(b"<syn level")
    assert sum(len(entry.synonyms) for entry in read_synlex(path)) == rows


def test_entries_are_kept_for_later_programs_until_the_file_changes(tmp_path, monkeypatch):
    file, cache = tmp_path / "synpairs.xml", tmp_path / "cache"
    pair = '<synonyms><syn level="4"><w1>a</w1><w2>{}</w2></syn></synonyms>'

    def read_anew():
        lexicon._read.cache_clear()
        return LEXICONS["synlex"].read(file, cache)

    file.write_text(pair.format("first"))
    entries = read_anew()
    [kept] = cache.iterdir()
    with monkeypatch.context() as patch:
        patch.setattr(LEXICONS["synlex"], "entries", None)
        assert read_anew() == entries
    kept.write_text("[{")
    assert read_anew() == entries
    file.write_text(pair.format("b"))
    assert read_anew()[0].synonyms == (("b", 4),)
    assert len(list(cache.iterdir())) == 1 and not kept.exists()
