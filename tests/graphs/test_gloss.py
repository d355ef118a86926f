import pytest

from ordrum.graphs.lexicons.lexicon import Entry
from ordrum.graphs.relations.gloss import Gloss, frequency_weights
from ordrum.graphs.settings import GraphSettings
from ordrum.text.policy import TextPolicy

COUNTS = {"en": 400_000, "och": 300_000, "djur": 299_700, "hund": 100, "valp": 100, "ung": 100}


def test_the_commonest_words_are_left_out_and_frequent_words_and_rare_senses_weigh_less():
    entries = [
        Entry("valp", definitions=("en ung hund",)),
        Entry("hund", definitions=("djur",), senses=(("hund", 2),)),
        Entry("vovve", definitions=("hund",)),
    ]
    links = Gloss(GraphSettings(relation="gloss"), TextPolicy("sv"), COUNTS).links(entries)
    assert {link[:2]: link.weight for link in links} == pytest.approx(
        {("valp", "ung"): 0.5, ("valp", "hund"): 0.5, ("hund", "djur"): 0.5 * 100 / 299_800}
    )


def test_no_word_is_commonest_where_all_are_as_common():
    assert all(frequency_weights(dict.fromkeys("abcd", 1)).values())
