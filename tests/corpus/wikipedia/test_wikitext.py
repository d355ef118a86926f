import bz2
import gzip
import json
import re

import pytest
from gensim.test.utils import datapath
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from wikitext_oracle import agreement, with_line_breaks

from ordrum.corpus.wikipedia import wikitext as extractor
from ordrum.corpus.wikipedia.wikitext import Wiki, plain_text

EXAMPLES = {
    "[[bil]]ar och [[Danmark|dansk]]a [[ö (land)|ö]]": "bilar och danska ö",
    "[[S:t Eriksplan]], [[EU:s flagga]] och [[tv:n]]": "S:t Eriksplan, EU:s flagga och tv:n",
    "a [[de:Auto]][[zh-min-nan:Chhia]] [[:en:Car|bil]] [[:Kategori:Ö|öar]]": "a bil öar",
    "[[Fil:x.pdf|mini|En [[ö|holme]] i [http://x.se havet]]]Text[[ kategori : Ö| ]]": "Text",
    "[[Imagem:x.JPG|thumb|Legenda]]Text": "Text",
    "[http://x.se/a?b=c en sida] [https://x.se] på http://x.se/a.": "en sida på .",
    "'''''fet''''' ''kursiv'' '''Anna''''s": "fet kursiv Anna's",
    "a{{mall|b={{inre|[[c|d]]}}}}b{{källa behövs}}.": "a b.",
    "{{formatnum:18}} {{Nowrap|[[a|två]] {{lang|en|words}}}} {{lang-de|Wort}}": "18 två words Wort",
    "{{citat|Ett [[wikt:ord|ord]] till|Någon}}": "Ett ord till",
    "{{nowrap|1=a = b}} 1{{ndash}}2": "a = b 1–2",
    "{{convert|5|km|mi}}, {{convert|5|to|9|kg|abbr=on}}": "5 km, 5 to 9 kg",
    'a<ref name="x/y" /> b<REF>{{c</Ref > d<ref name=z>e</ref>f': "a b d f",
    "en <math>{{x}^2|}</math> bi<!-- <ref> {{ -->l": "en bil",
    "<nowiki>[[a]] ''b'' <ref></nowiki> [[c]]<nowiki/>d": "[[a]] ''b'' <ref> cd",
    "a\n{|\n|b\n{|\n|c\n|}\nd\n|}\ne<table><tr><td>f</table>g": "a\ne\ng",
    "{{tabellstart}}\n|-\n! a\n| b\n|}\nc": "c",
    "{|\n|a\n{{tabellslut}}\nb\n{|\n|c\n|}": "b",
    "a<br>b <span style='x'>c</span>d H<sub>2</sub>O 10<sup>6</sup>": "a b cd H2O 10 6",
    "1 < 2 och x<y, 3 > 2": "1 < 2 och x<y, 3 > 2",
    "1&nbsp;000 &aring;&#229; &amp;lt; R&D &copy": "1\u00a0000 åå &lt; R&D &copy",
    "__NOTOC__\n== Historia ==\n* a\n#: b\n----\nc": "a\nb\nc",
    "== Källor ==\n* a\n=== Böcker ===\n* b\nProsa.\n== Öar ==\n* c": "Prosa.\nc",
    "a {{b [[c]] d": "a b c d",
    "a <ref>b": "a b",
    "a <!-- b": "a",
    "a&nbsp b&amp;nbsp;c 1&ndash2": "a\u00a0 b\u00a0c 1–2",
    'a\n{{rad}}1||2\n{{rad}} b !! c\n{{rad}}a="b"|d\n{{rad}}colspan=2|e\nf | g!!': "a\nf | g!!",
}


@pytest.mark.parametrize(("wikitext", "prose"), EXAMPLES.items())
def test_example(wikitext, prose):
    assert plain_text(wikitext) == prose


UNKNOWN_TEMPLATES = {
    "Le pont est long. Il a ouvert le {{date|1|mai}} à {{unité|2|km}} du port. Fin.": (
        "Le pont est long. Fin."
    ),
    "{{Infobox\n|a=b}}\n{{Homonymes}}Le pont est long.{{sfn|A}} Il est beau{{sfn|B}}{{,}}.": (
        "Le pont est long. Il est beau."
    ),
    "{{Japonais|Tokyo}} est une ville. Elle est grande.": "Elle est grande.",
    "Elle est grande. {{nom|X}}, une ville, aussi.": "Elle est grande.",
    "[[Paris]] ({{API|paʁi}}) est une ville (grande).": "Paris est une ville (grande).",
    "Bâti au XIX{{e}} siècle. Il vient de l'{{pays|IT}}. Il mesure {{unité|2|m}}.": "",
    "Er kam am 3. {{Monat|5}} an. St. Louis hat {{EWZ|1}} Einwohner! Gut.": "Gut.",
    "Il dit {{lang|en|yes}} et<ref>{{a}}</ref> part. {{refnec}}": "Il dit yes et part.",
    "== Le {{s|XX}} ==\n* Né le {{date|1}}\n* Mort jeune": "Mort jeune",
    "[[Fichier:a.jpg|le {{date|1}}]] Le pont est long.": "Le pont est long.",
    "東京は{{読み|x}}にある。大きい。{{sfn|a}}古い。": "大きい。古い。",
}


