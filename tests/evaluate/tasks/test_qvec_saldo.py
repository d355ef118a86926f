from itertools import product

import numpy as np
import pytest

from ordrum import Entry, Vectors
from ordrum.evaluate.oracles import write_oracle
from ordrum.evaluate.result import ALPHABETICAL
from ordrum.evaluate.task import Context
from ordrum.evaluate.tasks.qvec import Qvec
from ordrum.evaluate.tasks.qvec_saldo import QvecSaldo, saldo_forms_oracle
from ordrum.graphs.lexicons.saldo import Saldo, Sense, read_senses

SENSES = {
    "PRIM..1": ((), "other", None),
    "leva..1": ((), "verb", "PRIM..1"),
    "ha..1": (("ha",), "verb", "PRIM..1"),
    "djur..1": (("djur",), "noun", "leva..1"),
    "får..1": (("får",), "noun", "djur..1"),
    "få..1": (("få",), "verb", "ha..1"),
    "få..2": (("få",), "verb", "ha..1"),
    "få_se..1": (("få se",), "verb", "ha..1"),
    "Bo..1": (("Bo",), "name", "leva..1"),
    "sam..1": (("sam",), "affix", "ha..1"),
    "ring..1": (("ring",), "noun", "ring..1"),
}
PARADIGMS = [
    Entry("får", "noun", ("fåret",)),
    Entry("få", "verb", ("får", "fick")),
    Entry("få", "adjective", ("färre",)),
    Entry("ring", "noun", ("ringen",)),
]


def test_a_form_is_shared_among_the_senses_of_its_lemmas():
    senses = {name: Sense(*fields, ()) for name, fields in SENSES.items()}
    assert saldo_forms_oracle(senses, PARADIGMS) == {
        **{form: {"ha..1": 1} for form in ["ha", "få", "fick"]},
        **{form: {"leva..1": 1} for form in ["djur", "fåret", "bo"]},
        "får": {"leva..1": 1 / 3, "ha..1": 2 / 3},
    }


@pytest.mark.parametrize(("most", "covered"), [(100, 100), (1000, 180)])
def test_the_most_frequent_forms_are_scored(tmp_path, monkeypatch, most, covered):
    monkeypatch.setattr("ordrum.evaluate.tasks.qvec_saldo.FORMS", most)
    random = np.random.default_rng(1)
    words = random.permutation(["".join(w) for w in product("abcdeö", repeat=3)]).tolist()
    vectors = Vectors(words, random.normal(size=(len(words), 4)))
    known = [word for word in words if word[0] != "a"]
    write_oracle(tmp_path / "all", {word: {word[1]: 1} for word in [*known, "saknas"]})
    write_oracle(tmp_path / "some", {word: {word[1]: 1} for word in known[:most]})
    ours, expected = (
        kind(test="t", language="sv").score(vectors, Context(prepared=tmp_path / file)).scores[0]
        for kind, file in ((QvecSaldo, "all"), (Qvec, "some"))
    )
    assert (ours.value, ours.low) == (expected.value, expected.low)
    assert (ours.covered, ours.total) == (covered, most)


@pytest.mark.parametrize("most", [100, 216])
def test_alphabetical_forms_are_scored_only_if_all_are_taken(tmp_path, monkeypatch, most):
    monkeypatch.setattr("ordrum.evaluate.tasks.qvec_saldo.FORMS", most)
    words = ["".join(w) for w in product("abcdeö", repeat=3)]
    vectors = Vectors(words, np.random.default_rng(1).normal(size=(216, 4)))
    write_oracle(tmp_path / "all", {word: {word[1]: 1} for word in words})
    found = QvecSaldo(test="t", language="sv").score(vectors, Context(prepared=tmp_path / "all"))
    assert (found.scores[0].value is None) == (found.scores[0].note == ALPHABETICAL) == (most < 216)


def test_the_real_oracle_has_the_thesiss_41_classes(data):
    oracle = saldo_forms_oracle(read_senses(data / "mirror" / Saldo.file), [])
    assert len({name for weights in oracle.values() for name in weights}) == 41
