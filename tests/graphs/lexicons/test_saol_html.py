import hashlib

import pytest
from saol_site import APP_SHELL, BLOCK_PAGE, MISS, noun, page, table

from ordrum.errors import UserError
from ordrum.graphs.lexicons.lexicon import Entry
from ordrum.graphs.lexicons.pages.parsing import parse_page


def entries(html):
    return parse_page(html, "a.html").entries


def participles(start, verb):
    return " ".join(start + verb + ending for ending in ("ande", "d", "t", "da"))


# Headword, class, forms, and for each definition its number of words and its digest, since the
# text is Svenska Akademien's.
REAL = {
    "fel": [
        ("fel", "noun", "fels felet felets felen felens", ""),
        ("fel", "adjective", "", "2:90cbfd56"),
        ("fel", "adverb", "", "1:593e49ac"),
    ],
    "flicka": [
        ("flicka", "noun", "flickas flickan flickans flickor flickors flickorna flickornas", ""),
        (
            "flicka",
            "verb",
            "flickar flickas flickade flickades flickat flickats flickande flickad",
            "2:c6227724",
        ),
        ("flicka in", "verb", "inflickande inflickad inflickat inflickade", "2:a0e7041c"),
    ],
    "liten": [("liten", "adjective", "litet lilla lille små mindre minst minsta minste", "")],
    "rum": [
        ("rum", "noun", "rums rummet rummets rummen rummens", "7:69c3d550 3:71c03879"),
        ("rum", "adjective", "rumt rumma", ""),
    ],
    "stanga": [
        (
            "stänga",
            "verb",
            "stänger stängs stänges stängde stängdes stäng stängas stängt stängts stängande "
            "stängd stängda",
            "3:0ba57827",
        ),
        ("stänga av", "verb", participles("av", "stäng"), "2:fe61dc06 3:fe7586b7 5:20de43b0"),
        ("stänga inne", "verb", participles("inne", "stäng"), ""),
        ("stänga ner", "verb", participles("ner", "stäng"), "12:6349e379 3:b2001f84"),
        ("stänga upp", "verb", participles("upp", "stäng"), "12:ce88dfea"),
        ("stänga ute", "verb", participles("ute", "stäng"), "7:bfbd9e24"),
    ],
}


def fingerprint(definition):
    return f"{len(definition.split())}:{hashlib.sha256(definition.encode()).hexdigest()[:8]}"


@pytest.mark.parametrize("name", REAL)
def test_real_pages_field_by_field(data, name):
    found = entries((data / f"samples/saol-html/{name}.html").read_text(encoding="utf-8"))
    assert [
        (e.headword, e.word_class, " ".join(e.forms), " ".join(map(fingerprint, e.definitions)))
        for e in found
    ] == REAL[name]
    assert not any(entry.parts or entry.synonyms for entry in found)


def test_homographs_senses_and_particle_verbs_stay_apart():
    html = page(
        '<span class="homonr">1</span>' + noun("sopa", "bit av av\u00adfall", ["sopa", "sopor"]),
        '<span class="homonr">2</span><span class="grundform">sopa</span>'
        '<span class="uttal">[so´pa]</span><a class="ordklass">verb</a>'
        '<span class="bojning">~de ~t</span>'
        '<span class="lexem"><span class="lexnr">1 </span><span class="fkom">vard.</span>'
        '<span class="def">göra\u200bren <span class="pt">med kvast</span></span>'
        '<span class="rak">: \u200b</span><span class="syntex">sopa golvet</span>'
        '<span class="pf"><span class="bt">vinna stort</span></span></span>'
        '<span class="lexem"></span><span class="lexem"><span class="def">svepa</span></span>'
        '<span class="anm">En anmärkning.</span><table><tr><td><span class="bform">sopas</span>'
        ' (<a><span class="bform">sopes</span></a>)</td></tr></table>',
        '<span class="homonr_ptv"></span><span class="grundform_ptv">sopa upp</span>'
        '<div class="visainte"><tr><td><span class="bform">uppsopad</span></td></tr></div>',
    )
    assert entries(html) == [
        Entry("sopa", "noun", ("sopor",), definitions=("bit av avfall",)),
        Entry("sopa", "verb", ("sopas", "sopes"), definitions=("göra ren med kvast", "svepa")),
        Entry("sopa upp", "verb", ("uppsopad",)),
    ]


@pytest.mark.parametrize(
    ("marked", "entry"),
    [
        ("flick|vän", Entry("flickvän", "noun", parts=("flick", "vän"))),
        ("ar·bets|\u200bda\u00adg", Entry("arbetsdag", "noun", parts=("arbets", "dag"))),
        ("natt|tåg", Entry("nattåg", "noun", parts=("natt", "tåg"))),
        ("a\u030ar·tal", Entry("årtal", "noun")),
        ("anti-", Entry("anti-", "affix")),
    ],
)
def test_marks_in_a_headword(marked, entry):
    assert entries(page(noun(marked, "", []))) == [entry]


def test_a_cross_reference_counts_only_inside_a_definition_and_without_its_numbers():
    link = '<a class="hvid"><span class="hvord"><span class="hvhomo">2</span>fil 1</span></a>'
    html = page(
        noun("rasp", f"grov {link} för trä", []),
        f'<span class="grundform">filare</span><a class="ordklass">substantiv</a>till {link}',
        f'<span class="grundform">filen</span> se {link}',
    )
    assert entries(html) == [
        Entry("rasp", "noun", definitions=("grov fil för trä",)),
        Entry("filare", "noun"),
    ]


def test_a_second_spelling_is_a_form():
    lemma = '<span class="grundform">tv</span> el. <span class="grundform">te·ve</span>'
    assert entries(page(lemma + table("tv:n"))) == [Entry("tv", "other", ("tv:n", "teve"))]


def test_a_miss_and_a_list_of_matches_have_no_entries():
    assert parse_page(MISS, "a.html") == ([], [])
    links = '<a class="slank" href="?id=0000012&pz=3">a</a><a class="slank" href="/?id=7">b</a>'
    assert parse_page(links, "a.html") == ([], ["0000012", "7"])


@pytest.mark.parametrize(
    ("html", "cause"),
    [
        (APP_SHELL, "shell of svenska.se's app"),
        (BLOCK_PAGE, "block.*Access denied"),
        ("", "no page of SAOL"),
        (page("ett ord"), "no headword"),
    ],
)
def test_another_page_is_never_a_miss(html, cause):
    with pytest.raises(UserError, match=rf"a\.html.*{cause}"):
        entries(html)


def test_a_page_that_is_cut_anywhere_gives_no_half_entry():
    html = page(noun("hund", "en vuxen valp", ["hunden"]))
    whole = entries(html)
    assert entries(f"<!DOCTYPE html><html><body>{html}</body></html>\n") == whole
    for length in range(html.index("</div>") + len("</div>")):
        with pytest.raises(UserError):
            entries(html[:length])
