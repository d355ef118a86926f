"""Which words differ between two periods of the Riksdag's interpellations."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from cases.case import Case, Figures, command, timed
from cases.inputs import Inputs
from cases.reading import table_of
from cases.studies import run_study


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


def contrast(table: Path) -> Figures:
    from ordrum import Corpus, contrast

    return timed(contrast, Corpus.read(table, "sv"), by="year", cuts=[2010])[1]
