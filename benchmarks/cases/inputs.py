"""The inputs that several families share. Each is made when a case first needs it."""

import gzip
import os
import random
import string
from functools import partial
from itertools import accumulate, takewhile
from pathlib import Path

from cases.case import RELEASE, THREADS, Input

SMALL_TOKENS = 100_000
HEAPS_EXPONENT = 0.7
COMMON_WORDS = 2000


def data() -> Path:
    return Path(os.environ["ORDRUM_DATA"]).resolve()


def new_share(copy: int) -> float:
    """How much a further copy of a text adds to the first one's vocabulary, by Heaps' law."""
    return (copy + 1) ** HEAPS_EXPONENT - copy**HEAPS_EXPONENT if copy else 0


class Inputs:
    def __init__(self, is_large: bool) -> None:
        self.is_large = is_large
        self.small_text = Input("small.txt", partial(write_text, "sv", False))
        self.text = self.text_in("sv")
        self.files = sorted(data().glob("corpus/sv/*.txt.gz")) if is_large else [self.text]
        """The same text as users get it."""
        self.tenfold_text = Input("tenfold.txt", partial(write_copies, self.text, 10))
        self.tokens = Input("tokens.txt", partial(write_tokens, self.text))
        """For the peers, which then need no tokeniser."""
        # The earlier release writes these, since both can open them.
        self.corpus = Input("corpus", partial(build_as_released, self.files), RELEASE)
        tenfold = partial(build_as_released, [self.tenfold_text])
        self.tenfold_corpus = Input("tenfold-corpus", tenfold, RELEASE)

    def text_in(self, language: str) -> Input:
        return Input(f"{language}.txt", partial(write_text, language, self.is_large))

    def vectors(self, suffix: str = ".vec", language: str = "sv") -> Input:
        trained = Input(f"{language}.npz", partial(train_vectors, self.text_in(language), language))
        return trained if suffix == ".npz" else Input(language + suffix, partial(convert, trained))


def write_text(path: Path, language: str, is_whole: bool) -> None:
    files = sorted(data().glob(f"corpus/{language}/*.txt.gz"))
    if is_whole:
        path.write_bytes(b"\n\n".join(gzip.decompress(file.read_bytes()) for file in files))
        return
    lines = gzip.decompress(max(files, key=os.path.getsize).read_bytes()).splitlines(True)
    ends = takewhile(SMALL_TOKENS.__gt__, accumulate(len(line.split()) for line in lines))
    path.write_bytes(b"".join(lines[: len(list(ends)) + 1]))


def write_copies(path: Path, text: Path, copies: int) -> None:
    """Each copy has new words, once each, so that the vocabulary grows as real text's does."""
    lines, draw = text.read_text("utf-8").splitlines(), random.Random(1)
    distinct = len({word.strip(string.punctuation) for x in lines for word in x.lower().split()})
    filled = [place for place, line in enumerate(lines) if line]
    with path.open("w", encoding="utf-8") as stream:
        for number in range(copies):
            copy = lines.copy()
            for place in draw.choices(filled, k=round(distinct * new_share(number))):
                copy[place] += " " + "".join(draw.choices(string.ascii_lowercase + "åäö", k=12))
            print(*copy, sep="\n", file=stream)


def write_respelled(path: Path, text: Path, copies: int) -> None:
    """Write copies of a text. Each respells a third of the rarer words with a new ending."""
    import numpy as np

    from ordrum import Corpus

    corpus, random = Corpus.read(text, "sv", min_count=1, keep_text=False), np.random.default_rng(1)
    with path.open("wb") as stream:
        for _ in range(copies):
            words = np.array([word.encode() for word in corpus.words], object)
            chosen = COMMON_WORDS + np.flatnonzero(random.random(len(words) - COMMON_WORDS) < 1 / 3)
            words[chosen] += "".join(random.choice(list(string.ascii_lowercase), 4)).encode()
            for ids in np.split(corpus.ids, corpus.documents[1:-1]):
                stream.write(b" ".join(words[ids].tolist()) + b"\n\n")


def write_tokens(path: Path, text: Path) -> None:
    import numpy as np

    from ordrum import Corpus

    corpus = Corpus.read(text, "sv", min_count=1)
    words = np.array(corpus.words, object)
    # gensim cuts a line at 10,000 tokens.
    starts = np.union1d(corpus.documents[1:-1], np.arange(10_000, len(corpus.ids), 10_000))
    with path.open("w", encoding="utf-8") as stream:
        stream.writelines(" ".join(words[ids]) + "\n" for ids in np.split(corpus.ids, starts))


def build_as_released(
    folder: Path, files: list[Path], language: str = "sv", recipe: str = "thesis"
) -> None:
    from ordrum.study.corpora import CorpusSettings

    from ordrum.corpus.build import build_corpus

    settings = CorpusSettings(language=language, files=list(map(str, files)), recipe=recipe)
    build_corpus(files, settings, folder, THREADS)


def train_vectors(path: Path, text: Path, language: str) -> None:
    import ordrum

    ordrum.train(text, language, preset="thesis").save(path)


def convert(path: Path, vectors: Path) -> None:
    """`.kv` is gensim's own format, which spares its sides ordrum's memory."""
    import ordrum

    loaded = ordrum.load(vectors)
    (loaded.to_gensim() if path.suffix == ".kv" else loaded).save(str(path))
