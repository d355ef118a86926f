import json
import tempfile
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError
from saol_site import noun, page

from ordrum import Corpus, Graph
from ordrum.errors import UserError
from ordrum.graphs.rated_pairs import rated_pair_downloads
from ordrum.graphs.settings import GraphSettings, built_in_graphs
from ordrum.io.files import read_json

BUILT_IN = built_in_graphs()
WORDS = ["hund", "katt", "räv", "kaffe", "kopp", "kaffekopp", "mugg", "koppen"]
FOLKETS = """<dictionary>
<word value="kopp" class="nn"><definition value="liten mugg"/>
<synonym value="mugg" level="3"/></word>
<word value="mugg" class="nn"><definition value="stor kopp"/></word>
</dictionary>"""
SYNLEX = """<synonyms><syn level="4.5"><w1>mugg</w1><w2>kopp</w2></syn>
<syn level="3"><w1>Hund</w1><w2>räv</w2></syn></synonyms>"""
SAOL = "".join(
    json.dumps(
        {"normaliserat_ord": word.replace("|", ""), "ord": word, "homonr": "1"}
        | {"ordkl": "s.", "text": notation, "subnr": word}
    )
    + "\n"
    for word, notation in [("kaffe", "+t"), ("kopp", "+en +ar"), ("kaffe|kopp", "+en +ar")]
)


def rated(pairs):
    return "".join(f"{a}\t{b}\t1\n" for a, b in pairs)


def build(folder, settings, test_pairs=(), language="sv", built_in_pairs=(("lo", "varg"),)):
    texts = {
        "pairs.tsv": rated(test_pairs),
        "folkets.xml": FOLKETS,
        "synpairs.xml": SYNLEX,
        "saol14-faksimil.jsonl": SAOL,
        **dict.fromkeys(rated_pair_downloads("sv"), rated(built_in_pairs)),
    }
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    files = {name: folder / name for name in texts}
    files["folkets_sv_en_public.xml.bz2"] = folder / "folkets.xml"
    if settings.file:
        graph = Graph.read(settings.file, strength=settings.strength, ties=settings.ties)
    else:
        graph = Graph(settings.relation, settings, files=files)
    corpus = Corpus.from_texts([" ".join(WORDS * 5)], language, recipe="thesis", threads=1)
    graph.within(corpus, [folder / "pairs.tsv"] if test_pairs else []).save(
        folder / "out/edges.tsv"
    )
    header, *rows = (folder / "out/edges.tsv").read_text(encoding="utf-8").splitlines()
    assert header == "a\ta_vector\tb\tb_vector\tweight"
    return [row.replace("\t", " ") for row in rows], read_json(folder / "out/edges.json")


def own(folder, text, **fields):
    (folder / "mine.csv").write_bytes(text.encode())
    return GraphSettings(file=folder / "mine.csv", **fields)


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("definition", ["kopp word mugg context 1", "mugg word kopp context 1"]),
        ("compound", ["kaffekopp word kaffe context 1", "kaffekopp word kopp context 1"]),
        ("inflection", ["kopp word koppen word 1"]),
        ("synonym", ["hund word räv word 0.6", "kopp word mugg word 0.9"]),
    ],
)
def test_built_in_graphs_have_their_edge_kinds(tmp_path, name, rows):
    assert build(tmp_path, BUILT_IN[name])[0] == rows


def test_strength_ties_and_lexicons(tmp_path):
    ties = ["word-word", "context-context"]
    graph = GraphSettings(relation="synonym", lexicons=["folkets"], strength=10, ties=ties)
    assert build(tmp_path, graph)[0] == ["kopp context mugg context 6", "kopp word mugg word 6"]


@pytest.mark.parametrize(
    ("relation", "lexicon", "alone", "merged"),
    [
        ("definition", "folkets", "hund-räv räv-hund", "kopp-mugg mugg-kopp"),
        ("compound", "saol", "kaffekopp-kaffe", "kaffekopp-kopp"),
        ("inflection", "saol", "hund-katt", "kopp-koppen"),
    ],
)
def test_saved_pages_stand_alone_or_are_merged(tmp_path, relation, lexicon, alone, merged):
    nouns = [("hund", "tam räv", ["katt"]), ("räv", "vild hund", []), ("kaffe|kopp", "", [])]
    html = page(noun("kaffe", "", []), *(noun(*fields) for fields in nouns))
    (tmp_path / "a.html").write_text(html, encoding="utf-8")
    for lexicons, pairs in [(None, alone), ([lexicon], f"{alone} {merged}")]:
        graph = GraphSettings(relation=relation, saol_html=tmp_path / "a.html", lexicons=lexicons)
        rows = [row.split() for row in build(tmp_path, graph)[0]]
        assert {f"{row[0]}-{row[2]}" for row in rows} == set(pairs.split())


