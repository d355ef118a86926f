"""Which words differ between two periods of the Riksdag's interpellations."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from cases.case import Case, Figures, Input, command, timed
from cases.inputs import Inputs, new_share
from cases.reading import table_of
from cases.studies import run_study

_COMMON_WORDS = 2000


def cases(inputs: Inputs) -> Iterator[Case]:
    table = table_of(inputs, "jsonl")
    yield Case("contrast/periods", partial(contrast, table))
    options = ["--language", "sv", "--by", "year", "--cuts", 2010, "--output", "contrast"]
    yield Case("command/contrast", partial(command, "contrast", table, *options))
    study = {
        "corpora": {"riksdag": {"language": "sv", "files": [table]}},
        "contrasts": {"periods": {"by": "year", "cuts": [2010]}},
    }
    yield Case("study/contrast", partial(run_study, study))
    for times in (1, 10):
        corpus = Input(f"periods-{times}", partial(write_dated_copies, table, 4 * times))
        yield Case(f"scale/contrast-{times}", partial(contrast, corpus))


def contrast(path: Path) -> Figures:
    from ordrum import Corpus, contrast

    corpus = Corpus.load(path) if path.is_dir() else Corpus.read(path, "sv")
    result, figures = timed(contrast, corpus, by="year", cuts=[2010])
    return figures | {"tokens": len(corpus.ids), "words tested": len(result.table)}


def write_dated_copies(path: Path, table: Path, copies: int) -> None:
    """Save a corpus of copies of the table's 5M tokens, whose documents keep their years.

    In each further copy, a random share of all but the commonest words get new names. So the
    vocabulary grows by Heaps' law, as do the words to test, and few documents repeat another.
    Copies confirm each other's differences, so most words need all their shuffles.
    """
    import numpy as np

    from ordrum import Corpus
    from ordrum.corpus.text import scratch_array

    one, random = Corpus.read(table, "sv", keep_text=False), np.random.default_rng(1)
    words, rows = list(one.words), np.tile(np.arange(len(one.words)), (copies, 1))
    for copy, own in enumerate(rows):
        renamed = own[(random.random(len(own)) < new_share(copy)) & (own >= _COMMON_WORDS)]
        own[renamed] = len(words) + np.arange(len(renamed))
        words += [f"{one.words[row]}#{copy}" for row in renamed]
    counts = np.bincount(rows.ravel(), np.tile(one.counts, copies)).astype(np.int64)
    order = np.argsort(-counts, kind="stable")
    ids = scratch_array(copies * len(one.ids), np.int32)
    for own, part in zip(order.argsort()[rows], ids.reshape(copies, -1), strict=True):
        part[:] = own[one.ids]
    documents = np.append(0, np.tile(np.diff(one.documents), copies).cumsum())
    corpus = Corpus([words[row] for row in order], counts[order], ids, documents, one.statistics)
    corpus.metadata["year"] = np.tile(one.metadata["year"], copies)
    corpus.save(path)
