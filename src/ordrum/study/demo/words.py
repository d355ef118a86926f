"""The structure planted in the demo: topics, which hold kinds of similar things."""

from dataclasses import dataclass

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


@dataclass(frozen=True)
class Noun:
    marked: str
    """With a bar inside a compound."""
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
