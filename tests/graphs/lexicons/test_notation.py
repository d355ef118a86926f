import pytest

from ordrum.graphs.lexicons.paradigms import CUT_AT, compound_parts, read_notation, spelled


def forms(text, marked, **options):
    return [form.text for form in read_notation(text, marked, **options).forms]


@pytest.mark.parametrize(
    ("marked", "word", "parts"),
    [
        ("<sup>2</sup>sol·ros|frö", "solrosfrö", ("solros", "frö")),
        ("glass|strut", "glasstrut", ("glass", "strut")),
        ("natt·tågs|res·a", "nattågsresa", ("nattågs", "resa")),
        ("sjö|ö", "sjöö", ("sjö", "ö")),
        ("kart·ong", "kartong", ()),
    ],
)
def test_marks_leave_the_spelling_and_the_parts(marked, word, parts):
    assert (spelled(marked), compound_parts(marked)) == (word, parts)


@pytest.mark.parametrize(
    ("marked", "text", "expected"),
    [
        ("mos·aik", "(null)", []),
        ("tak", "+et; pl. +", ["taket", "tak"]),
        ("mås|and", "+en -änder", ["måsanden", "måsänder"]),
        ("glass|skopa", "+n -skopor", ["glasskopan", "glasskopor"]),
        ("om|be·stämma", "-bestämde", ["ombestämde"]),
        ("kring|be·sjunga", "-sjöng", ["kringbesjöng"]),
        ("omsluta", "-slöt, -slutit", ["omslöt", "omslutit"]),
        ("om|säga", "-sade, sagt", ["omsade", "omsagt"]),
        ("garage", "+t [-a>$et]; pl. + H +s", ["garaget", "garage", "garages"]),
        ("usb", "+:t el. vard. +:n", ["usb:t", "usb:n"]),
        ("hur|dan", "-t -a", ["hurdant", "hurdana"]),
        ("båt|radio", "+n; i: pl. kan: användas: +apparater", ["båtradion"]),
        ("solo", "+t; pl. +n el. (mest: om: musik:) soli", ["solot", "solon", "soli"]),
    ],
)
def test_short_forms_are_written_out(marked, text, expected):
    assert forms(text, marked) == expected


def test_a_variant_takes_the_notation_after_the_underscore():
    text = "+en +ar _ +n -kubbar"
    assert forms(text, "ek|kubb") == ["ekkubben", "ekkubbar"]
    assert forms(text, "ek|kubbe", variant=True) == ["ekkubben", "ekkubbar"]


def test_a_cut_anywhere_yields_no_half_word():
    text = "-bar [ba>r], -burit, -buren -buret -burna, pres. -bär el. åld. -bärer"
    whole = forms(text, "hem|bära")
    for kept in range(1, CUT_AT + 1):
        notation = read_notation(text[:kept].rjust(CUT_AT), "hem|bära")
        found = [form.text for form in notation.forms]
        assert notation.cut
        assert found == whole[: len(found)]
    assert len(found) == 5
