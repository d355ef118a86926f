"""How right the inflection and compound graphs are, as built for one vocabulary.

ORDRUM_DATA=DATA python benchmarks/graph_quality.py CORPUS_FOLDER [--seed N]
"""

import argparse
import os
from collections import defaultdict
from collections.abc import Collection
from functools import cache
from pathlib import Path
from random import Random
from typing import TypeVar

from ordrum import Corpus, Graph
from ordrum.graphs.lexicons.lexicon import Entry
from ordrum.graphs.lexicons.saol import Saol, read_saol_open
from ordrum.graphs.rated_pairs import Pair, ordered
from ordrum.graphs.relations.compound import BaseWords
from ordrum.graphs.settings import GraphSettings
from ordrum.io.files import open_text
from ordrum.text.policy import TextPolicy

POLICY = TextPolicy("sv")
SAMPLE = 100
T = TypeVar("T")


def built_edges(relation: str, mirror: Path, corpus: Corpus) -> list[Pair]:
    """What training gets, so without the pairs of the built-in test sets."""
    files = {file.name: file for file in mirror.iterdir()}
    graph = Graph(relation, GraphSettings(relation=relation), files=files)
    return list(graph.within(corpus).pairs)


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
    print("not in UniMorph:", *map("-".join, some(draw, sorted(ours - known), SAMPLE // 2)))


def report_compounds(edges: list[Pair], entries: list[Entry], draw: Random) -> None:
    bases = BaseWords(entries)
    splits = [entry for entry in entries if entry.parts and not bases.is_prefix(entry.parts[0])]
    resolved = [entry for entry in splits if all(bases.of(entry))]
    print_share("resolved on both sides, of the splits", len(resolved), len(splits))
    print("\nresolved splits:")
    for entry in some(draw, resolved, SAMPLE):
        print("|".join(entry.parts), *bases.of(entry))
    joined = defaultdict(list)
    for compound, base in edges:
        joined[compound].append(base)
    print("\ncompounds in the graph, with all their edges:")
    for compound in some(draw, sorted(joined), SAMPLE):
        print(compound, *joined[compound])


def some(draw: Random, items: list[T], count: int) -> list[T]:
    return draw.sample(items, min(count, len(items)))


def print_share(name: str, part: int, whole: int) -> None:
    print(f"{name}: {part / whole:.1%} ({part:,} of {whole:,})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder of a Swedish corpus")
    parser.add_argument("--seed", type=int, default=7, help="of the samples to read")
    arguments = parser.parse_args()
    if not os.environ.get("ORDRUM_DATA"):
        parser.error("set ORDRUM_DATA to a folder with mirror/ and checks/")
    data = Path(os.environ["ORDRUM_DATA"])
    mirror, unimorph = data / "mirror", data / "checks/unimorph-swe.tsv.gz"
    entries, corpus = list(read_saol_open(mirror / Saol.file)), Corpus.load(arguments.corpus)
    inflections = {ordered(*edge) for edge in built_edges("inflection", mirror, corpus)}
    report_inflection(inflections, entries, unimorph, corpus.vocabulary, Random(arguments.seed))
    compounds = built_edges("compound", mirror, corpus)
    report_compounds(compounds, entries, Random(arguments.seed))


if __name__ == "__main__":
    main()
