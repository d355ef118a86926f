"""The open SAOL 14 file: one JSON object a line, with compound marks and short notation."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from ordrum.errors import UserError
from ordrum.graphs.lexicons.lexicon import Entry, Lexicon
from ordrum.graphs.lexicons.paradigms import (
    COMMON,
    RARE,
    S_FORM,
    Paradigm,
    adjective_paradigm,
    compound_parts,
    name_paradigm,
    noun_paradigm,
    plural_noun_paradigm,
    ranked,
    read_notation,
    spelled,
    verb_paradigm,
)
from ordrum.io.files import numbered_lines
from ordrum.registry import register

TEXTS = itemgetter("normaliserat_ord", "ord", "ordkl", "text")
CROSS_REFERENCE = "(hv)"
FORMS_WITH_ENTRIES = ("s. pl.", "s. best.", "interj.")
"""SAOL's labels for headwords that are also another word's forms, such as pengar and järnvägar."""
WORD_CLASSES = {
    "s.": "noun",
    "v.": "verb",
    "v.,": "verb",
    "ptv.": "verb",
    "rxv.": "verb",
    "adj.": "adjective",
    "adv.": "adverb",
    "namn": "name",
}


class SaolRow(NamedTuple):
    """The fields that are used of one line in the open SAOL file."""

    lemma: str
    marked: str
    label: str
    notation: str
    article: str
    """The article's number, which the spellings of one homograph share."""


class Article(NamedTuple):
    """A headword of SAOL, with its compound parts and inflected forms written out."""

    headword: str
    word_class: str
    parts: tuple[str, ...]
    paradigm: Paradigm
    row: SaolRow


@register
class Saol(Lexicon):
    name = "saol"
    language = "sv"
    file = "saol14-faksimil.jsonl"
    has = ("forms", "parts")

    def entries(self, path: Path) -> Iterator[Entry]:
        return read_saol_open(path)


def read_saol_open(path: Path) -> Iterator[Entry]:
    """Read the open SAOL file into an entry for each homograph and variant spelling.

    A form is left out where its spelling is more readily another word: kurs is not given as
    the genitive of kur, nor hon as the definite of ho.
    """
    rows = list(_rows(path))
    articles = [_article(row) for row in rows if row.label != CROSS_REFERENCE]
    articles += _verbs_of_phrases(articles)
    _drop_other_words(articles)
    _join_variants(articles)
    _join_cross_references(articles, [row for row in rows if row.label == CROSS_REFERENCE])

    best: Paradigm = {}
    for article in articles:
        for form, rank in article.paradigm.items():
            if rank == COMMON or (rank == S_FORM and form not in best):
                best[form] = rank
    for headword, word_class, parts, paradigm, _ in articles:
        for form in [
            f for f, rank in paradigm.items() if rank != COMMON and rank > best.get(f, rank)
        ]:
            _drop(form, paradigm)
        paradigm.pop(headword, None)
        yield Entry(headword, word_class, tuple(paradigm), parts)


def _rows(path: Path) -> Iterator[SaolRow]:
    empty = True
    for number, line in numbered_lines(path):
        if line.isspace():
            continue
        try:
            record = json.loads(line)
            lemma, marked, label, notation = map(str.lstrip, TEXTS(record))
            label = label.partition("<i>")[0].strip()
            row = SaolRow(lemma, marked, label, notation, str(record["subnr"]))
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise UserError(
                f"{path}, line {number}: this is no row of the open SAOL file, which has "
                "one JSON object a line, with normaliserat_ord, ord, ordkl, text and subnr."
            ) from error
        if not row.lemma or not any(map(str.isalnum, row.marked.rpartition(">")[2])):
            raise UserError(f"{path}, line {number}: the row has no headword.")
        empty = False
        yield row
    if empty:
        raise UserError(f"{path}: the file has no entries.")


def _verbs_of_phrases(articles: list[Article]) -> list[Article]:
    """Make articles for the verbs that SAOL lists only in a phrase, such as bete in bete sig."""
    verbs = [article for article in articles if article.word_class == "verb"]
    known = {verb.headword for verb in verbs}
    found = []
    for verb in verbs:
        word = verb.headword.split()[0]
        if word not in known:
            known.add(word)
            row = verb.row._replace(
                lemma=verb.row.lemma.split()[0], marked=verb.row.marked.split()[0]
            )
            found.append(_article(row))
    return found


