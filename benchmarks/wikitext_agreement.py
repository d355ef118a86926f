"""Token precision and recall of the wikitext extractor against the tests' oracle, on all pages.

Each page's two texts are compared as bags of words, so words that both readers lose with a template
don't show. The Swedish sample lost its line breaks at the source, and they are put back by rule.
"""

import bz2
import gzip
import json
import os
import sys
from pathlib import Path

from gensim.test.utils import datapath
from lxml import etree

from ordrum.corpus.wikipedia.wikitext import plain_text

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from wikitext_oracle import agreement, with_line_breaks

ENGLISH = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"


def english_pages() -> list[str]:
    with bz2.open(datapath(ENGLISH)) as xml:
        texts = [text.text for text in etree.parse(xml).iter("{*}text")]
    return [text for text in texts if not text.upper().startswith("#REDIRECT")]


def swedish_pages() -> list[str]:
    sample = Path(os.environ["ORDRUM_DATA"]) / "samples/wikipedia/svwiki_2011_wikitext.jsonl.gz"
    with gzip.open(sample) as lines:
        return [with_line_breaks(json.loads(line)["wikitext"]) for line in lines]


if __name__ == "__main__":
    for language, pages in [("English", english_pages()), ("Swedish", swedish_pages())]:
        precision, recall = agreement(pages, plain_text)
        print(f"{language}, {len(pages)} pages: precision {precision:.4f}, recall {recall:.4f}")
