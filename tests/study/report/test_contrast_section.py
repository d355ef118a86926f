"""The section of a contrast with many slices, or with nothing to show."""

from dataclasses import replace
from functools import cache
from random import Random

import numpy as np
import pytest

import ordrum
from ordrum.study.report.blocks import Folded, ReportTable
from ordrum.study.report.contents import Contents
from ordrum.study.report.contrasts import contrast_section, study_finding

CONTENTS = Contents(
    name="s",
    demo=False,
    corpora=["talks"],
    graphs=[],
    runs=[],
    sources=[],
    replaced_sources={},
    contrasts={"c": "talks"},
)


@cache
def contrast(by, word):
    """`mouse` stands twice in each of 25 documents a year, and beside that year's own word."""
    random, years = Random(1), [2001, 2002, 2003, 2004] * 25
    texts = [
        ["mouse", f"in{year}", "mouse", *(f"w{random.randrange(9)}" for _ in range(8))]
        for year in years
    ]
    metadata = {"year": years, "party": [f"p{year}" for year in years]}
    corpus = ordrum.Corpus.from_texts(texts, metadata=metadata, threads=1)
    matrix = np.random.default_rng(1).normal(size=(len(corpus.words), 8)).astype(np.float32)
    vectors = ordrum.Vectors(corpus.words, matrix)
    return ordrum.contrast(corpus, by, vectors=vectors, words=[word], threads=1)


def tables(result):
    def within(blocks):
        for block in blocks:
            yield from within(block.blocks) if isinstance(block, Folded) else [block]

    blocks = within(contrast_section(CONTENTS, {"c": result}))
    return {b.name.removeprefix("contrast-c-"): b for b in blocks if isinstance(b, ReportTable)}


@pytest.mark.parametrize(
    ("by", "ends"), [("year", ["2001: in2001", "2004: in2004"]), ("party", [])]
)
def test_many_slices_get_no_column_each(by, ends):
    found = tables(contrast(by, "mouse"))
    [row] = found["words"].rows
    assert [cell.partition(",")[0] for cell in row[3:]] == ends
    assert found["tests"].rows[0][3:] == [200, 100]
    assert [row[1] for row in found["word-mouse"].rows] == [25] * 4


def test_the_finding_names_only_words_that_pass_the_test():
    result = contrast("year", "mouse")
    found = study_finding({"c": result, "other": result})
    assert found.sentence == "The use of “mouse” differs between 4 periods, “2001” to “2004”."
    assert "Of 1 word tested, 1 differs" in found.support and "“other”" in found.support
    doubtful = replace(result, table=result.table.assign(q=0.05))
    assert study_finding({"c": doubtful}).sentence.startswith("The tests find no word")


def test_a_contrast_without_a_tested_word_says_so():
    result = contrast("party", "absent")
    assert list(tables(result)) == ["slices"]
    assert study_finding({"c": result}).sentence.startswith("No word has enough text")
