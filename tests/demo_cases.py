"""Makes the demo's lexicons and test sets, in the formats of the real ones, from its vocabulary.

`python tests/demo_cases.py` writes them to the archive that the package ships.
"""

import bz2
import gzip
import io
import json
import tarfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from random import Random
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ordrum.evaluate.oracles import SUPERSENSES
from ordrum.graphs.lexicons.pages.files import write_pages
from ordrum.graphs.lexicons.wordnet import MEMBERS
from ordrum.study.demo import files
from ordrum.study.demo.inputs import NOTICE, SEED, STAND_INS
from ordrum.study.demo.words import ADVERBS, KINDS, PREPOSITIONS, TOPICS, Kind, Noun, kinds_of

ANALOGY_HEADER = "pair1_element1\tpair1_element2\tpair2_element1\tlabel\tcategory\n"


def planted_questions() -> list[str]:
    """Make analogy questions: a row for each two word pairs of a section."""
    nouns = [(kind, kind.nouns[0]) for kind in KINDS]
    sections = {
        "noun-verb": [(noun.definite, f"{kind.verb}r") for kind, noun in nouns],
        "adjective-verb": [(f"{kind.adjective}a", f"{kind.verb}de") for kind in KINDS],
        "gram-definite": [(noun.lemma, noun.definite) for _, noun in nouns],
        "gram7-past-tense": [(f"{kind.verb}r", f"{kind.verb}de") for kind in KINDS],
        "gram8-plural": [(noun.lemma, noun.plural) for _, noun in nouns if not noun.neuter],
    }
    return [
        "\t".join([*given, *query, section]) + "\n"
        for section, pairs in sections.items()
        for given, query in permutations(pairs, 2)
    ]


def sweanalogy_table(rows: list[str]) -> str:
    return ANALOGY_HEADER + "".join(rows)


RATINGS = {
    "similarity": {"form": 9.5, "synonym": 9, "kind": 6, "topic": 2, "none": 0.5},
    "relatedness": {"form": 10, "synonym": 9.5, "kind": 8, "topic": 6, "none": 1},
}
RATINGS_HEADER = "word_1\tword_2\ta1\ta2\ta3\ta4\ta5\tlabel\n"

DemoPair = tuple[str, str, str]
"""Two words of a rated pair, and how they are related, such as `synonym`."""


def planted_pairs(random: Random) -> list[DemoPair]:
    # As in the real set, some pairs are beyond any model: a phrase, and words that the text lacks.
    pairs = [("gå ut", "hund", "topic"), ("valross", "kust", "topic"), ("ubåt", "båt", "kind")]
    pairs += [(kind.nouns[0].lemma, kind.nouns[0].plural, "form") for kind in KINDS[1::10]]
    pairs += [(kind.nouns[0].lemma, kind.nouns[1].lemma, "synonym") for kind in KINDS[::4]]
    pairs += [("hundvalp", "valp", "kind"), ("stormvind", "vind", "kind")]
    listed = {frozenset(pair[:2]) for pair in pairs}
    for kind in KINDS:
        lemmas = [noun.lemma for noun in kind.nouns]
        unlisted = [pair for pair in combinations(lemmas, 2) if frozenset(pair) not in listed]
        pairs += [(a, b, "kind") for a, b in random.sample(unlisted[1:], 2)]
    for topic in TOPICS:
        for first, second in combinations(kinds_of(topic), 2):
            nouns = zip(random.sample(first.nouns, 2), random.sample(second.nouns, 2), strict=True)
            pairs += [(a.lemma, b.lemma, "topic") for a, b in nouns]
    apart = [
        (first, second) for first, second in combinations(KINDS, 2) if first.topic != second.topic
    ]
    for first, second in random.sample(apart, 80):
        pairs.append((random.choice(first.nouns).lemma, random.choice(second.nouns).lemma, "none"))
    random.shuffle(pairs)
    return pairs


def supersim_table(random: Random, task: str, pairs: list[DemoPair]) -> str:
    """Make a table in SuperSim's format, whose five ratings are a planted value plus noise."""
    lines = [RATINGS_HEADER]
    for a, b, bond in pairs:
        ratings = [min(10, max(0, round(random.gauss(RATINGS[task][bond], 1.5)))) for _ in range(5)]
        lines.append("\t".join([a, b, *map(str, ratings), f"{sum(ratings) / 5:g}"]) + "\n")
    return "".join(lines)


SENTENCES = {"train": 400, "test": 120}
TYPES = {"havet": "PER", "gården": "PER", "skogen": "LOC", "staden": "LOC", "musiken": "ORG"}
OUTSIDE = "0"
NAME_SHARE = 0.6

Tagged = list[tuple[str, str]]


def ner_corpus(random: Random, part: str) -> str:
    """Make the `train` or `test` part of the NER data. Only `test` has the plural names.

    Only a name's topic gives its type: `Torsken` is a person, `Tallen` a place. A tagger has to
    know the topics to tag the nouns that training lacks, so vectors beat the random table.
    """
    sentences = (_sentence(random, part == "test") for _ in range(SENTENCES[part]))
    return "\n".join("".join(f"{token}\t{label}\n" for token, label in s) for s in sentences)