def test_pages_without_an_edge_in_the_vocabulary_are_an_error(tmp_path):
    (tmp_path / "a.html").write_text(page(noun("varg", "", ["vargen"])))
    with pytest.raises(UserError, match=r"a\.html: no edge.*vocabulary lacks: 1"):
        build(tmp_path, GraphSettings(relation="inflection", saol_html=tmp_path / "a.html"))


def test_a_list_can_lie_under_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    own(tmp_path, "hund,katt\n")
    assert build(tmp_path, GraphSettings(file="~/mine.csv"))[0] == ["hund word katt word 1"]


def test_a_weight_cannot_vanish(tmp_path):
    with pytest.raises(UserError, match="rounds to 0"):
        build(tmp_path, own(tmp_path, "hund,katt,1e-300\n", strength=1e-300))


def test_a_test_pair_is_left_out_in_either_order_and_of_any_kind(tmp_path):
    ties = ["word-word", "word-context", "context-context"]
    graph = own(tmp_path, "Hund,katt\nkopp,mugg\n", ties=ties)
    rows, statistics = build(tmp_path, graph, [("katt", "hund"), ("hund", "räv")])
    assert len(rows) == 4
    assert not any("hund" in row for row in rows)
    assert statistics["left_out"]["test_pairs"] == 1
    assert statistics["left_out"]["test_pair_edges"] == 4


def test_a_relation_leaves_out_the_built_in_test_pairs_and_your_own(tmp_path):
    built_in = [("Mugg", "kopp-")]
    rows, statistics = build(tmp_path, BUILT_IN["synonym"], built_in_pairs=built_in)
    assert {row.split()[0] for row in rows} == {"hund"}
    assert statistics["left_out"]["test_pairs"] == 1
    with pytest.raises(UserError, match="test pairs: 2"):
        build(tmp_path, BUILT_IN["synonym"], [("räv", "hund")], built_in_pairs=built_in)


@pytest.mark.parametrize(
    "text",
    [
        "hund\tkatt\t0.5\nräv\thund\n",
        "\ufeffWord1;Word2;Weight\r\nHUND;Katt;0,5\r\n\r\nRäv;Hund;1\r\n",
        unicodedata.normalize("NFD", "a,b,weight\nräv,hund,1\nkatt,hund,0.5\n"),
        "hund\tword\tkatt\tword\t0.5\nräv\tword\thund\tword\t1\n",
    ],
)
def test_a_list_gives_the_same_edges_however_it_is_saved(tmp_path, text):
    rows, _ = build(tmp_path, own(tmp_path, text))
    assert rows == ["hund word katt word 0.5", "hund word räv word 1"]


def test_a_written_graph_reads_back_as_itself_unless_ties_are_given(tmp_path):
    rows, _ = build(tmp_path, BUILT_IN["compound"])
    text = (tmp_path / "out/edges.tsv").read_text(encoding="utf-8")
    assert build(tmp_path, own(tmp_path, text))[0] == rows
    retied, _ = build(tmp_path, own(tmp_path, text, ties=["word-word"]))
    assert retied == ["kaffe word kaffekopp word 1", "kaffekopp word kopp word 1"]


