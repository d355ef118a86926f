import json

import pytest
from saol_site import APP_SHELL, answer, article

from ordrum.errors import UserError
from ordrum.graphs.lexicons.lexicon import Entry
from ordrum.graphs.lexicons.pages.parsing import parse_answer


def test_an_answer_gives_its_entries_without_markup():
    definition = 'litet <i>ut\u00adrymme</i><br>i <a href="x"><sup>1</sup>hus 2</a> &amp; båt'
    articles = [
        article("sov|al·kov", definition, ["sovalkov", "<b>sovalkoven</b>"]),
        {"ortografi": "gick", "ingångstyp": "se under", "huvudlemma": "gå"},
        {"ortografi": "ge upp", "ingångstyp": "partikelverb", "huvudbetydelser": [{}]},
        {"ortografi": "tv", "böjningstabell": None, "variantformer": [{"ordled": "te·ve"}]},
    ]
    entries = [
        Entry(
            "sovalkov", "noun", ("sovalkoven",), ("sov", "alkov"), ("litet utrymme i hus & båt",)
        ),
        Entry("ge upp", "verb"),
        Entry("tv", "other", ("teve",)),
    ]
    assert parse_answer(answer(articles, total=9), "a.json") == (entries, 4, 9)


def test_no_hits_is_a_miss():
    assert parse_answer(answer([]), "a.json") == ([], 0, 0)


@pytest.mark.parametrize(
    "text",
    [
        APP_SHELL,
        "",
        "[]",
        '{"saol": {"error": "busy"}}',
        json.dumps({"saol": json.loads(answer([]))["saol"] | {"timed_out": True}}),
        answer([], total=2),
        answer([{"ordklass": "verb"}]),
        answer([{"ortografi": "hund", "huvudbetydelser": "ett djur"}]),
        answer([article("hund", "ett djur", [])])[:-9],
    ],
)
def test_anything_else_is_an_error(text):
    with pytest.raises(UserError, match=r"a\.json: "):
        parse_answer(text, "a.json")
