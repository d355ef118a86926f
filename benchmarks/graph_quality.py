"""How right the inflection and compound graphs are, as built for one vocabulary.

ORDRUM_DATA=DATA python benchmarks/graph_quality.py VOCABULARY.tsv [--seed N]
"""

import argparse
import os
import tempfile
from collections import defaultdict
from collections.abc import Collection
from functools import cache
from pathlib import Path
from random import Random

from ordrum.corpus.store import read_vocabulary
from ordrum.files import open_text
from ordrum.graphs.build import build_graph
from ordrum.graphs.selection import Pair, ordered
from ordrum.graphs.settings import BUILT_IN, LEXICON_FILES
from ordrum.lexicons.lexicon import Entry
from ordrum.lexicons.saol import read_saol_open
from ordrum.relations.compound import BaseWords
from ordrum.tables import read_pair_table
from ordrum.text.policy import TextPolicy

POLICY = TextPolicy("sv")
SAMPLE = 100


def built_edges(graph: str, saol: Path, vocabulary: Path) -> list[Pair]:
    """What the workflow writes, in a study without test pairs."""
    with tempfile.TemporaryDirectory() as folder:
        edges, statistics = Path(folder, "edges.tsv"), Path(folder, "statistics.json")
        sources, no_pairs = {saol.name: saol}, Path(os.devnull)
        build_graph(BUILT_IN[graph], sources, vocabulary, POLICY, no_pairs, edges, statistics)
        return [(row.a, row.b) for row in read_pair_table(edges)]


def report_inflection(
    edges: set[Pair], entries: list[Entry], unimorph: Path, words: Collection[str], draw: Random
) -> None:
    spell = cache(lambda word: POLICY.word(word) or "")
    with open_text(unimorph) as lines:
        rows = [tuple(map(spell, line.split("\t")[:2])) for line in lines if "\t" in line]
    known = {ordered(a, b) for a, b in rows if a in words and b in words and a != b}
    print_share("recall, of UniMorph's pairs", len(known & edges), len(known))
    lemmas = {lemma for lemma, _ in rows}
    ours = edges & {
        ordered(spell(entry.headword), spell(form))
        for entry in entries
        if spell(entry.headword) in lemmas
        for form in entry.forms
    }
    print_share("precision, of lemma-form edges", len(ours & known), len(ours))
    print("not in UniMorph:", *map("-".join, draw.sample(sorted(ours - known), SAMPLE // 2)))


def report_compounds(edges: list[Pair], entries: list[Entry], draw: Random) -> None:
    bases = BaseWords(entries)
    splits = [entry for entry in entries if entry.parts and not bases.is_prefix(entry.parts[0])]
    resolved = [entry for entry in splits if all(bases.of(entry))]
    print_share("resolved on both sides, of the splits", len(resolved), len(splits))
    print("\nresolved splits:")
    for entry in draw.sample(resolved, SAMPLE):
        print("|".join(entry.parts), *bases.of(entry))
    joined = defaultdict(list)
    for compound, base in edges:
        joined[compound].append(base)
    print("\ncompounds in the graph, with all their edges:")
    for compound in draw.sample(sorted(joined), SAMPLE):
        print(compound, *joined[compound])


def print_share(name: str, part: int, whole: int) -> None:
    print(f"{name}: {part / whole:.1%} ({part:,} of {whole:,})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vocabulary", type=Path, help="vocabulary.tsv of a Swedish corpus")
    parser.add_argument("--seed", type=int, default=7, help="of the samples to read")
    arguments = parser.parse_args()
    if not os.environ.get("ORDRUM_DATA"):
        parser.error("set ORDRUM_DATA to a folder with mirror/ and checks/")
    data = Path(os.environ["ORDRUM_DATA"])
    saol, unimorph = data / "mirror" / LEXICON_FILES["saol"], data / "checks/unimorph-swe.tsv.gz"
    entries, words = list(read_saol_open(saol)), read_vocabulary(arguments.vocabulary)
    inflections = {ordered(*edge) for edge in built_edges("inflection", saol, arguments.vocabulary)}
    report_inflection(inflections, entries, unimorph, words, Random(arguments.seed))
    compounds = built_edges("compound", saol, arguments.vocabulary)
    report_compounds(compounds, entries, Random(arguments.seed))


if __name__ == "__main__":
    main()
