import pytest

from ordrum.graphs.lexicons.lexicon import Entry
from ordrum.graphs.relations.compound import BaseWords, compound_links
from ordrum.graphs.relations.definition import definition_words, strong_pairs
from ordrum.graphs.relations.inflection import inflection_links
from ordrum.text.policy import TextPolicy

POLICY = TextPolicy("sv")


def pairs(links):
    return {(link.a, link.b) for link in links}


def defined(headword, *definitions, **fields):
    return Entry(headword, "noun", definitions=definitions, **fields)


def test_a_strong_pair_is_mutual_over_all_senses_and_homographs():
    entries = [
        defined("fil", "ett verktyg", "ett Körfält"),
        defined("körfält", "del av en väg"),
        defined("Körfält", "en fil"),
        defined("verktyg", "ett verktyg att arbeta med"),
    ]
    assert pairs(strong_pairs(entries, POLICY)) == {("fil", "körfält")}


def test_inflected_forms_match_only_on_request():
    entries = [defined("skog", "många granar"), defined("gran", "träd i skog", forms=("granar",))]
    assert pairs(strong_pairs(entries, POLICY)) == set()
    assert pairs(strong_pairs(entries, POLICY, match_inflected=True)) == {("gran", "skog")}


def test_a_function_word_is_not_taken_for_an_inflected_form():
    entries = [
        Entry("föra", "verb", forms=("för",), definitions=("styra med koppel",)),
        Entry("för", "other", definitions=("till nytta åt",)),
        defined("koppel", "rem för hund"),
    ]
    assert pairs(strong_pairs(entries, POLICY, match_inflected=True)) == set()


@pytest.mark.parametrize(
    ("definition", "words"),
    [
        ("(segel)båt", "båt segelbåt"),
        ("röra(s) (fort)", "röra röras fort"),
        ("ström el. el", "ström el"),
        ("hund el.katt, t ex", "hund katt"),
        ("ton o.d. e.d. p.g.a. ljud", "ton ljud"),
        ("sommar- och vinterdäck", "och vinterdäck"),
    ],
)
def test_dictionary_shorthand_gives_no_false_word(definition, words):
    assert definition_words(definition, POLICY) == set(words.split())


def test_all_forms_of_an_entry_are_joined_and_homographs_stay_apart():
    entries = [
        Entry("bok", "noun", forms=("boken", "böcker")),
        Entry("bok", "noun", forms=("boken", "bokar")),
        Entry("ge upp", "verb", forms=("gav upp", "uppgiven", "uppgivna")),
    ]
    counts = dict.fromkeys(["bok", "boken", "böcker", "bokar"], 1)
    assert pairs(inflection_links(entries, POLICY.word, counts)) == {
        ("bok", "boken"),
        ("bok", "böcker"),
        ("boken", "böcker"),
        ("bok", "bokar"),
        ("bokar", "boken"),
    }


@pytest.mark.parametrize(("sheep", "joined"), [(10, False), (500, True)])
def test_a_form_stays_with_the_lemmas_that_can_account_for_its_count(sheep, joined):
    entries = [
        Entry("får", "noun", forms=("fåret", "fåren")),
        Entry("få", "verb", forms=("får", "fick")),
    ]
    counts = {"får": 1000, "få": 700, "fick": 600, "fåret": sheep, "fåren": sheep}
    found = pairs(inflection_links(entries, POLICY.word, counts))
    assert {("fick", "får"), ("fåren", "fåret")} <= found
    assert (("får", "fåret") in found) == joined


def test_a_function_word_keeps_its_forms_from_a_rare_homograph():
    entries = [Entry("sin", "other", forms=("sina",)), Entry("sina", "verb", forms=("sinade",))]
    counts = {"sin": 9000, "sina": 5000, "sinade": 7}
    assert pairs(inflection_links(entries, POLICY.word, counts)) == {("sin", "sina")}


NOUNS = "flicka vän arbete dag gata kök kyrka gård stat chef skol skola bok bi glas glass halva"
LEXICON = [
    *(Entry(noun, "noun") for noun in NOUNS.split()),
    *(Entry(adjective, "adjective") for adjective in ("halv", "klar", "lös")),
    Entry("skriva", "verb", forms=("skriven",)),
    Entry("pan-", "affix"),
    Entry("panna", "noun"),
    *(Entry(f"{n}skola", "noun", parts=(n, "skola")) for n in ("dag", "kyrk", "flick", "stats")),
]


@pytest.mark.parametrize(
    ("split", "bases"),
    [
        ("flick|vän", ["flicka", "vän"]),
        ("arbets|dag", ["arbete", "dag"]),
        ("gatu|kök", ["gata", "kök"]),
        ("kyrko|gård", ["kyrka", "gård"]),
        ("stats|chef", ["stat", "chef"]),
        ("skriv|bok", ["skriva", "bok"]),
        ("skol|bok", ["skola", "bok"]),
        ("halv|dag", ["halv", "dag"]),
        ("glass|kök", ["glass", "kök"]),
        ("halv|skriven", ["halv", "skriva"]),
        ("o|klar", [None, "klar"]),
        ("bi|gata", [None, "gata"]),
        ("pan|stat", [None, "stat"]),
        ("vän|lös", ["vän", None]),
        ("xyz|dag", [None, "dag"]),
    ],
)
def test_parts_resolve_to_base_words(split, bases):
    entry = Entry(split.replace("|", ""), "noun", parts=tuple(split.split("|")))
    entries = [*LEXICON, entry]
    assert BaseWords(entries).of(entry) == bases
    linked = [link.b for link in compound_links(entries) if link.a == entry.headword]
    assert linked == [base for base in bases if base]
