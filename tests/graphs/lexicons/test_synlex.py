import pytest

from ordrum.errors import UserError
from ordrum.graphs.lexicons.lexicon import Entry
from ordrum.graphs.lexicons.synlex import read_synlex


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
