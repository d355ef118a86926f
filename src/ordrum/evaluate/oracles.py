"""QVEC oracles, which weigh each word's linguistic features: from a table, SALDO or a wordnet."""

import csv
import json
import logging
import re
import unicodedata
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import dropwhile
from math import isfinite
from pathlib import Path
from xml.parsers import expat

from ordrum.errors import UserError
from ordrum.io.files import numbered_lines, open_bytes, write_text
from ordrum.io.tables.columns import TableSource, table_file
from ordrum.io.tables.pairs import read_pair_table
from ordrum.io.tables.rows import read_lines

logger = logging.getLogger(__name__)

Oracle = dict[str, dict[str, float]]
MAX_FEATURES = 2_000
ROOT = "PRIM..1"
TOKEN_TAGS = ("w", "token")
# A sense, perhaps the place of its phrase's first word, and perhaps a probability.
_SENSE = re.compile(r"([^|]+?\.\.\d+)(?::\d+(?=[:|]))?(?::(-?\d*\.?\d+))?(?=\||$)")
_PHRASE = re.compile(r"._")
# The synset offset in WordNet 3.0 at which each supersense starts.
SUPERSENSES = {
    "n": {
        1740: "noun.Tops",
        34479: "noun.act",
        1313093: "noun.animal",
        2665985: "noun.artifact",
        4615866: "noun.attribute",
        5216365: "noun.body",
        5611302: "noun.cognition",
        6251781: "noun.communication",
        7283364: "noun.event",
        7479926: "noun.feeling",
        7555863: "noun.food",
        7938773: "noun.group",
        8489497: "noun.location",
        9178727: "noun.motive",
        9186064: "noun.object",
        9483738: "noun.person",
        11408559: "noun.phenomenon",
        11529603: "noun.plant",
        13240514: "noun.possession",
        13423405: "noun.process",
        13575869: "noun.quantity",
        13780449: "noun.relation",
        13860793: "noun.shape",
        13920012: "noun.state",
        14580597: "noun.substance",
        15113229: "noun.time",
    },
    "v": {
        1722: "verb.body",
        109642: "verb.change",
        588203: "verb.cognition",
        740577: "verb.communication",
        1072262: "verb.competition",
        1156834: "verb.consumption",
        1205696: "verb.contact",
        1617192: "verb.creation",
        1759326: "verb.emotion",
        1831531: "verb.motion",
        2105810: "verb.perception",
        2199590: "verb.possession",
        2367032: "verb.social",
        2603681: "verb.stative",
        2756540: "verb.weather",
    },
}
_STARTS = {part: list(names) for part, names in SUPERSENSES.items()}
_ROW = re.compile(r"(\d{8})-([a-z])\t(?:\w+:)?(\w+)\t(.*)")


def read_oracle(source: TableSource) -> Oracle:
    """Read lines of `word {"feature": weight, ...}`, or a table of `word feature [weight]`."""
    path = table_file(source).path
    lines = [(number, line.strip().rstrip(";,")) for number, line in enumerate(read_lines(path), 1)]
    lines = [(number, line) for number, line in lines if line and not line.startswith("# ")]
    if lines_of_json := list(dropwhile(lambda row: '{"' not in row[1].replace(" ", ""), lines)):
        entries = (entry for row in lines_of_json for entry in _entries(path, *row))
    else:
        rows = read_pair_table(source)
        if 0 < len(bare := [row.line for row in rows if row.number is None]) < len(rows):
            logger.warning(
                f"{path}, line {bare[0]}: this and any other missing weight is taken as 1."
            )
        entries = ((row.a, row.b, 1 if row.number is None else row.number) for row in rows)
    oracle: Oracle = {}
    for word, feature, weight in entries:
        weights = oracle.setdefault(word, {})
        weights[feature] = weights.get(feature, 0) + weight
    features = len({feature for weights in oracle.values() for feature in weights})
    if not 2 <= features <= MAX_FEATURES:
        raise UserError(
            f"{path}: an oracle needs 2 to {MAX_FEATURES:,} features, and this has {features:,}."
        )
    return oracle


def _entries(path: Path, number: int, line: str) -> Iterator[tuple[str, str, float]]:
    try:
        # A spreadsheet puts the JSON in quotes, and doubles those inside it.
        quoted = re.search(r'([\t;,])" *\{', line)
        word, cell = next(csv.reader([line], delimiter=quoted[1])) if quoted else line.split("{", 1)
        weights = json.loads(cell if quoted else "{" + cell, parse_int=float)
        word = (word if quoted else re.sub("[;,]$", "", word)).strip()
    except (ValueError, csv.Error, RecursionError):
        word = ""
    if not word:
        raise UserError(
            f'{path}, line {number}: expected a word, a tab and JSON such as {{"food": 0.5}}.'
        )
    for feature, weight in weights.items():
        if not (isinstance(weight, float) and isfinite(weight)):
            raise UserError(f"{path}, line {number}: {feature!r} has no finite number as weight.")
        yield word, feature, weight


def write_oracle(path: Path, oracle: Oracle) -> None:
    write_text(path, format_oracle(oracle))


def format_oracle(oracle: Oracle) -> str:
    return "".join(
        f"{word}\t{json.dumps(weights, ensure_ascii=False, sort_keys=True)}\n"
        for word, weights in sorted(oracle.items())
    )


def shares(counts: Mapping[str, Mapping[str, float]]) -> Oracle:
    """Scale each word's counts to a sum of 1."""
    return {
        word: {feature: count / sum(row.values()) for feature, count in row.items()}
        for word, row in counts.items()
    }