def _sentence(random: Random, with_plurals: bool) -> Tagged:
    between = [f"{random.choice(KINDS).verb}de", *random.sample(ADVERBS, random.randint(0, 1))]
    between.append(random.choice(PREPOSITIONS))
    actor, place = _phrase(random, with_plurals), _phrase(random, with_plurals)
    (first, label), *rest = [*actor, *((word, OUTSIDE) for word in between), *place, (".", OUTSIDE)]
    return [(first.capitalize(), label), *rest]


def _phrase(random: Random, with_plurals: bool) -> Tagged:
    is_name = random.random() < NAME_SHARE
    kind = random.choice([kind for kind in KINDS if is_name == (kind.topic in TYPES)])
    form = _form(random, random.choice(kind.nouns), with_plurals)
    words = [f"{kind.adjective}a", form] if random.random() < 0.25 else [form]
    return [
        (word.capitalize(), TYPES[kind.topic]) if is_name else (word, OUTSIDE) for word in words
    ]


def _form(random: Random, noun: Noun, with_plurals: bool) -> str:
    return noun.definite_plural if with_plurals and random.random() < 0.5 else noun.definite


def swedish_wordnet(part: str) -> str:
    """Make a wordnet of the nouns (`n`) or verbs (`v`), with one supersense for each topic."""
    offsets = dict(zip(TOPICS, SUPERSENSES[part], strict=False))
    lines = [f"# {NOTICE}\n"]
    for kind in KINDS:
        forms = [kind.verb + ending for ending in ("", "r", "de")]
        if part == "n":
            forms = [
                f for n in kind.nouns for f in (n.lemma, n.definite, n.plural, n.definite_plural)
            ]
        lines += [f"{offsets[kind.topic]:08}-{part}\tswe:lemma\t{form}\n" for form in forms]
    return "".join(lines)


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
    """Make Folkets lexikon's XML, in which each noun is defined by two nouns of its kind."""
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
            SubElement(word, "translation", value=f"thing {place}")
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
    """Make SALDO's gzipped XML, in which each kind's first noun describes the other words."""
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


def english_wordnet() -> bytes:
    """Make an archive in WordNet's format, with a few nouns of the English text."""
    lines = defaultdict(list, {"noun.exc": ["children child"]})
    for place, (synonyms, hypernym, antonym, definition) in enumerate(SYNSETS):
        words = synonyms.split()
        targets = ("@", hypernym, "0000"), ("!", antonym, "0101")
        pointers = [f"{sign} {to:08} n {ends}" for sign, to, ends in targets if to is not None]
        fields = [f"{len(words):02x}", *(f"{word} 0" for word in words), f"{len(pointers):03}"]
        lines["data.noun"].append(f"{place:08} 03 n {' '.join(fields + pointers)} | {definition}")
        lines["index.noun"] += [f"{word} n 1 0 1 0 {place:08}" for word in words]
    texts = {f"dict/{name}": "\n".join([f"  1 {NOTICE}", *lines[name], ""]) for name in MEMBERS}
    return gzip.compress(_tar({name: text.encode() for name, text in texts.items()}), mtime=0)


def _tar(contents: dict[str, bytes], mode: str = "w") -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode) as archive:
        for name, content in contents.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def saol_pages() -> bytes:
    """Make a zip archive with a page in the form of SAOL's site for each word."""
    pages = sorted(page for kind in KINDS for page in _pages(kind))
    archive = io.BytesIO()
    write_pages(archive, ((f"{word}.html", page.encode()) for word, page in pages))
    return archive.getvalue()


def _pages(kind: Kind) -> Iterator[tuple[str, str]]:
    """Yield a kind's words and their pages. A noun is defined by the nouns two steps away."""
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


def stand_ins() -> dict[str, bytes]:
    """Make the demo's lexicons and test sets, by file name."""
    return {name: text.encode() for name, text in _made_up_test_sets().items()} | {
        files.SAOL: saol(),
        files.FOLKETS: bz2.compress(folkets()),
        files.SAOL_PAGES: saol_pages(),
        files.SYNLEX: synlex(),
        files.SALDO: saldo(),
        files.ENGLISH_WORDNET: english_wordnet(),
    }


def _made_up_test_sets() -> dict[str, str]:
    random = Random(SEED)
    pairs, questions = planted_pairs(random), planted_questions()
    texts = {}
    for (task, part), name in files.SUPERSIM.items():
        texts[name] = supersim_table(random, task, pairs[_part(part, len(pairs))])
    for part, name in files.SWEANALOGY.items():
        texts[name] = sweanalogy_table(questions[_part(part, len(questions))])
    for part, name in files.WORDNET.items():
        texts[name] = swedish_wordnet(part)
    for part, name in files.NER.items():
        texts[name] = ner_corpus(random, part)
    return texts


def _part(name: str, rows: int) -> slice:
    """Select the rows of `train` or `test`. As in SuperLim, `train` has a tenth."""
    return slice(rows // 10) if name == "train" else slice(rows // 10, None)


if __name__ == "__main__":
    STAND_INS.write_bytes(_tar(stand_ins(), "w:xz"))