def _drop_other_words(articles: list[Article]) -> None:
    """Drop a true form where the headword of the same spelling is the likelier reading.

    The number of compounds that a word enters stands in for its frequency: son outweighs so,
    but bok outweighs the adjective boken.
    """
    compounds = Counter(part for article in articles for part in article.parts)
    pronouns = [article for article in articles if article.row.label.startswith("pron.")]
    pronoun_forms = {form for p in pronouns for form in p.paradigm if form != p.headword}
    lemmas = [a for a in articles if not a.row.label.startswith(FORMS_WITH_ENTRIES)]
    function_words = {a.headword for a in lemmas if a.word_class in ("adverb", "other")}
    headwords = {a.headword for a in lemmas}
    nouns = {a.headword for a in lemmas if a.word_class == "noun"}

    for headword, word_class, _, paradigm, _ in articles:
        if word_class == "noun":
            rivals = headwords.intersection(paradigm)
            others = (rivals & function_words) | pronoun_forms.intersection(paradigm)
        elif word_class == "verb":  # Weak past participles: månad, mängd, skydd.
            rivals = {f for f in nouns.intersection(paradigm) if f[-1] == "d"}
            rivals, others = {f for f in rivals if f + "e" in paradigm}, set()
        elif word_class == "adjective":
            rivals, others = set(), pronoun_forms.intersection(paradigm)
        else:
            continue
        others.update(form for form in rivals if compounds[form] >= compounds[headword])
        for form in others - {headword}:
            _drop(form, paradigm)


def _drop(form: str, paradigm: Paradigm) -> None:
    """Remove a form and its genitive from a paradigm."""
    paradigm.pop(form, None)
    if paradigm.get(form + "s") == RARE:
        del paradigm[form + "s"]


def _join_variants(articles: list[Article]) -> None:
    """Add the other spellings of each headword, with their forms, to its paradigm."""
    variants = defaultdict(list)
    for article in articles:
        if article.headword != article.row.lemma:
            variants[article.row.lemma, article.row.article].append(article)
    for article in articles:
        for variant in variants.get((article.headword, article.row.article), ()):
            for form, rank in variant.paradigm.items():
                article.paradigm.setdefault(form, rank)


def _join_cross_references(articles: list[Article], references: list[SaolRow]) -> None:
    """Add cross-referenced forms to their headword's paradigm.

    A reference names no homograph, so it goes to the one that has most of the referring forms.
    """
    forms_of = defaultdict(list)
    for row in references:
        forms_of[row.lemma].append(spelled(row.marked))
    homographs = defaultdict(list)
    for article in articles:
        if article.headword in forms_of:
            homographs[article.headword].append(article.paradigm)
    for headword, paradigms in homographs.items():
        forms = forms_of[headword]
        likeliest = max(paradigms, key=lambda paradigm: len(paradigm.keys() & forms))
        for form in forms:
            for paradigm in [p for p in paradigms if form in p] or [likeliest]:
                paradigm[form] = paradigm[headword]


def _article(row: SaolRow) -> Article:
    headword = spelled(row.marked)
    word_class = WORD_CLASSES.get(row.label.partition(" ")[0], "other")
    if headword.startswith("-") or headword.endswith("-"):
        return Article(headword, "affix", (), ranked([headword]), row)
    paradigm = _paradigm(row, headword, word_class)
    return Article(headword, word_class, compound_parts(row.marked), paradigm, row)


def _paradigm(row: SaolRow, headword: str, word_class: str) -> Paradigm:
    label, variant = row.label, headword != row.lemma
    if word_class == "verb":
        verb, space, rest = row.marked.partition(" ")
        notation = read_notation(row.notation, verb, variant=variant)
        paradigm = verb_paradigm(spelled(verb), notation, transitive=label != "rxv." and not space)
        if space:
            return {f"{form} {spelled(rest)}": rank for form, rank in paradigm.items()}
        return paradigm

    notation = read_notation(row.notation, row.marked, variant=variant)
    if " " in headword:
        # A form that is written out as several words can't be told from several forms.
        notation = notation._replace(forms=tuple(f for f in notation.forms if " " in f.text))
    if word_class == "name" or label in ("s. best.", "s. pl. best."):
        return name_paradigm(headword, notation)
    if label == "s. pl.":
        return plural_noun_paradigm(headword, notation)
    if word_class == "noun":
        return noun_paradigm(headword, notation)
    if word_class == "adjective" or label == "adv. och adj.":
        return adjective_paradigm(headword, notation)
    return ranked([headword, *(form.text for form in notation.forms)])
