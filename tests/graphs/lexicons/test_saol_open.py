import gzip
import json

import pytest

from ordrum.errors import UserError
from ordrum.graphs.lexicons.lexicon import Entry
from ordrum.graphs.lexicons.paradigms import spelled
from ordrum.graphs.lexicons.saol import read_saol_open


def row(marked, label, text="(null)", lemma=None, article=1):
    record = {
        "normaliserat_ord": lemma or spelled(marked),
        "ordkl": label if text == "(null)" else f"{label} <i>{text}</i>"[:30],
        "subnr": article,
        "text": text,
        "ord": marked,
    }
    return json.dumps(record, ensure_ascii=False)


@pytest.fixture
def read(tmp_path):
    def read_rows(*rows):
        path = tmp_path / "saol.jsonl"
        path.write_text("\n".join(rows), encoding="utf-8")
        return list(read_saol_open(path))

    return read_rows


def forms_of(entries, headword):
    return {form for entry in entries if entry.headword == headword for form in entry.forms}


def test_an_entry_has_its_class_forms_and_parts(read):
    entries = read(
        row("<sup>1</sup>blå·bärs|mos", "s.", "+et"), row("o-", "i sms."), row("Mora", "namn")
    )
    assert entries == [
        Entry("blåbärsmos", "noun", ("blåbärsmoset", "blåbärsmosets"), ("blåbärs", "mos")),
        Entry("o-", "affix"),
        Entry("Mora", "name", ("Moras",)),
    ]


def test_a_variant_joins_its_own_homograph_and_has_an_entry_too(read):
    first, second, variant = read(
        row("<sup>1</sup>sjal", "s.", "+et", article=1),
        row("<sup>2</sup>sjal", "s.", "+en", article=2),
        row("schal", "s.", "+en", lemma="sjal", article=2),
    )
    assert "schal" not in first.forms
    assert {"sjalen", "schal", "schalen"} <= set(second.forms)
    assert variant == Entry("schal", "noun", ("schalen", "schals", "schalens"))


def test_a_cross_reference_joins_the_homograph_that_it_fits(read):
    noun, verb = read(
        row("<sup>1</sup>gå", "s.", "+et"),
        row("<sup>2</sup>gå", "v.", "gick, gått, pres. går"),
        row("gick", "(hv)", lemma="gå"),
        row("ginge", "(hv)", lemma="gå"),
    )
    assert "ginge" in verb.forms
    assert not {"gick", "ginge"} & set(noun.forms)


def test_a_phrase_keeps_its_particle_and_lends_its_verb_only_if_that_has_no_entry(read):
    entries = read(
        row("sopa", "v.", "+de +t"),
        row("sopa upp", "ptv.", "+de +t"),
        row("morna sig", "rxv.", "+de +t"),
    )
    assert [entry.headword for entry in entries] == ["sopa", "sopa upp", "morna sig", "morna"]
    assert forms_of(entries, "sopa upp") == {"sopade upp", "sopat upp", "sopar upp", "sopande upp"}
    assert forms_of(entries, "morna") == {"mornade", "mornat", "mornar", "mornande"}


@pytest.mark.parametrize(
    ("own", "rival", "lost"),
    [
        (("kur", "s.", "+en +er"), ("kurs", "s.", "+en"), {"kurs"}),
        (("ho", "s.", "+n +ar"), ("hon", "pron."), {"hon", "hons"}),
        (("so", "s.", "+n"), ("son", "s.", "+en"), {"son", "sons"}),
        (("sitta", "v.", "satt, suttit"), ("sin", "pron.", "sitt sina"), {"sitt"}),
        (("sid", "adj.", "sitt +a"), ("sin", "pron.", "sitt sina"), {"sitt"}),
        (("mänga", "v.", "mängde mängt"), ("mängd", "s.", "+en"), {"mängd"}),
        (("grann", "adj.", "grant +a"), ("granne", "s.", "+n"), {"granne", "grannes"}),
        (("kala", "v.", "+de +t"), ("kalas", "s.", "+et"), {"kalas"}),
        (("kräva", "v.", "krävde krävt"), ("kräv·as", "v.", "krävdes krävts"), set()),
        (("peng", "s.", "+en +ar"), ("peng·ar", "s. pl."), set()),
    ],
)
def test_a_spelling_goes_to_the_likelier_word(read, own, rival, lost):
    alone = forms_of(read(row(*own)), own[0])
    assert alone - forms_of(read(row(*own), row(*rival)), own[0]) == lost


def test_a_noun_that_enters_more_compounds_keeps_its_form(read):
    entries = read(row("bok", "s.", "+en"), row("boken", "adj."), row("bok|mal", "s.", "+en"))
    assert "boken" in forms_of(entries, "bok")


def test_bom_crlf_blank_lines_and_compression_change_nothing(read, tmp_path):
    rows = [row("ö", "s.", "+n +ar"), row("ro", "s.", "+n")]
    path = tmp_path / "saol.jsonl.gz"
    path.write_bytes(gzip.compress(("\r\n\r\n".join(rows) + "\r\n").encode("utf-8-sig")))
    assert list(read_saol_open(path)) == read(*rows)


@pytest.mark.parametrize(
    "line", ["<html>", "[]", "{}", row("ö", "s.")[:-9], row("ö", "s.").replace('"s."', "null")]
)
def test_a_foreign_line_is_named(read, line):
    with pytest.raises(UserError, match=r"saol\.jsonl, line 2: this is no row"):
        read(row("å", "s."), line)


def test_a_row_without_a_headword_is_named(read):
    with pytest.raises(UserError, match="line 1: the row has no headword"):
        read(row("<sup>1</sup>|", "v.", lemma="gå"))


def test_an_empty_file_is_refused(read):
    with pytest.raises(UserError, match=r"saol\.jsonl: the file has no entries"):
        read()
