"""Corpora whose tokens lie in elements: vertical files, Sparv's CSV and Språkbanken's XML."""

import pytest
from corpus_cases import read, save, words

from ordrum import UserError

VERTICAL = """\
<!-- #vrt positional-attributes: ref word lemma/ -->
<blog id="b1" sex="female">
<text id="t1" title="Bröd &amp; &quot;ost&quot; > fisk">
<sentence id="s1">
1\tBåtarna\t|båt|
<ne type="LOC">
2\tNew York\t|
</ne>
<g/>
3\t&lt;\t|
</sentence>
<sentence id="s2">
1\tgår\t|gå|gå ut|
</sentence>
</text>
<text id="t2" title="Ön">
<sentence id="s3">
1\tFärjan\t|färja|
</sentence>
</text>
</blog>
<blog id="b2" sex="male">
<text id="t3" title="Bron">
<sentence id="s4">
1\tBron\t|bro|
</sentence>
</text>
</blog>
"""
SPARV = """\
token\tpos\tbaseform
# blog.id = b1
# blog.sex = female
# text.id = t1
# text.title = Bröd & "ost" > fisk
# sentence.id = s1
Båtarna\tNN\t|båt|
# ne.type = LOC
New York\tPM\t|
<\tMID\t|

# sentence.id = s2
går\tVB\t|gå|gå ut|

# text.id = t2
# text.title = Ön
# sentence.id = s3
Färjan\tNN\t|färja|

# blog.id = b2
# blog.sex = male
# text.id = t3
# text.title = Bron
# sentence.id = s4
Bron\tNN\t|bro|
"""
XML = """\
<corpus><blog id="b1" sex="female"><text id="t1" title="Bröd &amp; &quot;ost&quot; > fisk">
<sentence id="s1"><w lemma="|båt|">Båtarna</w><ne type="LOC"><w>New York</w></ne><w>&lt;</w>
</sentence><sentence id="s2"><w lemma="|gå|gå ut|">går</w></sentence></text>
<text id="t2" title="Ön"><sentence id="s3"><w lemma="|färja|">Färjan</w></sentence></text></blog>
<blog id="b2" sex="male"><text id="t3" title="Bron"><w lemma="|bro|">Bron</w></text></blog></corpus>
"""


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.vrt", VERTICAL),
        ("a.VERT", "\ufeff" + VERTICAL.replace("\n", "\r\n")),
        ("a.txt", VERTICAL),
        ("a.xml", f'<?xml version="1.0"?>\n{VERTICAL}'),
        ("a.csv", SPARV),
        ("a.csv", SPARV.replace("\t", ";").replace("\n", "\r\n")),
        ("a.xml", XML),
    ],
    ids=["vrt", "vert", "txt", "vertical xml", "sparv", "sparv with semicolons", "xml"],
)
def test_each_text_has_its_tokens_and_the_attributes_around_it(name, content):
    corpus = read(save(name, content))
    assert words(corpus) == ["båtarna new york går", "färjan", "bron"]
    assert corpus.text(0).split("\n")[:2] == ["Båtarna New York < ", "går "]
    assert corpus.metadata.drop(columns=["file", "folder"]).to_dict("list") == {
        "blog.id": ["b1", "b1", "b2"],
        "sex": ["female", "female", "male"],
        "id": ["t1", "t2", "t3"],
        "title": ['Bröd & "ost" > fisk', "Ön", "Bron"],
    }
    assert words(read(name, lemmas=True, where={"sex": "female"})) == ["båt new york gå", "färja"]


@pytest.mark.parametrize("tag", ["speech", "letter", "doc"])
@pytest.mark.parametrize("is_closed", [True, False])
def test_a_vertical_files_documents_can_have_any_name(tag, is_closed):
    end = f"</s>\n</{tag}>\n" * is_closed
    content = "".join(
        f"<{tag} id=\"{n}\" url='x'>\n<s n=1>\n{word}\tx\tNOUN\n<\t<\tSYM\nsover\tsova\tVERB\n{end}"
        for n, word in enumerate(["Katten", "Räven"])
    )
    corpus = read(save("a.vert", content))
    assert words(corpus) == ["katten sover", "räven sover"]
    assert corpus.metadata[["id", "url"]].to_dict("list") == {"id": ["0", "1"], "url": ["x", "x"]}
    with pytest.raises(UserError, match=r"a\.vert: `lemmas` is set, but no column is called"):
        read("a.vert", lemmas=True)


def test_a_long_text_without_attributes_is_one_document():
    sentence = "#\tMID\nKatten\tNN\njamar\tVB\n\n"
    corpus = read(save("a.csv", f"token\tpos\n# text\n{sentence * 300}# text\n{sentence}"))
    assert words(corpus) == [" ".join(["katten jamar"] * 300), "katten jamar"]


def test_a_line_without_the_words_column_is_refused():
    with pytest.raises(UserError, match=r"a\.vrt, line 13: '1 går.*' has no column 2"):
        read(save("a.vrt", VERTICAL.replace("1\tgår\t", "1 går ")))
