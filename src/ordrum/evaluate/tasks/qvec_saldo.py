"""QVEC-CCA on Swedish word forms and SALDO's top descriptors, after Fallgren et al. (2016)."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ordrum.errors import UserError
from ordrum.evaluate.oracles import ROOT, Oracle, shares, top_descriptors, write_oracle
from ordrum.evaluate.result import ALPHABETICAL, Result
from ordrum.evaluate.task import Context, known_vectors
from ordrum.evaluate.tasks.qvec import Qvec, cca_scores
from ordrum.graphs.lexicons.lexicon import Entry
from ordrum.graphs.lexicons.saldo import Saldo, Sense, read_senses
from ordrum.graphs.lexicons.saol import Saol
from ordrum.io.cache import Cache
from ordrum.io.files import open_text
from ordrum.registry import register
from ordrum.system import collector_paused

if TYPE_CHECKING:
    from ordrum.vectors.vectors import Vectors

FORMS = 13_000
"""The number of word forms to score, as in Fallgren et al.'s oracle. A score depends on it."""
_INFLECTED = ("noun", "verb", "adjective", "name")
"""The word classes on which SALDO and SAOL agree. They divide the rest differently."""


def saldo_forms_oracle(senses: Mapping[str, Sense], paradigms: Iterable[Entry]) -> Oracle:
    """Build an oracle of each lower-case word form's share of each SALDO class.

    Each sense that a form can have counts once.
    """
    forms: dict[tuple[str, str], set[str]] = defaultdict(set)
    for entry in paradigms:
        forms[_lemma(entry.headword, entry.word_class)].update(entry.forms)
    classes = top_descriptors((name, s.primary) for name, s in senses.items() if s.primary)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for name, sense in senses.items():
        if name in classes and sense.word_class != "affix":
            inflected = (forms.get(_lemma(form, sense.word_class), ()) for form in sense.forms)
            for form in {form.lower() for form in set(sense.forms).union(*inflected)}:
                if form.isalpha():
                    counts[form][classes[name]] += 1
    return shares(counts)


def _lemma(headword: str, word_class: str) -> tuple[str, str]:
    return headword, word_class if word_class in _INFLECTED else "other"


@register
class QvecSaldo(Qvec):
    name = "qvec-saldo"
    title = "QVEC-CCA on SALDO"
    is_default = False
    downloads = {"sv": [Saldo.file, Saol.file]}
    built_from = ("saldo", "saol.forms")

    @classmethod
    def test_sets(cls, is_listed: bool, settings: Any) -> list[Self]:
        return [replace(test, source="saldo") for test in super().test_sets(is_listed, settings)]

    @collector_paused()
    def prepare(self, output: Path, cache: Cache, threads: int) -> None:
        """Build the oracle from SALDO and SAOL, which takes about 15 seconds and 600 MB."""
        saldo, saol = self.paths
        if not (oracle := saldo_forms_oracle(read_senses(saldo), Saol().entries(saol))):
            raise UserError(f"{saldo}: no word's descriptors lead to {ROOT}. Is it cut short?")
        write_oracle(output, oracle)

    def score(self, vectors: "Vectors", context: Context) -> Result:
        """Score the vectors' most frequent forms, as Fallgren et al. took those of a corpus."""
        assert context.prepared
        with open_text(context.prepared) as lines:
            rows = (line.partition("\t") for line in lines)
            known = {form: weights for form, _, weights in rows if form in vectors.index}
        variant = self.variant()
        if len(known) > FORMS and vectors.is_alphabetical:
            scores, items = cca_scores(variant.name, {}, {}, {}, FORMS)
            return Result().add(variant, (replace(s, note=ALPHABETICAL) for s in scores), items)
        # In the alphabet's order, so that the interval doesn't depend on how ties were ranked.
        forms = sorted(islice(filter(known.__contains__, vectors.index), FORMS))
        oracle = {form: json.loads(known[form]) for form in forms}
        entries = {form: [form] for form in forms}
        found = cca_scores(variant.name, oracle, entries, known_vectors(vectors, forms), FORMS)
        return Result().add(variant, *found)
