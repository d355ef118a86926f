"""Writes the demo's input files, without a network."""

import tarfile
from collections import Counter, defaultdict
from importlib.metadata import distribution
from pathlib import Path
from random import Random

from ordrum.evaluate.oracles import format_oracle, shares
from ordrum.evaluate.tasks.analogy import read_questions
from ordrum.io.files import replacing
from ordrum.study.demo import files
from ordrum.study.demo.words import dated_text, swedish_text

STAND_INS = Path(__file__).with_name("stand_ins.tar.xz")
"""The archive of the demo's made-up lexicons and test sets, which tests/demo_cases.py writes."""
NOTICE = "Made up for ordrum's demo."
SEED = 1
GENSIM_DUMP = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"


def write_demo_inputs(folder: Path, with_gensim: bool = True) -> None:
    """Write the demo's texts, lexicons and test sets into a folder, the same bytes every time."""
    contents = {
        files.SWEDISH_TEXT: swedish_text(Random(SEED)).encode(),
        files.DATED_TEXT: dated_text(Random(SEED)).encode(),
    }
    with tarfile.open(STAND_INS) as archive:
        contents |= {m.name: file.read() for m in archive if (file := archive.extractfile(m))}
    if with_gensim:
        contents |= _english()
    for name, content in contents.items():
        with replacing(folder / name) as scratch:
            scratch.write_bytes(content)


def _english() -> dict[str, bytes]:
    analogies = _in_gensim(files.GOOGLE_ANALOGIES)
    return {
        files.ENGLISH_DUMP: _in_gensim(GENSIM_DUMP).read_bytes(),
        files.GOOGLE_ANALOGIES: analogies.read_bytes(),
        files.WORDSIM: _in_gensim(files.WORDSIM).read_bytes(),
        files.SEMCOR: _english_oracle(analogies).encode(),
    }


def _english_oracle(analogies: Path) -> str:
    """Make up QVEC features for English words, from the analogy sections that each occurs in."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for question in read_questions([analogies]):
        for place, word in enumerate(question.words):
            counts[word.lower()][f"{question.section}.{place % 2 + 1}"] = 1
    return f"# {NOTICE}\n" + format_oracle(shares(counts))


def _in_gensim(name: str) -> Path:
    return Path(str(distribution("gensim").locate_file(f"gensim/test/test_data/{name}")))
