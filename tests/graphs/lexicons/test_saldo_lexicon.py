from collections import Counter

import pytest

from ordrum import Corpus, UserError
from ordrum.graphs.graph import Graph
from ordrum.graphs.lexicons.saldo import Sense, read_senses
from ordrum.graphs.rated_pairs import rated_pair_downloads
from ordrum.graphs.settings import GraphSettings


def entry(sense, tag, forms, primary=None, *secondary):
    spellings = "".join(
        f'<FormRepresentation><feat att="writtenForm" val="{form}"/>'
        f'<feat att="partOfSpeech" val="{tag}"/></FormRepresentation>'
        for form in forms.split()
    )
    links = "".join(
        f'<SenseRelation targets="{target}"><feat att="label" val="{label}"/></SenseRelation>'
        for label, target in [("primary", primary), *(("secondary", s) for s in secondary)]
        if target
    )
    return (
        f'<LexicalEntry><Lemma>{spellings}</Lemma><Sense id="{sense}">{links}</Sense>'
        "</LexicalEntry>"
    )


ENTRIES = [
    entry("PRIM..1", "", ""),
    entry("rätt..1", "av", "rätt", "PRIM..1"),
    entry("grupp..1", "nn", "grupp", "PRIM..1"),
    entry("lag..1", "nn", "lag", "rätt..1"),
    entry("lag..2", "nn", "lag", "grupp..1"),
    entry("team..3", "nna", "team tiim", "lag..2", "grupp..1", "rätt..1"),
    entry("sam..1", "mxc", "sam", "grupp..1"),
]


@pytest.fixture
def saldo(tmp_path):
    (tmp_path / "saldo.xml").write_text(f"<Lexicon>{''.join(ENTRIES)}</Lexicon>", "utf-8")
    return tmp_path / "saldo.xml"


def test_senses_keep_their_ids(saldo):
    senses = read_senses(saldo)
    assert senses["PRIM..1"] == Sense((), "other", None, ())
    assert senses["team..3"] == Sense(("team", "tiim"), "noun", "lag..2", ("grupp..1", "rätt..1"))
    assert senses["sam..1"].word_class == "affix"


@pytest.mark.parametrize(
    ("relation", "field", "weights"),
    [
        ("descriptor", "descriptors", {"lag rätt": 1, "lag grupp": 1 / 2, "team lag": 1 / 6}),
        ("described", "descriptors", {"rätt lag": 1, "grupp lag": 1 / 2, "lag team": 1 / 6}),
        (
            "secondary-descriptor",
            "secondary_descriptors",
            {"team grupp": 1 / 3, "team rätt": 1 / 3},
        ),
    ],
)
def test_edges_go_one_way_and_rarer_senses_weigh_less(saldo, tmp_path, relation, field, weights):
    (tmp_path / "pairs.tsv").write_text("lo\tvarg\t1\n")
    files = dict.fromkeys(rated_pair_downloads("sv"), tmp_path / "pairs.tsv")
    graph = Graph("g", GraphSettings(relation=relation), (), files | {"saldo_150526.xml.gz": saldo})
    edges = graph.within(Corpus.from_texts(["rätt grupp lag team sam"], "sv", min_count=1))
    assert dict(zip(map(" ".join, edges.pairs), edges.weight, strict=True)) == pytest.approx(
        weights
    )
    assert (set(edges.a_vector), set(edges.b_vector)) == ({"word"}, {"context"})
    assert edges.lexicons == {f"saldo.{field}"}


def test_another_lexicon_in_lmf_is_refused(saldo):
    saldo.write_text(f"<Lexicon>\n{entry('17', 'nn', 'lag')}</Lexicon>")
    with pytest.raises(UserError, match=r"saldo\.xml, line 2: .* not SALDO"):
        read_senses(saldo)


def test_the_real_file_has_the_senses_and_links_of_a_plain_count(data):
    senses = read_senses(data / "mirror/saldo_150526.xml.gz")
    links = Counter(t for s in senses.values() for t in (s.primary, *s.secondary) if t)
    assert (len(senses), links.total()) == (131_020, 192_024)
    assert senses["A-lag..1"] == Sense(("A-lag",), "noun", "lag..2", ("bäst..1",))
