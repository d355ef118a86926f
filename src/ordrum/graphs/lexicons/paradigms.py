"""Expanding SAOL's short notation, such as `+en; pl. -män`, to all the forms of a Swedish word."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import NamedTuple

CUT_AT = 50
"""The length at which the open SAOL file cuts a notation off, even inside a word."""

SLOT_LABELS = frozenset(
    {"pl.", "best.", "n.", "mask.", "gen.", "komp.", "superl."}
    | {"pres.", "pret.", "sup.", "imper.", "part.", "konjunktiv:"}
)
ALTERNATIVE_MARKS = frozenset({"el.", "ibl.", "H", "konjunktiv:"})

HOMOGRAPH_NUMBER = re.compile(r"<sup>\d+</sup>")
TRIPLE_CONSONANT = re.compile(r"·([^\Waeiouyåäö])(?<=\1\1·\1)")
PRONUNCIATION_OR_TAG = re.compile(r"\[[^\]]*\]?|</?k>")
TOKEN = re.compile(r"[,;]|[^\s,;]+")
FORM = re.compile(r"\+|[+-]?:?\w(?:[\w:'-]*\w)?")
WITHOUT_UMLAUT = str.maketrans("äåöy", "aaou")
COMPARED_WITH_MER = re.compile(r"[aeiouyåäö].*(?<!fr)(isk|ad)$")
VOWELS = "aeiouyåäöé"
SLOTS_BY_POSITION = ("pret.", "sup.", "part.")
PRESENT_IS_STEM = re.compile(r"[aeiouyåäö][rl]$")

COMMON = 0
S_FORM = 1
"""The rank of passives, and of the forms of verbs such as hoppas."""
RARE = 2
"""The rank of genitives, imperatives, masculines and regular comparison."""

Paradigm = dict[str, int]
"""A word's forms, each with a rank. A shared spelling goes to the words that rank it lowest."""


class Form(NamedTuple):
    """An inflected form that SAOL's notation lists."""

    text: str
    label: str
    """The form's grammatical label, such as `best. pl.`, or empty if its position tells."""
    position: int
    """The form's place in the notation, from 0. Alternative forms share one."""


class Notation(NamedTuple):
    forms: tuple[Form, ...]
    cut: bool
    """Whether the file cut the notation off, so that more forms may have followed."""


@lru_cache(maxsize=16)
def spelled(marked: str) -> str:
    """Strip SAOL's marks from a word: `<sup>1</sup>till|låta` becomes `tillåta`."""
    if "<" in marked:
        marked = HOMOGRAPH_NUMBER.sub("", marked)
    return TRIPLE_CONSONANT.sub("", marked.replace("|", "·")).replace("·", "")


def compound_parts(marked: str) -> tuple[str, ...]:
    """Split a compound at its bar into two parts. A word without a bar has none."""
    left, bar, right = marked.partition("|")
    return (spelled(left), spelled(right)) if bar else ()


def read_notation(text: str, marked: str, *, variant: bool = False) -> Notation:
    """Write out the forms that SAOL's notation `text` lists for a headword.

    A variant spelling takes the notation after `_`, where it has one of its own.
    """
    spellings, cut = _parse(text)
    headword = spelled(marked)
    forms = []
    for short, label, position in spellings[-1 if variant else 0]:
        if short[0] == "+":
            whole = headword + short[1:]
        elif short[0] == "-":
            whole = _replace_tail(marked, short[1:])
        elif _lacks_hyphen(short, marked):
            whole = _replace_tail(marked, short)
        else:
            whole = short
        forms.append(Form(whole, label, position))
    return Notation(tuple(forms), cut)


@lru_cache(maxsize=4096)
def _parse(text: str) -> tuple[tuple[tuple[Form, ...], ...], bool]:
    whole = text
    if len(text) == CUT_AT:
        whole = re.sub(r"[^\s,;\]]+$", "", text)
    spellings = PRONUNCIATION_OR_TAG.sub("", whole).split("_")
    # One character less is a cut after a space, which the file has trimmed.
    return tuple(map(_short_forms, spellings)), len(text) >= CUT_AT - 1


def _short_forms(text: str) -> tuple[Form, ...]:
    forms = []
    labels: list[str] = []
    label, position = "", -1
    alternative = substitute = False
    for token in TOKEN.findall(text):
        if token in ",;":
            labels, label = [], ""
            alternative = substitute = False
        elif token == "saknas:":
            position += 1
        elif token == "användas:":
            substitute = True  # Another word fills the gap: radioapparater for radio.
        elif token in SLOT_LABELS or token in ALTERNATIVE_MARKS:
            alternative |= token in ALTERNATIVE_MARKS
            if token in SLOT_LABELS:
                labels.append(token)
        elif token != "(null)" and FORM.fullmatch(token) and not substitute:
            label = " ".join(labels) or label
            position += not alternative
            forms.append(Form(token, label, position))
            labels, alternative = [], False
    return tuple(forms)


