"""Dictionaries of the demo's words, in the formats of the real ones."""

import gzip
import io
import json
import tarfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ordrum.graphs.lexicons.pages.files import write_pages
from ordrum.graphs.lexicons.wordnet import MEMBERS
from ordrum.study.demo.words import KINDS, Kind, Noun, kinds_of

NOTICE = "Made up for ordrum's demo."


def saol() -> bytes:
    entries = []
    for kind in KINDS:
        entries.append((kind.verb, "v.", "VERB", "+de +t"))
        entries.append((kind.adjective, "adj.", "ADJ", "+t +a"))
        entries += [(noun.marked, "s.", "NOUN", _notation(noun)) for noun in kind.nouns]
    return "".join(_saol_row(n, *entry) for n, entry in enumerate(sorted(entries), 1)).encode()


def _saol_row(number: int, marked: str, word_class: str, upos: str, notation: str) -> str:
    row = {
        "normaliserat_ord": marked.replace("|", ""),
        "homonr": "1",
        "ordkl": f"{word_class} <i>{notation}</i>",
        "stycke": marked,
        "urspr_lopnr": number,
        "subnr": number,
        "text": notation,
        "upos": upos,
        "ord": marked,
    }
    return json.dumps(row, ensure_ascii=False) + "\n"


def _notation(noun: Noun) -> str:
    if noun.neuter:
        return "+et; pl. +"
    if noun.plural.startswith(noun.lemma):
        plural = "+" + noun.plural.removeprefix(noun.lemma)
    elif "|" in noun.marked:
        plural = "-" + noun.plural[noun.marked.index("|") :]
    else:
        plural = noun.plural
    return f"+{noun.definite.removeprefix(noun.lemma)} {plural}"


def folkets() -> bytes:
    """A noun is defined by its two neighbours in its kind, which makes them strong pairs."""
    root = Element("dictionary", {"comment": NOTICE, "source-language": "sv"})
    for kind in KINDS:
        for place, noun in enumerate(kind.nouns):
            word = SubElement(root, "word", {"class": "nn", "lang": "sv", "value": noun.marked})
            paradigm = SubElement(word, "paradigm")
            for form in (noun.definite, noun.plural):
                SubElement(paradigm, "inflection", value=form)
            if place < 2:
                SubElement(word, "synonym", level="4.5", value=kind.nouns[1 - place].lemma)
            before, after = (kind.nouns[(place + step) % len(kind.nouns)] for step in (-1, 1))
            definition = f"något som kan {kind.verb}, likt {before.lemma} eller {after.lemma}"
            SubElement(word, "definition", value=definition)
    return xml_bytes(root, "utf-8")


def synlex() -> bytes:
    root = Element("synonymlexicon")
    SubElement(root, "origin").text = NOTICE
    synonyms = SubElement(root, "synonyms")
    for kind in KINDS:
        for other, level in ((kind.nouns[1], "4.5"), (kind.nouns[3], "3.0")):
            for a, b in ((kind.nouns[0], other), (other, kind.nouns[0])):
                pair = SubElement(synonyms, "syn", level=level)
                SubElement(pair, "w1").text = a.lemma
                SubElement(pair, "w2").text = b.lemma
    return xml_bytes(root, "ISO-8859-1")


def xml_bytes(root: Element, encoding: str) -> bytes:
    indent(root)
    content: bytes = tostring(root, encoding=encoding, xml_declaration=True)
    return content + b"\n"


ROOT = "PRIM"
# The words of a synset, the places of its hypernym and antonym in this list, and its definition.
SYNSETS = (
    ("person individual", None, None, "a human being"),
    ("man", 0, 2, "an adult male person, and no woman"),
    ("woman", 0, 1, "an adult female person, and no man"),
    ("child youth", 0, None, "a young person"),
    ("place location", None, None, "a point or an area"),
    ("country nation", 4, None, "a land with its own government"),
    ("city town", 4, None, "a place where many people live"),
    ("war conflict", None, 8, "a time of fighting, without peace"),
    ("peace", None, 7, "a time without war"),
)


