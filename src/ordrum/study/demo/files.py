"""The demo's input files. A stand-in has the name of the source that it replaces."""

from pathlib import Path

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
"""Copied or made from the test data that gensim installs."""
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
