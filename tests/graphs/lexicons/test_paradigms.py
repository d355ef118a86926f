"""The expected forms are those of a school grammar."""

import pytest

from ordrum.graphs.lexicons.paradigms import (
    adjective_paradigm,
    noun_paradigm,
    plural_noun_paradigm,
    read_notation,
    spelled,
    verb_paradigm,
)


def inflect(paradigm, marked, text):
    headword = spelled(marked)
    return set(paradigm(headword, read_notation(text, marked))) - {headword}


@pytest.mark.parametrize(
    ("marked", "text", "expected"),
    [
        ("ek", "+en +ar", "eken ekar ekarna eks ekens ekars ekarnas"),
        ("hus", "+et; pl. +", "huset husen husets husens"),
        ("dike", "+t +n", "diket diken dikena dikes dikets dikens dikenas"),
        ("mjölk", "+en", "mjölken mjölks mjölkens"),
        ("mag·iker", "+n; pl. +", "magikern magikerna magikers magikerns magikernas"),
        ("gås", "+en; pl. gäss, best. pl. gässen", "gåsen gäss gässen gåsens gässens"),
        ("selfie", "+n; pl. +s", "selfien selfies selfiens"),
        ("pc", "+:n", "pc:n pc:s pc:ns"),
        ("sistone", "(null)", ""),
    ],
)
def test_nouns(marked, text, expected):
    assert inflect(noun_paradigm, marked, text) == set(expected.split())


def test_a_noun_without_a_singular():
    assert inflect(plural_noun_paradigm, "sop·or", "(null)") == {"soporna", "sopors", "sopornas"}


@pytest.mark.parametrize(
    ("marked", "text", "active", "passive"),
    [
        (
            "baka",
            "+de +t",
            "bakar bakade bakat bakande bakad",
            "bakas bakades bakats",
        ),
        (
            "steka",
            "stekte stekt",
            "steker stekte stekt stek stekande stekta",
            "stekas steks stekes stektes stekts",
        ),
        (
            "gömma",
            "gömde gömt",
            "gömmer gömde gömt göm gömmande gömd gömda",
            "gömmas göms gömmes gömdes gömts",
        ),
        (
            "låsa",
            "låste låst",
            "låser låste låst lås låsande låsta",
            "låsas låses låstes låsts",
        ),
        (
            "sy",
            "sydde, sytt, sydd n. sytt, pres. syr",
            "syr sydde sytt syende sydd sydda",
            "sys syddes sytts",
        ),
        (
            "om|ta",
            "-tog, -tagit, -tagen -taget -tagna, pres. -tar",
            "omtar omtog omtagit omtagande omtagen omtaget omtagna",
            "omtas omtogs omtagits",
        ),
        (
            "för·vinna",
            "förvann, förvunnit, förvunnen förvunnet förvunna, pres. förvinner"[:50].rstrip(),
            "förvinner förvann förvunnit förvinn förvinnande förvunnen förvunnet förvunna",
            "förvinnas förvinns förvinnes förvanns förvunnits",
        ),
        (
            "be·skära",
            "beskar, beskurit, beskuren beskuret beskurna, pres. beskär"[:50],
            "beskär beskar beskurit beskärande beskuren beskuret beskurna",
            "beskäras beskärs beskäres beskars beskurits",
        ),
        ("veta", "visste, vetat, pres. vet", "vet visste vetat vetande", None),
        ("heta", "hette, hetat, pres. heter", "heter hette hetat hetande het", None),
        ("kunna", "kunde, kunnat, pres. kan", "kan kunde kunnat kunnande", ""),
        ("triv·as", "trivdes, trivts, pres. trivs", "", "trivs trivdes trivts"),
    ],
)
def test_verbs(marked, text, active, passive):
    forms = inflect(verb_paradigm, marked, text)
    passives = {form for form in forms if form.endswith("s")} - set(active.split())
    assert forms - passives == set(active.split())
    assert passive is None or passives == set(passive.split())


@pytest.mark.parametrize(
    ("marked", "text", "expected"),
    [
        ("mjuk", "+t +a", "mjukt mjuka mjuke mjukas mjukes mjukare mjukast mjukaste"),
        ("ädel", "+t ädla", "ädelt ädla ädle ädlas ädles ädlare ädlast ädlaste"),
        ("ung", "+t +a, yngre yngst", "ungt unga unge ungas unges yngre yngst yngsta yngste"),
        ("nord·isk", "+t +a", "nordiskt nordiska nordiske nordiskas nordiskes"),
        ("rand·ad", "randat +e", "randat randade randades"),
        ("gratis", "(null)", ""),
    ],
)
def test_adjectives(marked, text, expected):
    assert inflect(adjective_paradigm, marked, text) == set(expected.split())