@pytest.mark.parametrize(("wikitext", "prose"), UNKNOWN_TEMPLATES.items())
def test_a_sentence_that_lost_words_to_a_template_is_dropped(wikitext, prose):
    assert plain_text(wikitext, Wiki(knows_templates=False)) == prose


def test_quantities_are_no_years():
    wikitext = "1250 {{formatnum:1250}} {{convert|1100|to|1200.1234|m}} {{val|12345}}"
    prose = plain_text(wikitext, Wiki(groups_digits=True))
    assert prose.replace("\u00a0", "_") == "1250 1_250 1_100 to 1_200.1234 m 12345"


words = st.text("abcåäöé", min_size=1, max_size=6)
HIDING = [
    "{{{{okänd|a={}}}}}",
    "<ref>{}</ref>",
    "[[Fil:a.png|mini|{}]]",
    "\n{{|\n| {}\n|}}\n",
]
SHOWING = ["''{}''", "{{{{nowrap|{}}}}}", "<small>{}</small>", "{{{{lang|sv|{}}}}}"]


def _joined(parts):
    return " ".join(markup for markup, _ in parts), [word for _, shown in parts for word in shown]


def _wrapped(children):
    def wrap(form, parts):
        markup, shown = _joined(parts)
        if form.startswith("<ref>"):
            markup = re.sub("</?ref>", "", markup)  # References don't nest.
        return form.format(f" {markup} "), shown if form in SHOWING else []

    # A table can't be a template's argument.
    forms = st.sampled_from(HIDING[:-1] + SHOWING)
    return st.builds(wrap, forms, st.lists(children, min_size=1, max_size=3))


leaves = st.builds(
    lambda form, word: (form.format(word), [word]),
    st.sampled_from(["{}", "[[{}]]", "[[mål|{}]]", "[[w:mål|{}]]", "[http://x.se {}]"]),
    words,
)
inline = st.recursive(leaves, _wrapped, max_leaves=12)
tables = inline.map(lambda part: (HIDING[-1].format(part[0]), []))
MARKS = [
    *("{{a}}", "(", ")"),
    *("{{", "}}", "{{nowrap|", "[[", "]]", "[[Fil:", "{|", "|}", "|", "[", "]", "[http://a "),
    *("<ref>", "</ref>", "<ref ", "<!--", "-->", "<nowiki>", "<table>", "<b ", "<", ">", "<sup>"),
    *("'", "=", "\n", "&", "&#", "9", ";", ":", "_", "__A", "a", "ſ", " ", "http://", ".", "[[ab-"),
]


@given(st.lists(inline | tables, max_size=6))
def test_well_formed_markup_gives_exactly_its_visible_words(parts):
    markup, shown = _joined(parts)
    assert plain_text(markup).split() == shown


@given(st.lists(st.sampled_from(MARKS), max_size=40), st.booleans())
def test_broken_markup_spares_the_paragraph_before_it(marks, is_known):
    prose = plain_text("Ett [[stycke]].\n" + "".join(marks), Wiki(knows_templates=is_known))
    assert prose.split("\n")[0] == "Ett stycke."
    assert not {extractor.GAP, extractor.LOST} & set(prose)


@given(st.lists(words, min_size=1))
def test_plain_words_pass_through(sentence):
    assert plain_text(" ".join(sentence)) == " ".join(sentence)


@pytest.mark.parametrize(("opener", "closer"), [("{{nowrap|a ", "}}"), ("[[w:b|a ", "]]")])
def test_deep_nesting_is_cut_off(opener, closer):
    depth = 20_000
    words = plain_text(f"före {opener * depth}{closer * depth} efter").split()
    assert words[0] == "före"
    assert words[-1] == "efter"
    assert extractor.MAX_DEPTH <= words.count("a") <= extractor.MAX_DEPTH + 1


@pytest.mark.parametrize("mark", MARKS)
def test_a_long_run_of_unclosed_markup_ends(mark):
    """Quadratic time would take minutes. benchmarks/wikitext_growth.py measures the growth."""
    assert plain_text("Först.\n" + mark * 100_000).startswith("Först.")


@pytest.mark.parametrize("mark", ["({{a}}", "{{a}} ", "word. {{a}}", "( ", ".{{a}}", "word. a"])
def test_a_long_run_of_unknown_templates_ends(mark):
    wikitext = "Först.\n{{a}}" + mark * 50_000
    assert plain_text(wikitext, Wiki(knows_templates=False)).startswith("Först.")


def test_english_agrees_with_the_oracle():
    dump = datapath("enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2")
    with bz2.open(dump) as xml:
        texts = [text.text for text in etree.parse(xml).iter("{*}text")]
    pages = [text for text in texts if not text.upper().startswith("#REDIRECT")]
    assert min(agreement(pages[::3], plain_text)) >= 0.98


def test_swedish_agrees_with_the_oracle(data):
    samples = data / "samples/wikipedia"
    with gzip.open(samples / "svwiki_2011_wikitext.jsonl.gz") as lines:
        pages = [with_line_breaks(json.loads(line)["wikitext"]) for line in list(lines)[::10]]
    assert min(agreement(pages, plain_text)) >= 0.98
    article = (samples / "alfred_nobel.wiki").read_text(encoding="utf-8")
    assert min(agreement([article], plain_text)) >= 0.98
