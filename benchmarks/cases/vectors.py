"""Loading and saving vectors, and asking them."""

import random
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from cases.case import RELEASE, Case, Figures, command, timed
from cases.inputs import Inputs

QUERIES = 1000


def cases(inputs: Inputs) -> Iterator[Case]:
    text, npz = inputs.vectors(), inputs.vectors(".npz")
    for suffix in (".vec", ".vec.gz", ".bin", ".npz"):
        file, name = inputs.vectors(suffix), f"saved{suffix}"
        loads, saves = partial(load_in_gensim, file), partial(save_in_gensim, npz, name)
        has_peer, target = suffix != ".npz", ("gensim", 3) if suffix == ".vec" else None
        others = {"gensim": loads, RELEASE: partial(load_as_released, file)} if has_peer else None
        yield Case(f"load/{suffix[1:]}", partial(load, file), others, target)
        others = {"gensim": saves} if has_peer else None
        yield Case(f"save/{suffix[1:]}", partial(save, npz, name), others)

    for name, ours, theirs, target in (
        ("neighbours-at-once", neighbours_at_once, most_similar, ("gensim", 3)),
        ("neighbours-in-turn", neighbours_in_turn, most_similar, None),
        ("analogies", analogies, analogies_in_gensim, None),
    ):
        others = {"gensim": partial(ask, npz, theirs, in_gensim=True)}
        yield Case(f"query/{name}", partial(ask, npz, ours), others, target)
    yield Case("query/embed", partial(embed, npz, inputs.small_text))
    for question in (["neighbours", text, "fråga"], ["analogy", text, "år", "året", "land"]):
        side = partial(command, *question)
        yield Case(f"command/{question[0]}", side, {RELEASE: side})


def load(file: Path) -> Figures:
    from ordrum import load

    return timed(load, file)[1]


def load_as_released(file: Path) -> Figures:
    from ordrum.vectors.read import read_vectors

    return timed(read_vectors, file)[1]


def load_in_gensim(file: Path) -> Figures:
    from gensim.models import KeyedVectors

    return timed(KeyedVectors.load_word2vec_format, str(file), binary=file.suffix == ".bin")[1]


def save(file: Path, name: str) -> Figures:
    from ordrum import load

    return timed(load(file).save, name)[1]


def save_in_gensim(file: Path, name: str) -> Figures:
    from ordrum import load

    return timed(load(file).to_gensim().save_word2vec_format, name, binary=".bin" in name)[1]


def embed(file: Path, text: Path) -> Figures:
    from ordrum import load

    return timed(load(file).embed, text.read_text("utf-8").split("\n\n"))[1]


def ask(file: Path, questions: Callable[..., Any], in_gensim: bool = False) -> Figures:
    """After a few first questions, at which either library measures the vectors' lengths."""
    from ordrum import load

    vectors = load(file)
    words = random.Random(1).choices(vectors.words, k=QUERIES)
    asked = vectors.to_gensim() if in_gensim else vectors
    questions(asked, words[:3])
    return timed(questions, asked, words)[1]


def neighbours_at_once(vectors: Any, words: list[str]) -> Any:
    return vectors.neighbours(words, 10)


def neighbours_in_turn(vectors: Any, words: list[str]) -> Any:
    return [vectors.neighbours(word, 10) for word in words]


def most_similar(model: Any, words: list[str]) -> Any:
    """gensim has no call for many words."""
    return [model.most_similar(word, topn=10) for word in words]


def analogies(vectors: Any, words: list[str]) -> Any:
    return [vectors.analogy(*words[at : at + 3], 10) for at in range(len(words) - 2)]


def analogies_in_gensim(model: Any, words: list[str]) -> Any:
    return [model.most_similar(words[at + 1 : at + 3], [words[at]]) for at in range(len(words) - 2)]
