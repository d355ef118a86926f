import gzip
import re
from collections import Counter

import pytest

from ordrum.graphs.lexicons.folkets import read_folkets
from ordrum.graphs.lexicons.saol import read_saol_open
from ordrum.graphs.relations.compound import BaseWords
from ordrum.graphs.relations.definition import strong_pairs
from ordrum.graphs.relations.inflection import inflection_links
from ordrum.text.policy import TextPolicy


@pytest.fixture(scope="module")
def entries(data):
    return list(read_saol_open(data / "mirror/saol14-faksimil.jsonl"))


def test_saols_forms_agree_with_unimorph(data, entries):
    ours = {(entry.headword, form) for entry in entries for form in entry.forms}
    headwords = {entry.headword for entry in entries}
    with gzip.open(data / "checks/unimorph-swe.tsv.gz", "rt", encoding="utf-8") as stream:
        theirs = {tuple(line.split("\t")[:2]) for line in stream if line.strip()}
    theirs = {(lemma, form) for lemma, form in theirs if lemma in headwords and form != lemma}
    assert len(ours & theirs) / len(theirs) > 0.9
    assert not [form for _, form in ours if set(form) & set("|·<>[]()+_,;.")]
    assert not [entry for entry in entries if entry.headword in entry.forms]


def test_nine_in_ten_of_unimorphs_pairs_in_a_real_vocabulary_are_edges(data, entries):
    with gzip.open(data / "corpus/sv/svwiki_2011.txt.gz", "rt", encoding="utf-8") as text:
        counts = Counter(re.findall("[a-zåäöé]+", text.read(10_000_000).lower()))
    counts = {word: count for word, count in counts.items() if count >= 5}
    with gzip.open(data / "checks/unimorph-swe.tsv.gz", "rt", encoding="utf-8") as rows:
        pairs = {frozenset(row.lower().split("\t")[:2]) for row in rows}
    known = {pair for pair in pairs if len(pair & counts.keys()) == 2}
    present = [e for e in entries if counts.keys() & {e.headword, *e.forms}]
    edges = {frozenset(link[:2]) for link in inflection_links(present, str.lower, counts)}
    assert len(known) > 3000
    assert len(known & edges) >= 0.9 * len(known)


def test_nine_in_ten_of_saols_splits_resolve_on_both_sides(entries):
    bases = BaseWords(entries)
    splits = [entry for entry in entries if entry.parts and not bases.is_prefix(entry.parts[0])]
    assert len(splits) > 80_000
    assert sum(all(bases.of(entry)) for entry in splits) >= 0.9 * len(splits)
    resolved = {entry.headword: bases.of(entry) for entry in entries if entry.parts}
    assert resolved["flickvän"] == ["flicka", "vän"]
    assert resolved["arbetsdag"] == ["arbete", "dag"]
    assert resolved["riksdag"] == ["rike", "dag"]
    assert resolved["skolbok"] == ["skola", "bok"]
    assert resolved["månsken"] == ["måne", "sken"]
    assert resolved["blandras"] == ["blanda", "ras"]
    assert resolved["dryckeskärl"] == ["dryck", "kärl"]
    assert resolved["oklar"] == [None, "klar"]


def test_folkets_strong_pairs_are_near_an_independent_count(data):
    entries = list(read_folkets(data / "mirror/folkets_sv_en_public.xml.bz2"))
    plain = set(strong_pairs(entries, TextPolicy("sv")))
    # Plain tokenising, without the rules for shorthand, gives 1,369.
    assert abs(len(plain) - 1369) < 30
    assert plain < set(strong_pairs(entries, TextPolicy("sv"), match_inflected=True))
