"""From a compressed dump to token ids, against WikiExtractor to bare text and bz2 alone.

The dump repeats gensim's English excerpt in the multistream layout. Each repeat changes some
words, so that the vocabulary grows by Heaps' law. Times include start-up. Needs Linux.
"""

import argparse
import bz2
import os
import re
import subprocess
import sys
import tempfile
import time
import zlib
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from gensim.test.utils import datapath

from ordrum.files import read_json

ENGLISH = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
PAGES_IN_A_STREAM = 100
HEAPS_EXPONENT = 0.7
# Between spaces, a word is seldom a part of the markup.
PROSE_WORD = re.compile(rb"(?<= )[A-Za-z]{4,}(?=[,.]? )")
ORDRUM = """import sys, ordrum
_, dump, threads, folder = sys.argv
ordrum.Corpus.read(dump, "en", recipe="thesis", threads=int(threads)).save(folder)"""
BZ2_ALONE = "import bz2, sys\nwith bz2.open(sys.argv[1]) as f:\n    while f.read(1 << 20): pass"


def repeat(pages: bytes, index: int) -> tuple[int, bytes]:
    """The size of one repeat's XML, and its streams."""
    share = (index + 1) ** HEAPS_EXPONENT - index**HEAPS_EXPONENT if index else 0
    ending = bytes(ord("a") + digit for digit in divmod(index, 26))

    def changed(word: re.Match[bytes]) -> bytes:
        return word[0] + ending if zlib.crc32(word[0] + ending) < share * 2**32 else word[0]

    each = re.findall(rb"  <page>.*?</page>\n", PROSE_WORD.sub(changed, pages), re.DOTALL)
    starts = range(0, len(each), PAGES_IN_A_STREAM)
    streams = [b"".join(each[start : start + PAGES_IN_A_STREAM]) for start in starts]
    return sum(map(len, streams)), b"".join(map(bz2.compress, streams))


def write_dump(path: Path, repeats: int) -> int:
    """Return the size of its XML."""
    xml = bz2.decompress(Path(datapath(ENGLISH)).read_bytes())
    start = xml.index(b"  <page>")
    with ProcessPoolExecutor() as pool:
        sizes, streams = zip(*pool.map(partial(repeat, xml[start:]), range(repeats)), strict=True)
    path.write_bytes(bz2.compress(xml[:start]) + b"".join(streams) + bz2.compress(b"</mediawiki>"))
    return sum(sizes)


def seconds(arguments: list[object], cores: int) -> float:
    """Wall time with the process and all its children held to this many cores."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    start = time.perf_counter()
    subprocess.run(
        [sys.executable, *map(str, arguments)],
        check=True,
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    )
    return time.perf_counter() - start


def ordrum(dump: Path, cores: int) -> float:
    return seconds(["-c", ORDRUM, dump, cores, dump.parent], cores)


def wikiextractor(dump: Path, cores: int) -> float:
    options = ["--no-templates", "--quiet", "--processes", cores, "-o", dump.with_name(f"{cores}")]
    return seconds(["-m", "wikiextractor.WikiExtractor", *options, dump], cores)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=40, help="of the excerpt's 6 MB of XML")
    with tempfile.TemporaryDirectory() as scratch:
        dump = Path(scratch, "multistream.xml.bz2")
        megabytes = write_dump(dump, parser.parse_args().repeats) / 1e6
        times = {("bz2 alone", 1): seconds(["-c", BZ2_ALONE, dump], 1)}
        for cores in (1, 2):
            times["WikiExtractor", cores] = wikiextractor(dump, cores)
            times["ordrum", cores] = ordrum(dump, cores)
        figures = read_json(dump.with_name("statistics.json"))
    print(f"{megabytes:.0f} MB of XML, {figures['tokens']:,} tokens,", end=" ")
    print(f"{figures['distinct_words']:,} distinct")
    for (name, cores), taken in times.items():
        print(f"{name:14} cores: {cores} {taken:6.1f} s {megabytes / taken:5.1f} MB/s")
    one = times["ordrum", 1]
    print(f"One core: {times['WikiExtractor', 1] / one:.2f} times WikiExtractor's speed,", end=" ")
    print(f"and {times['bz2 alone', 1] / one:.2f} of bz2's.")
    print(f"Two cores: {one / times['ordrum', 2]:.2f} times one.")


if __name__ == "__main__":
    main()
