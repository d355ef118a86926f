"""Generates the demo's made-up Swedish texts from a small vocabulary that is sorted by topic."""

import json
from dataclasses import dataclass
from random import Random

# A line is a kind: its verb, its adjective and its nouns. The first two nouns are synonyms, a bar
# divides a compound, and the plural's ending follows the colon (none for a neuter).
TOPICS = {
    "gården": """
        morra lurvig hund:ar byracka:or katt:er valp:ar hund|valp:ar
        beta fredlig häst:ar kuse:ar får: kalv:ar oxe:ar
        knarra rymlig lada:or loge:ar stall: bod:ar häst|stall:""",
    "havet": """
        segla sjöduglig skepp: fartyg: båt:ar skuta:or fisk|båt:ar
        simma fjällig fisk:ar firre:ar torsk:ar lax:ar sill:ar
        glittra stenig vik:ar bukt:er kust:er hamn:ar sund:""",
    "skogen": """
        susa lummig tall:ar fura:or gran:ar björk:ar ek:ar
        kvittra skygg kråka:or kaja:or uggla:or trast:ar sparv:ar
        slingra snårig stig:ar led:er spår: glänta:or skog:ar""",
    "köket": """
        puttra tung gryta:or kastrull:er panna:or skål:ar kanna:or
        smaka mustig soppa:or buljong:er sås:er stek:ar fisk|soppa:or
        dofta frasig kaka:or kex: bulle:ar tårta:or limpa:or""",
    "musiken": """
        ljuda dyr fiol:er violin:er flöjt:er trumma:or gitarr:er
        tona vemodig sång:er visa:or vals:er psalm:er kör|sång:er
        öva musikalisk kör:er ensemble:er solist:er pianist:er dirigent:er""",
    "skolan": """
        plugga flitig elev:er student:er kamrat:er lärling:ar adept:er
        börja svår prov: förhör: läxa:or kurs:er kurs|prov:
        rita vass penna:or stift: krita:or linjal:er sax:ar""",
    "staden": """
        rulla snabb bil:ar kärra:or buss:ar tåg: vagn:ar
        korsa smal gata:or väg:ar torg: gränd:er bil|väg:ar
        rasa ståtlig hus: byggnad:er torn: slott: kyrka:or""",
    "vädret": """
        rusa kylig storm:ar orkan:er vind:ar bris:ar storm|vind:ar
        droppa fuktig regn: skur:ar moln: dimma:or regn|moln:
        tindra klar sol:ar stjärna:or måne:ar komet:er planet:er""",
    "kläderna": """
        fladdra varm rock:ar kappa:or jacka:or tröja:or regn|rock:ar
        klampa lerig känga:or pjäxa:or sandal:er socka:or toffla:or
        passa stilig mössa:or luva:or hatt:ar hjälm:ar sol|hatt:ar""",
    "rätten": """
        tala saklig advokat:er jurist:er polis:er expert:er tolk:ar
        fuska skyldig skurk:ar bov:ar tjuv:ar pirat:er bil|tjuv:ar
        drabba sträng dom:ar utslag: lag:ar straff: beslut:""",
}

DOCUMENTS = 1200
STRAY_SHARE = 0.3
"""The share of the demo's words drawn from any topic, which keeps the task from being trivial."""

PREPOSITIONS = ("vid", "nära", "bakom", "med", "utan", "framför", "efter", "hos")
ADVERBS = ("ofta", "sällan", "ibland", "gärna", "alltid", "inte", "redan", "ännu")
CONJUNCTIONS = ("och", "men", "medan", "när", "eftersom")


@dataclass(frozen=True)
class Noun:
    marked: str
    """The noun's base form, with a bar between the parts of a compound."""
    ending: str

    @property
    def lemma(self) -> str:
        return self.marked.replace("|", "")

    @property
    def neuter(self) -> bool:
        return not self.ending

    @property
    def definite(self) -> str:
        return self.lemma + ("et" if self.neuter else "n" if self.lemma[-1] in "ae" else "en")

    @property
    def plural(self) -> str:
        return (self.lemma[:-1] if self.lemma[-1] in "ae" else self.lemma) + self.ending

    @property
    def definite_plural(self) -> str:
        return self.plural + ("en" if self.neuter else "na")


@dataclass(frozen=True)
class Kind:
    """A group of similar nouns in the demo's vocabulary, and the verb and adjective they share."""

    topic: str
    verb: str
    adjective: str
    nouns: tuple[Noun, ...]