def saldo_oracle(saldo: Path, corpora: Sequence[Path], min_count: int) -> Oracle:
    """Build an oracle of each word form's share of each SALDO class in annotated corpora.

    A form must have a class `min_count` times or more.
    """
    classes = read_classes(saldo)
    counts: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    seen: Counter[str] = Counter()
    unknown = 0
    for path in corpora:
        for (form, annotation), tokens in _annotated_tokens(path).items():
            senses = dict(_weighted_senses(annotation))
            known = {sense: weight for sense, weight in senses.items() if sense in classes}
            for sense, weight in known.items():
                counts[form][classes[sense]] += tokens * weight / sum(known.values())
            seen[form] += tokens if known else 0
            unknown += tokens if senses and not known else 0
    if unknown > seen.total():
        raise UserError(
            f"{saldo}: it gives no class to {unknown:,} of the {unknown + seen.total():,} tokens "
            "with a sense. Is the file cut short?"
        )
    oracle = shares({form: row for form, row in counts.items() if seen[form] >= min_count})
    if not oracle:
        raise UserError(
            f"{', '.join(map(str, corpora))}: no word form has a sense {min_count} times. "
            "Give more text, or lower `min_count`."
        )
    logger.info(
        f"{seen.total():,} tokens have a class; {unknown:,} have a sense that leads to none."
    )
    return oracle


def read_classes(path: Path) -> dict[str, str]:
    """Read SALDO's tab-separated edition, and map each sense to its top descriptor."""
    primaries = []
    for number, line in numbered_lines(path):
        if line.isspace() or line.startswith("#"):
            continue
        sense, primary, *_ = (*unicodedata.normalize("NFC", line).strip().split("\t"), "")
        if sense == ROOT:
            continue
        if ".." not in sense or ".." not in primary:
            raise UserError(
                f"{path}, line {number}: expected a sense, a tab and its primary descriptor, "
                "such as 'abborre..1' and 'fisk..1'."
            )
        primaries.append((sense, primary))
    if not (classes := top_descriptors(primaries)):
        raise UserError(f"{path}: no sense has {ROOT} as primary descriptor. Is it cut short?")
    return classes


def top_descriptors(primaries: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Map each sense to the last sense before the root in its chain of primary descriptors."""
    children: dict[str, list[str]] = defaultdict(list)
    for sense, primary in primaries:
        if sense != ROOT:
            children[primary].append(sense)
    classes: dict[str, str] = {}
    pending = [(sense, sense) for sense in children[ROOT]]
    while pending:
        sense, top = pending.pop()
        if sense not in classes:
            classes[sense] = top
            pending += [(child, top) for child in children.get(sense, ())]
    return classes


def _weighted_senses(annotation: str) -> Iterator[tuple[str, float]]:
    """Yield a token's senses with weights, leaving out the senses of whole phrases.

    Senses without a probability (-1) weigh the same.
    """
    senses = [(s, float(p or -1)) for s, p in _SENSE.findall(annotation) if not _PHRASE.search(s)]
    scored = [(sense, probability) for sense, probability in senses if probability > 0]
    yield from scored or [(sense, 1) for sense, _ in senses]


def _annotated_tokens(path: Path) -> Counter[tuple[str, str]]:
    """Count how often each lower-case word form has each value of `sense` in Sparv's XML."""
    tokens: Counter[tuple[str, str]] = Counter()
    annotation: str | None = None
    pieces: list[str] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal annotation
        if tag in TOKEN_TAGS:
            annotation = attributes.get("sense")

    def characters(text: str) -> None:
        if annotation is not None:
            pieces.append(text)

    def end(tag: str) -> None:
        nonlocal annotation
        if tag in TOKEN_TAGS and annotation is not None:
            if len(words := "".join(pieces).lower().split()) == 1:
                form, senses = (unicodedata.normalize("NFC", t) for t in (words[0], annotation))
                tokens[form, senses] += 1
            annotation = None
            pieces.clear()

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.CharacterDataHandler = characters
    parser.EndElementHandler = end
    with open_bytes(path) as stream:
        try:
            parser.ParseFile(stream)
        except expat.ExpatError as error:
            raise UserError(f"{path}: the XML is damaged or cut short ({error}).") from error
    if not tokens:
        raise UserError(f"{path}: it has no <token> or <w> element with a `sense` attribute.")
    return tokens


def wordnet_oracle(files: Sequence[Path]) -> Oracle:
    """Build an oracle of supersenses for a wordnet's lower-case alphabetic nouns and verbs.

    Each of a lemma's distinct synsets counts once.
    """
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for lemma, part, offset in sorted({sense for path in files for sense in _senses(path)}):
        start = _STARTS[part][max(bisect_right(_STARTS[part], offset) - 1, 0)]
        counts[lemma][SUPERSENSES[part][start]] += 1
    if not counts:
        raise UserError(f"{', '.join(map(str, files))}: there is no lower-case noun or verb.")
    return shares(counts)


def _senses(path: Path) -> Iterator[tuple[str, str, int]]:
    for number, line in numbered_lines(path):
        if line.isspace() or line.startswith("#"):
            continue
        if not (row := _ROW.match(line)):
            raise UserError(
                f"{path}, line {number}: expected a synset, a type and a word, divided by "
                "tabs, such as '05578095-n', 'swe:lemma' and 'häl'."
            )
        offset, part, kind, lemma = map(str.strip, row.groups())
        if kind == "lemma" and part in SUPERSENSES and lemma.isalpha() and lemma.islower():
            yield lemma, part, int(offset)
