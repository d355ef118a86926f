import io
import tarfile
from collections import Counter

import pytest

from ordrum import UserError
from ordrum.graphs.lexicons.unimorph import UniMorph
from ordrum.graphs.lexicons.wordnet import MEMBERS, WordNet, english_forms

FILES = {
    "data.noun": """  1 A licence | with a bar
00000001 05 n 02 goose 0 farm_bird 0 001 @ 00000002 n 0000 | a bird that says "honk"; "geese fly"
00000002 05 n 02 bird 0 fowl 0 001 ~ 00000001 n 0000 | an animal; it has wings
00000003 18 n 02 fool 0 goose 1 000 | a silly person: "you goose"
""",
    "index.noun": """  1 A licence
goose n 2 1 @ 2 0 00000001 00000003
farm_bird n 1 1 @ 1 0 00000001
bird n 1 1 ~ 1 0 00000002
fowl n 3 1 ~ 3 0 00000008 00000009 00000002
fool n 1 0 1 0 00000003
""",
    "noun.exc": "geese goose\n",
    "data.adj": """00000001 00 a 02 warm 0 hot(p) 0 002 & 00000003 a 0000 ! 00000002 a 0201 | heated
00000002 00 a 01 cold 0 001 ! 00000001 a 0102 | chilled
00000003 00 s 01 fiery 0 001 & 00000001 a 0000 | like fire
""",
    "index.adj": """warm a 1 0 1 0 00000001
hot a 1 0 1 0 00000001
cold a 1 0 1 0 00000002
fiery a 1 0 1 0 00000003
""",
}


def read(path, files=FILES, members=MEMBERS):
    with tarfile.open(path, "w:gz") as archive:
        for name in members:
            member = tarfile.TarInfo(f"WordNet-3.0/dict/{name}")
            member.size = len(files.get(name, ""))
            archive.addfile(member, io.BytesIO(files.get(name, "").encode()))
    return WordNet.read(path)


def test_each_sense_of_a_word_is_an_entry(tmp_path):
    goose, _, bird, _, fool, silly, warm, hot, cold, fiery = read(tmp_path / "wn.tar.gz")
    assert goose.synonyms == (("farm bird", 5),) and "geese" in goose.forms
    assert (goose.hypernyms, bird.hypernyms) == (("bird", "fowl"), ())
    assert [goose.weight(word) for word in goose.hypernyms] == [1, 1 / 3]
    assert fool.weight("goose") == silly.weight("fool") == silly.weight() == 1 / 2
    assert goose.definitions == ('a bird that says "honk"',)
    assert bird.definitions == ("an animal; it has wings",)
    assert fool.definitions == ("a silly person",)
    assert (warm.antonyms, hot.antonyms, cold.antonyms) == ((), ("cold",), ("hot",))
    assert (fiery.hypernyms, warm.hypernyms) == (("warm", "hot"), ())


def test_a_damaged_or_partial_database_is_refused(tmp_path):
    path = tmp_path / "wn.tar.gz"
    with pytest.raises(UserError, match=r"no noun\.exc.*WordNet-3\.0\.tar\.gz"):
        read(path, members=[name for name in MEMBERS if not name.endswith(".exc")])
    with pytest.raises(UserError, match=r"index\.adj is damaged"):
        read(path, FILES | {"index.adj": ""})
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(UserError, match=r"wn\.tar\.gz: .*again"):
        WordNet.read(path)


HEADWORDS = {"noun": {"number"}, "verb": set(), "adverb": {"widely", "happily", "gently"}}


@pytest.mark.parametrize(
    ("lemma", "word_class", "irregular", "regular"),
    [
        ("city", "noun", "", "cities"),
        ("box", "noun", "", "boxes"),
        ("i", "noun", "", ""),
        ("numb", "adjective", "", "numbest"),
        ("wide", "adjective", "", "wider widest widely"),
        ("happy", "adjective", "happier happiest", "happily"),
        ("gentle", "adjective", "", "gentler gentlest gently"),
        ("hope", "verb", "", "hopes hoping hoped"),
        ("hop", "verb", "hopped hopping", "hops"),
        ("see", "verb", "saw seen", "sees seeing"),
        ("go", "verb", "gone went", "goes going"),
        ("work", "verb", "wrought", "works working worked"),
        ("travel", "verb", "travelled travelling", "travels traveling traveled"),
    ],
)
def test_regular_forms(lemma, word_class, irregular, regular):
    forms = english_forms(lemma, word_class, irregular.split(), HEADWORDS)
    assert forms == (*irregular.split(), *regular.split())


def test_the_real_database_has_its_published_size_and_unimorphs_verb_forms(data):
    entries = list(WordNet().entries(data / "mirror/WNdb-3.0.tar.gz"))
    # The word-sense pairs of wnstats(7WN), which counts `Earth` and `earth` in a synset once.
    published = {"noun": 146_312, "verb": 25_047, "adjective": 30_002, "adverb": 5_580}
    assert Counter(entry.word_class for entry in entries) == pytest.approx(published, rel=1e-3)
    table = UniMorph().entries(data / "samples/unimorph/unimorph-eng.tsv.gz")
    known = {entry.headword: entry.forms for entry in table}
    verbs = {e.headword: e.forms for e in entries if e.word_class == "verb" and e.headword in known}
    ours = {(verb, form) for verb, forms in verbs.items() for form in forms}
    theirs = {(verb, form) for verb in verbs for form in known[verb]}
    assert len(ours & theirs) > max(20_000, 0.98 * len(ours), 0.96 * len(theirs))