def _kind(topic: str, line: str) -> Kind:
    verb, adjective, *nouns = line.split()
    return Kind(topic, verb, adjective, tuple(Noun(*noun.split(":")) for noun in nouns))


KINDS = tuple(
    _kind(topic, line) for topic, lines in TOPICS.items() for line in lines.strip().splitlines()
)


def kinds_of(topic: str) -> list[Kind]:
    return [kind for kind in KINDS if kind.topic == topic]


def swedish_text(random: Random) -> str:
    """Generate the demo's Swedish text: a paragraph a line, and an empty line between documents."""
    topics = random.choices(list(TOPICS), k=DOCUMENTS)
    return "\n".join(_document(random, kinds_of(topic)) for topic in topics)


def _document(random: Random, kinds: list[Kind]) -> str:
    paragraphs = []
    for _ in range(random.randint(3, 5)):
        subject = random.choice(kinds)
        sentences = (sentence(random, subject, kinds) for _ in range(random.randint(4, 8)))
        paragraphs.append(" ".join(sentences) + "\n")
    return "".join(paragraphs)


def sentence(random: Random, subject: Kind, kinds: list[Kind]) -> str:
    text = _clause(random, subject, kinds)
    if random.random() < 0.4:
        text += f", {random.choice(CONJUNCTIONS)} {_clause(random, subject, kinds)}"
    return text.capitalize() + "."


def _clause(random: Random, subject: Kind, kinds: list[Kind]) -> str:
    verb = _or_stray(random, subject).verb + random.choice(("r", "r", "de"))
    if random.random() < 0.2:
        verb = f"{random.choice(('kan', 'ska', 'vill'))} {_or_stray(random, subject).verb}"
    if random.random() < 0.3:
        verb += f" {random.choice(ADVERBS)}"
    actor, place = (_noun_phrase(random, kind) for kind in (subject, random.choice(kinds)))
    return f"{actor} {verb} {random.choice(PREPOSITIONS)} {place}"


def _noun_phrase(random: Random, kind: Kind) -> str:
    noun = _noun(random, _or_stray(random, kind))
    adjective = _or_stray(random, kind).adjective
    indefinite = f"ett {adjective}t" if noun.neuter else f"en {adjective}"
    return random.choice(
        (
            f"{indefinite} {noun.lemma}",
            f"{'ett' if noun.neuter else 'en'} {noun.lemma}",
            noun.definite,
            f"{'det' if noun.neuter else 'den'} {adjective}a {noun.definite}",
            f"{random.randint(2, 12)} {adjective}a {noun.plural}",
            noun.definite_plural,
        )
    )


def _noun(random: Random, kind: Kind) -> Noun:
    """Draw one of a kind's nouns. Later ones are rare, so that a lexicon has something to add."""
    return random.choices(kind.nouns, [1 / rank**2 for rank in range(1, len(kind.nouns) + 1)])[0]


def _or_stray(random: Random, kind: Kind) -> Kind:
    return random.choice(KINDS) if random.random() < STRAY_SHARE else kind


CHANGED = "musen"
"""The word whose meaning changes in the dated text: the mouse goes from the farm to the school."""
_EARLIER, _LATER = (next(kind for kind in KINDS if kind.verb == verb) for verb in ("morra", "rita"))
_YEARS, _DOCUMENTS_A_YEAR, _SENTENCES = range(2000, 2020), 12, 6
_FIRST_YEAR_OF_CHANGE, _YEARS_OF_CHANGE = 2007, 5


def dated_text(random: Random) -> str:
    """Generate JSON Lines of documents with a year, in which one word changes its meaning.

    Both topics are as common in every year, so the rest of the text stays alike.
    """
    lines = []
    for year in _YEARS:
        for kind in [_EARLIER, _LATER] * (_DOCUMENTS_A_YEAR // 2):
            is_later = random.random() < (year - _FIRST_YEAR_OF_CHANGE) / _YEARS_OF_CHANGE
            kinds = kinds_of(kind.topic)
            sentences = [sentence(random, random.choice(kinds), kinds) for _ in range(_SENTENCES)]
            if is_later == (kind is _LATER):
                place = random.choice(random.choice(kinds).nouns).definite
                use = f"Den {kind.adjective}a {CHANGED} {kind.verb}r vid {place}."
                sentences.insert(_SENTENCES // 2, use)
            document = {"year": year, "text": " ".join(sentences)}
            lines.append(json.dumps(document, ensure_ascii=False) + "\n")
    return "".join(lines)