def saldo() -> bytes:
    """A kind's first noun describes its other words, and a topic's first noun its other kinds."""
    root = Element("LexicalResource")
    lexicon = SubElement(root, "Lexicon")
    SubElement(lexicon, "feat", att="comment", val=NOTICE)
    SubElement(SubElement(lexicon, "LexicalEntry"), "Sense", id=f"{ROOT}..1")
    for kind in KINDS:
        first, *others = (noun.lemma for noun in kind.nouns)
        top = kinds_of(kind.topic)[0].nouns[0].lemma
        _sense(lexicon, first, "nn", primary=ROOT if first == top else top)
        _sense(lexicon, kind.verb, "vb", primary=first)
        _sense(lexicon, kind.adjective, "av", primary=first)
        for noun in others:
            _sense(lexicon, noun, "nn", primary=first, secondary=kind.adjective)
    return gzip.compress(xml_bytes(root, "utf-8"), mtime=0)


def _sense(lexicon: Element, word: str, word_class: str, **descriptors: str) -> None:
    entry = SubElement(lexicon, "LexicalEntry")
    form = SubElement(SubElement(entry, "Lemma"), "FormRepresentation")
    SubElement(form, "feat", att="writtenForm", val=word)
    SubElement(form, "feat", att="partOfSpeech", val=word_class)
    sense = SubElement(entry, "Sense", id=f"{word}..1")
    for label, target in descriptors.items():
        relation = SubElement(sense, "SenseRelation", targets=f"{target}..1")
        SubElement(relation, "feat", att="label", val=label)


def wordnet() -> bytes:
    """A few nouns of the English text."""
    files = defaultdict(list, {"noun.exc": ["children child"]})
    for place, (synonyms, hypernym, antonym, definition) in enumerate(SYNSETS):
        words = synonyms.split()
        targets = ("@", hypernym, "0000"), ("!", antonym, "0101")
        pointers = [f"{sign} {to:08} n {ends}" for sign, to, ends in targets if to is not None]
        fields = [f"{len(words):02x}", *(f"{word} 0" for word in words), f"{len(pointers):03}"]
        files["data.noun"].append(f"{place:08} 03 n {' '.join(fields + pointers)} | {definition}")
        files["index.noun"] += [f"{word} n 1 0 1 0 {place:08}" for word in words]
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name in MEMBERS:
            content = "\n".join([f"  1 {NOTICE}", *files[name], ""]).encode()
            member = tarfile.TarInfo(f"dict/{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return gzip.compress(packed.getvalue(), mtime=0)


def saol_pages() -> bytes:
    """A zip archive with a page for each word."""
    pages = sorted(page for kind in KINDS for page in _pages(kind))
    archive = io.BytesIO()
    write_pages(archive, ((f"{word}.html", page.encode()) for word, page in pages))
    return archive.getvalue()


def _pages(kind: Kind) -> Iterator[tuple[str, str]]:
    """A noun is defined by the nouns two steps away in its kind, which makes them strong pairs."""
    for place, noun in enumerate(kind.nouns):
        before, after = (kind.nouns[(place + step) % len(kind.nouns)].lemma for step in (-2, 2))
        forms = [noun.lemma, noun.definite, noun.plural, noun.definite_plural]
        forms += [f"{form}s" for form in forms if form[-1] not in "sx"]
        senses = [
            f'på\u00adminner om {before} <span class="pt">i {kind.topic}</span>',
            f"kan för\u00adväxlas med {after}",
        ]
        yield noun.lemma, _page(noun.marked, "substantiv", senses, forms)
    verb_forms = [kind.verb + ending for ending in ("", "r", "de", "t")]
    yield kind.verb, _page(kind.verb, "verb", [f"göra som {kind.nouns[0].definite}"], verb_forms)


def _page(marked: str, word_class: str, senses: Sequence[str], forms: Sequence[str]) -> str:
    lexemes = "".join(
        f'<span class="lexem"><span class="lexnr">{number} </span>'
        f'<span class="lexemid"><span class="def">{sense}</span></span></span>'
        for number, sense in enumerate(senses, 1)
    )
    rows = "".join(
        f'<tr><td class="ordform"><b><span class="bform">{form}</span></b></td></tr>'
        for form in forms
    )
    return (
        "<!-- Made up for ordrum's demo. -->\n"
        '<div class="cshow"><div class="saol"><div class="article">\n'
        f'<div class="lemma"><span class="grundform">{marked}</span>\n'
        f'<a class="ordklass">{word_class}</a>\n{lexemes}'
        f'<table class="tabell">{rows}</table></div>\n'
        "</div></div></div>\n"
    )
