"""Made-up Swedish: a document keeps to a topic, and a noun to its kind's verb and adjective."""

from random import Random

from ordrum.study.demo.words import KINDS, TOPICS, Kind, Noun, kinds_of

DOCUMENTS = 1200
STRAY_SHARE = 0.3
"""How often a word comes from anywhere, which keeps the task from being trivial."""

PREPOSITIONS = ("vid", "nära", "bakom", "med", "utan", "framför", "efter", "hos")
ADVERBS = ("ofta", "sällan", "ibland", "gärna", "alltid", "inte", "redan", "ännu")
CONJUNCTIONS = ("och", "men", "medan", "när", "eftersom")


def swedish_text(random: Random) -> str:
    """A paragraph a line, with an empty line between documents."""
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
    """Later nouns are rare, as most real words are, so a lexicon has something to add."""
    return random.choices(kind.nouns, [1 / rank**2 for rank in range(1, len(kind.nouns) + 1)])[0]


def _or_stray(random: Random, kind: Kind) -> Kind:
    return random.choice(KINDS) if random.random() < STRAY_SHARE else kind