def _lacks_hyphen(form: str, marked: str) -> bool:
    """Tell whether a form is a last part that lost its hyphen, as `sagt` under av|säga has."""
    last_part = marked.partition("|")[2]
    return last_part[:1] == form[0] and not form.startswith(spelled(marked)[:2])


def _replace_tail(marked: str, tail: str) -> str:
    """Replace a word's last part with `tail`: at the bar or, failing that, where it fits best."""
    left, bar, right = marked.partition("|")
    if bar and right[:3].replace("·", "") == tail[:3]:
        return spelled(left + bar + tail)
    marked = HOMOGRAPH_NUMBER.sub("", marked)
    if len(tail) == 1:
        return spelled(marked) + tail
    plain = tail.translate(WITHOUT_UMLAUT)

    def fit(start: int) -> tuple[int, bool, int]:
        old = spelled(marked[start:]).translate(WITHOUT_UMLAUT)
        return sum(takewhile(bool, map(str.__eq__, old, plain))), marked[start - 1] == "|", start

    if bar and right[:1].translate(WITHOUT_UMLAUT) == plain[0]:
        starts = [found.end() for found in re.finditer(r"[|·-]", marked)]
    else:
        starts = [start for start in range(1, len(marked)) if marked[start] not in "|·"]
    return spelled(marked[: max(starts, key=fit, default=0)] + tail)


def ranked(
    common: Iterable[str] = (), s_forms: Iterable[str] = (), rare: Iterable[str] = ()
) -> Paradigm:
    paradigm = dict.fromkeys(common, COMMON)
    for form in s_forms:
        paradigm.setdefault(form, S_FORM)
    for form in rare:
        paradigm.setdefault(form, RARE)
    return paradigm


def with_s(forms: Iterable[str]) -> list[str]:
    """Make genitives or passives by adding s. A form that ends in an s sound is skipped."""
    return [form + "s" for form in forms if form[-1] not in "sxz"]


def adjective_paradigm(headword: str, notation: Notation) -> Paradigm:
    listed = [form.text for form in notation.forms]
    superlatives = [form.text for form in notation.forms if form.label == "superl."]
    superlatives += [b for a, b in pairwise(listed) if a.endswith("re") and b.endswith("st")]
    irregular = any(form.label == "komp." for form in notation.forms) or bool(superlatives)
    stems = [form[:-1] for form in listed if form.endswith("a") and form != headword]

    common = [headword, *listed]
    rare = [stem + "e" for stem in stems]
    rare += with_s([*rare, *(form for form in listed if form.endswith(("a", "ade")))])
    for superlative in superlatives:
        if superlative.endswith("st"):
            takes_e_alone = superlative.endswith("ast")
            common += [superlative + ending for ending in ("e" if takes_e_alone else "ae")]
    gradable = any(form.position == 0 and form.label != "best." for form in notation.forms)
    if gradable and not irregular and not COMPARED_WITH_MER.search(headword):
        rare += [stem + ending for stem in stems for ending in ("are", "ast", "aste")]
    return ranked(common, rare=rare)


def noun_paradigm(headword: str, notation: Notation) -> Paradigm:
    definite, plurals, definite_plurals = [], [], []
    for text, label, position in notation.forms:
        if label == "best. pl.":
            definite_plurals.append(text)
        elif label == "pl." or (not label and position > 0):
            plurals.append(text)
        else:
            definite.append(text)
    neuter = any(form.endswith("t") and form != headword for form in definite)
    for plural in plurals:
        # A listed definite plural replaces the rule, but says nothing of a second, regular plural.
        if not definite_plurals or (plural != headword and plural.endswith("r")):
            definite_plurals += _definite_plural(headword, plural, neuter)
    inflected = [form for form in definite + plurals + definite_plurals if form != headword]
    genitives = with_s([headword, *inflected]) if notation.forms else []
    if genitives[:1] == [headword + "s"] and any(f.startswith(headword + ":") for f in inflected):
        genitives[0] = headword + ":s"
    return ranked([headword, *inflected], rare=genitives)


def plural_noun_paradigm(headword: str, notation: Notation) -> Paradigm:
    """Inflect a noun that has no singular, such as kläder."""
    definite = [form.text for form in notation.forms]
    if not definite and headword.endswith(("ar", "er", "or")):
        definite = [headword + "na"]
    elif not definite and headword.endswith(("anden", "enden", "gon")):
        definite = [headword + ("en" if headword.endswith("gon") else "a")]
    return ranked([headword, *definite], rare=with_s([headword, *definite]))


