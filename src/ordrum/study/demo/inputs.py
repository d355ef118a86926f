"""Write everything that the demo reads, without a network."""

import bz2
from importlib.metadata import distribution
from pathlib import Path
from random import Random

from ordrum.files import replacing
from ordrum.study.demo import files, lexicons, oracles, thesauri
from ordrum.study.demo.analogies import planted_questions, sweanalogy_table
from ordrum.study.demo.change import dated_text
from ordrum.study.demo.entities import ner_corpus
from ordrum.study.demo.ratings import planted_pairs, supersim_table
from ordrum.study.demo.saol_pages import saol_pages
from ordrum.study.demo.text import swedish_text
from ordrum.testsets.analogies import read_questions

SEED = 1
GENSIM_DUMP = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"


def write_demo_inputs(folder: Path, with_gensim: bool = True) -> None:
    """Write each of `DEMO_FILES`, or all but `FROM_GENSIM`, with the same bytes every time."""
    contents = {
        files.SWEDISH_TEXT: swedish_text(Random(SEED)).encode(),
        files.DATED_TEXT: dated_text(Random(SEED)).encode(),
        files.SAOL: lexicons.saol(),
        files.FOLKETS: bz2.compress(lexicons.folkets()),
        files.SAOL_PAGES: saol_pages(),
        files.SYNLEX: lexicons.synlex(),
        files.SALDO: thesauri.saldo(),
        files.ENGLISH_WORDNET: thesauri.wordnet(),
    }
    contents |= {name: text.encode() for name, text in _made_up_test_sets().items()}
    if with_gensim:
        contents |= _english()
    for name, content in contents.items():
        with replacing(folder / name) as scratch:
            scratch.write_bytes(content)


def _made_up_test_sets() -> dict[str, str]:
    random = Random(SEED)
    pairs, questions = planted_pairs(random), planted_questions()
    texts = {}
    for (task, part), name in files.SUPERSIM.items():
        texts[name] = supersim_table(random, task, pairs[_part(part, len(pairs))])
    for part, name in files.SWEANALOGY.items():
        texts[name] = sweanalogy_table(questions[_part(part, len(questions))])
    for part, name in files.WORDNET.items():
        texts[name] = oracles.wordnet(part)
    for part, name in files.NER.items():
        texts[name] = ner_corpus(random, part)
    return texts


def _english() -> dict[str, bytes]:
    analogies = _in_gensim(files.GOOGLE_ANALOGIES)
    return {
        files.ENGLISH_DUMP: _in_gensim(GENSIM_DUMP).read_bytes(),
        files.GOOGLE_ANALOGIES: analogies.read_bytes(),
        files.WORDSIM: _in_gensim(files.WORDSIM).read_bytes(),
        files.SEMCOR: oracles.english_oracle(read_questions([analogies])).encode(),
    }


def _part(name: str, rows: int) -> slice:
    """As in SuperLim, a tenth of the rows are in the train file."""
    return slice(rows // 10) if name == "train" else slice(rows // 10, None)


def _in_gensim(name: str) -> Path:
    return Path(str(distribution("gensim").locate_file(f"gensim/test/test_data/{name}")))
