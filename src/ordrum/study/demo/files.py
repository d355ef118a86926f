"""The names of the demo's input files, and what the demo leaves out if a package is missing."""

import sys
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from ordrum.system import remedy

DEMO_FOLDER = Path("resources/demo")

SWEDISH_TEXT = "sv.txt"
DATED_TEXT = "dated.jsonl"
ENGLISH_DUMP = "enwiki.xml.bz2"
SAOL = "saol14-faksimil.jsonl"
FOLKETS = "folkets_sv_en_public.xml.bz2"
SAOL_PAGES = "saol-pages.zip"
SYNLEX = "synpairs.xml"
SALDO = "saldo_150526.xml.gz"
ENGLISH_WORDNET = "WNdb-3.0.tar.gz"
SUPERSIM = {
    (task, part): f"supersim-superlim-{task}_{part}.tsv"
    for task in ("similarity", "relatedness")
    for part in ("train", "test")
}
SWEANALOGY = {part: f"sweanalogy_{part}.tsv" for part in ("train", "test")}
WORDNET = {"n": "wn-data-swe.tab", "v": "wn-wikt-swe.tab"}
GOOGLE_ANALOGIES = "questions-words.txt"
WORDSIM = "wordsim353.tsv"
NER = {part: f"{part}_corpus.txt" for part in ("train", "test")}
SEMCOR = "semcor_noun_verb.supersenses.en"

FROM_GENSIM = (ENGLISH_DUMP, GOOGLE_ANALOGIES, WORDSIM, SEMCOR)
"""The demo's input files that are copied or made from gensim's test data."""
DEMO_FILES = (
    SWEDISH_TEXT,
    DATED_TEXT,
    SAOL,
    FOLKETS,
    SAOL_PAGES,
    SYNLEX,
    SALDO,
    ENGLISH_WORDNET,
    *SUPERSIM.values(),
    *SWEANALOGY.values(),
    *WORDNET.values(),
    *NER.values(),
    *FROM_GENSIM,
)
DEMO_INPUTS = [DEMO_FOLDER / name for name in DEMO_FILES]

PARTS = {"torch": "NER", "gensim": "the model word2vec and the English text"}
"""Maps each optional package to the part of the demo that is left out without it."""


def reduced(config: Mapping[str, Any], lacking: Collection[str]) -> dict[str, Any]:
    """Return the demo's study without the parts that need a package in `lacking`."""
    config = dict(config)
    if "torch" in lacking:
        config["evaluate"] = [task for task in config["evaluate"] if task != "ner"]
    if "gensim" in lacking:
        absent = {str(DEMO_FOLDER / name) for name in FROM_GENSIM}
        config["corpora"] = {
            name: corpus
            for name, corpus in config["corpora"].items()
            if absent.isdisjoint(corpus.get("files", ()))
        }
        config["sources"] = {n: file for n, file in config["sources"].items() if file not in absent}
        config["evaluate"] = [task for task in config["evaluate"] if task != "wordsim"]
        config["models"] = {n: model for n, model in config["models"].items() if n != "word2vec"}
        if config["baseline"] == "word2vec":
            config["baseline"] = "bernoulli"
    return config


def left_out_notices(lacking: Collection[str], python: str = sys.executable) -> list[str]:
    return [
        f"The demo leaves out {PARTS[name]}, since {name} is not installed. {remedy(name, python)}"
        for name in lacking
    ]