def name_paradigm(headword: str, notation: Notation) -> Paradigm:
    """Inflect a name, or a noun that is always definite."""
    forms = [headword, *(form.text for form in notation.forms)]
    return ranked(forms, rare=with_s(forms))


def _definite_plural(headword: str, plural: str, neuter: bool) -> list[str]:
    if plural != headword:
        if plural.endswith("r"):
            return [plural + "na"]
        if plural in (headword + "n", headword + "en", headword + ":n"):
            return [plural + "a"]
        return []  # English and Latin plurals have no definite form.
    if neuter:
        if plural[-1] == "e":
            return [plural + "n"]
        return [] if plural[-1] in VOWELS else [plural + "en"]
    if plural.endswith("are"):
        return [plural[:-1] + "na"]
    if plural.endswith(("er", "nde")):
        return [plural + "na"]
    return []


def verb_paradigm(infinitive: str, notation: Notation, *, transitive: bool = True) -> Paradigm:
    """Inflect a verb. Only a transitive one gets passives and unlisted past participles."""
    listed = [infinitive, *(form.text for form in notation.forms)]
    if infinitive.endswith("s"):
        return ranked(s_forms=listed)
    slots = _slots(infinitive, notation)
    preterites, supines = slots["pret."], slots["sup."]
    if not supines or not (preterites or slots["part."]):
        return ranked(listed)

    first_conjugation = infinitive + "de" in preterites and infinitive + "t" in supines
    short = not first_conjugation and _is_short(infinitive, preterites)
    stem = infinitive if first_conjugation or short else infinitive[:-1]
    bare = re.sub("mm$", "m", stem)
    if first_conjugation or short:
        present = stem + "r"
    else:
        present = stem if PRESENT_IS_STEM.search(stem) else stem + "er"
    presents = slots["pres."] or [present]
    common = [*listed, *presents]
    if not any(form.endswith("nde") for form in slots["part."]):
        common.append(_present_participle(infinitive, supines) if short else infinitive + "nde")
    if not {present, stem, stem + "er"} & set(presents):
        return ranked(common)  # An auxiliary: kan, ska, vill, är.

    participles = slots["part."]
    # A supine in -at beside a short preterite (hette, hetat) marks a verb without one.
    regular = first_conjugation or not supines[0].endswith("at")
    if not participles and transitive and regular and not short:
        participles = _past_participles(stem, preterites, supines if notation.cut else [])
    for participle in participles:
        common += _agreeing(participle, participles[0])
    passives = with_s([infinitive, bare, *preterites, *supines]) if transitive else []
    if transitive and stem != infinitive:
        passives.append(stem + "es")
    return ranked(common, passives, rare=slots["imper."] or [bare])


def _slots(infinitive: str, notation: Notation) -> dict[str, list[str]]:
    slots = defaultdict(list)
    skipped = 0
    for text, label, position in notation.forms:
        if position == 0 and text == infinitive + "r":
            label, skipped = "pres.", 1
        slots[label or SLOTS_BY_POSITION[min(position - skipped, 2)]].append(text)
    return slots


def _is_short(infinitive: str, preterites: list[str]) -> bool:
    """Tell whether a verb's infinitive is its stem: bo and gå, but also ta, dra and ha."""
    return infinitive[-1] != "a" or bool(
        {infinitive[:-1] + "og", infinitive + "de"} & set(preterites)
    )


def _present_participle(infinitive: str, supines: list[str]) -> str:
    """Make the present participle of a short verb. Some keep an old stem: tagande, givande."""
    if infinitive.endswith("ha"):
        return infinitive + "vande"
    for supine in supines:
        if supine.endswith("it") and infinitive[-1] in "aei":
            return supine[:-2] + "ande"
    return infinitive + "ende"


def _past_participles(stem: str, preterites: list[str], strong_supines: list[str]) -> list[str]:
    """Derive past participles from regular preterites, or else from strong supines.

    An irregular preterite gives none, or visste would give visst and borde bord.
    """
    regular = {re.sub(r"([mn])\1$", r"\1", stem) + "de", stem + "te"}
    if stem.endswith(("d", "t")):
        regular.add(stem + "e")
    weak = [preterite[:-1] for preterite in preterites if preterite in regular]
    return weak or [supine[:-2] + "en" for supine in strong_supines if supine.endswith("it")]


def _agreeing(participle: str, first: str) -> list[str]:
    """List a past participle and its agreeing forms, except any that the supine supplies."""
    if participle.endswith("en"):
        stem = participle[:-2]
        return [participle, stem + "et", re.sub("mm$", "m", re.sub("nn$", "n", stem)) + "na"]
    if participle.endswith("ad"):
        return [participle, participle + "e"]
    if participle.endswith("d") or participle == first:
        return [participle, participle + "a"]
    return [participle]
