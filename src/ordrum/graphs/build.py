"""Build one graph for one corpus."""

from collections.abc import Iterator, Mapping
from functools import cache
from math import isfinite
from pathlib import Path

from ordrum.corpus.store import read_vocabulary
from ordrum.errors import UserError
from ordrum.files import check_format, open_text, replacing, write_json
from ordrum.graphs.own_list import listed_links
from ordrum.graphs.selection import Edge, LeftOut, Pair, Vectors, ordered, select_edges
from ordrum.graphs.settings import LEXICON_FILES, SCRAPED, GraphSettings, Tie, require_swedish
from ordrum.graphs.statistics import graph_statistics
from ordrum.lexicons.entry import Entry
from ordrum.lexicons.pages.read import read_saol_pages
from ordrum.lexicons.readers import READERS
from ordrum.relations.compound import compound_links
from ordrum.relations.definition import strong_pairs
from ordrum.relations.inflection import inflection_links
from ordrum.relations.relation import Link, Spell
from ordrum.relations.synonym import synonym_links
from ordrum.text.policy import TextPolicy

HEADER = (*Edge._fields, "weight")
TIED_VECTORS: dict[Tie, Vectors] = {
    "word-word": ("word", "word"),
    "word-context": ("word", "context"),
    "context-context": ("context", "context"),
}


def build_graph(
    settings: GraphSettings,
    sources: Mapping[str, Path],
    vocabulary: Path,
    policy: TextPolicy,
    test_pairs: Path,
    edges: Path,
    statistics: Path,
) -> None:
    """Write the edges inside `vocabulary` that join no test pair, and their statistics.

    `sources` has the local path of each of `settings.source_files`, and of `SCRAPED` if the graph
    has `saol_scrape`.
    """
    origins = [settings.file] if settings.file else settings.source_files
    origin = ", ".join(map(str, [*origins, *_pages(settings, sources)]))
    if settings.relation:
        require_swedish(settings.relation, policy.language)
    counts = read_vocabulary(vocabulary)
    spell = cache(policy.word)
    found, left_out = select_edges(
        _links(settings, sources, policy, spell, counts),
        spell,
        _ties(settings),
        counts,
        _read_test_pairs(test_pairs),
    )
    if not found:
        raise UserError(
            f"{origin}: no edge lies inside the vocabulary {vocabulary} ({_why_empty(left_out)})."
        )
    weights = {edge: _scaled(found[edge], settings.strength, origin) for edge in sorted(found)}
    with replacing(edges) as scratch:
        with scratch.open("w", encoding="utf-8", newline="\n") as table:
            print(*HEADER, sep="\t", file=table)
            table.writelines("\t".join(e) + f"\t{weight:.12g}\n" for e, weight in weights.items())
        write_json(statistics, graph_statistics(weights, left_out))


def _links(
    settings: GraphSettings,
    sources: Mapping[str, Path],
    policy: TextPolicy,
    spell: Spell,
    counts: Mapping[str, int],
) -> Iterator[Link]:
    if settings.file:
        links = listed_links(settings.file.expanduser())
        return (link._replace(vectors=None) for link in links) if settings.ties else links
    entries = _entries(settings, sources)
    match settings.relation:
        case "definition":
            return strong_pairs(list(entries), policy, settings.match_inflected)
        case "compound":
            return compound_links(list(entries))
        case "inflection":
            return inflection_links(entries, spell, counts)
        case _:
            return synonym_links(entries)


def _entries(settings: GraphSettings, sources: Mapping[str, Path]) -> Iterator[Entry]:
    for lexicon in settings.chosen_lexicons:
        yield from READERS[lexicon](sources[LEXICON_FILES[lexicon]])
    for pages in _pages(settings, sources):
        yield from read_saol_pages(pages)


def _pages(settings: GraphSettings, sources: Mapping[str, Path]) -> Iterator[Path]:
    if settings.saol_html:
        yield settings.saol_html.expanduser()
    if settings.saol_scrape:
        yield sources[SCRAPED]


def _ties(settings: GraphSettings) -> list[Vectors]:
    """Only a compound and its part have a direction; any other pair is tied both ways."""
    ties = [TIED_VECTORS[tie] for tie in settings.chosen_ties]
    if "word-context" in settings.chosen_ties and settings.relation != "compound":
        ties.append(("context", "word"))
    return ties


def _read_test_pairs(path: Path) -> set[Pair]:
    check_format(path.with_suffix(".json"))
    with open_text(path) as lines:
        return {ordered(*line.rstrip("\n").split("\t")) for line in lines if line.strip()}


def _scaled(weight: float, strength: float, origin: str) -> float:
    scaled = float(f"{weight * strength:.12g}")
    if not isfinite(scaled) or not scaled:
        cause = "is not finite" if scaled else "rounds to 0"
        raise UserError(f"{origin}: weight {weight:g} times strength {strength:g} {cause}.")
    return scaled


def _why_empty(left_out: LeftOut) -> str:
    causes = {
        "pairs with a word that the corpus lacks": left_out.pairs_outside_vocabulary,
        "pairs that are not two single words": left_out.not_one_word,
        "self-loops": left_out.self_loops,
        "weights of 0": left_out.zero_weights,
        "test pairs, which are left out": left_out.test_pairs,
    }
    found = "; ".join(f"{cause}: {count:,}" for cause, count in causes.items() if count)
    return found or "the source gives no pair"