def test_statistics_count_all_that_is_left_out(tmp_path):
    listed = "hund,katt,1 katt,hund,2 hund,räv,1 Hund,hund,1 kopp,mugg,0 hund,varg,1 varg,hund,1"
    graph = own(tmp_path, listed.replace(" ", "\n") + "\nlo,varg,1\nen hund,katt,1\n")
    rows, statistics = build(tmp_path, graph)
    assert rows == ["hund word katt word 2", "hund word räv word 1"]
    assert (statistics["vertices"], statistics["edges"]) == (3, 2)
    assert statistics["hubs"][0] == {"word": "hund", "degree": 2, "neighbours": ["katt", "räv"]}
    assert [(edge["b"], edge["weight"]) for edge in statistics["sample"]] == [
        ("katt", 2),
        ("räv", 1),
    ]
    assert statistics["left_out"] == {
        "not_one_word": 1,
        "self_loops": 1,
        "zero_weights": 1,
        "duplicates": 1,
        "pairs_outside_vocabulary": 2,
        "words_outside_vocabulary": 2,
        "test_pairs": 0,
        "test_pair_edges": 0,
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hund,katt,1\nhund,räv,-1\n", "line 2.*negative"),
        ("hund,katt,1\nhund,räv,inf\n", "line 2.*finite"),
        ("hund,katt,1e308\n", "not finite"),
        ("dog,cat\n", "no edge.*vocabulary lacks: 1"),
        ("kopp,mugg\n", "no edge.*test pairs"),
    ],
)
def test_a_bad_list_is_named_and_leaves_no_output(tmp_path, text, cause):
    with pytest.raises(UserError, match=rf"mine\.csv.*{cause}"):
        build(tmp_path, own(tmp_path, text, strength=10), [("mugg", "kopp")])
    assert not (tmp_path / "out").exists()


def test_a_swedish_lexicon_is_refused_for_another_language(tmp_path):
    with pytest.raises(UserError, match="synonym has no lexicon in the language 'fi'"):
        build(tmp_path, BUILT_IN["synonym"], language="fi")
    assert build(tmp_path, own(tmp_path, "hund,katt\n"), language="en")[0]


PAIRS = st.lists(st.tuples(*[st.sampled_from([*WORDS[:4], "varg"])] * 2), max_size=12)


@settings(max_examples=40)
@given(PAIRS, PAIRS)
def test_edges_are_the_listed_pairs_inside_the_vocabulary_but_for_test_pairs(listed, tested):
    listed = [("kopp", "mugg"), *listed]
    wanted = {frozenset(p) for p in listed if p[0] != p[1] and "varg" not in p}
    wanted -= set(map(frozenset, tested))
    listed_text = "".join(f"{a}\t{b}\n" for a, b in listed)
    with tempfile.TemporaryDirectory() as folder:
        rows, _ = build(Path(folder), own(Path(folder), listed_text), tested)
    assert rows == sorted("{} word {} word 1".format(*sorted(pair)) for pair in wanted)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({}, "a `relation`, a `file` or both"),
        ({"relation": "synonym", "file": "x", "mythes": "y"}, "goes with `relation` alone"),
        ({"relation": "definition", "file": "x", "match_inflected": True}, "not with `file`"),
        ({"relation": "definition", "lexicons": ["saol"]}, "no definitions in saol. Use folkets"),
        ({"file": "x", "lexicons": ["saol"]}, "goes with `relation`"),
        ({"relation": "compound", "match_inflected": True}, "definition` only"),
        ({"file": "x", "saol_scrape": True}, "`saol_scrape` goes with `relation`"),
        ({"relation": "synonym", "saol_html": "x"}, "SAOL has no synonyms"),
        ({"relation": "compound", "saol_scrape": {"url": "svenska.se"}}, "http or https"),
        ({"relation": "compound", "saol_scrape": {"url": "http://a:b@localhost"}}, "password"),
        ({"file": "x", "strength": 0}, "greater than 0"),
        ({"file": "x", "ties": []}, "at least 1"),
    ],
)
def test_settings_that_cannot_work_are_refused(fields, cause):
    with pytest.raises(ValidationError, match=cause):
        GraphSettings(**fields)


@pytest.mark.parametrize(
    ("keys", "lexicons"),
    [
        ({"relation": "inflection"}, ["saol.forms"]),
        ({"relation": "compound"}, ["saol.forms", "saol.parts"]),
        ({"relation": "synonym"}, ["folkets.synonyms", "synlex.synonyms"]),
        ({"relation": "definition", "lexicons": ["folkets", "saol"]}, ["folkets.definitions"]),
        (
            {"relation": "definition", "match_inflected": True},
            ["folkets.definitions", "folkets.forms"],
        ),
    ],
)
def test_a_graph_records_the_fields_that_it_read(tmp_path, keys, lexicons):
    assert build(tmp_path, GraphSettings(**keys))[1]["lexicons"] == lexicons
