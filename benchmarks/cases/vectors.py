"""Loading and saving vectors, and asking them."""

import random
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from cases.case import RELEASE, Case, Figures, command, timed
from cases.inputs import Inputs

QUERIES = 1000


def cases(inputs: Inputs) -> Iterator[Case]:
    text, npz, keyed = map(inputs.vectors, (".vec", ".npz", ".kv"))
    for suffix in (".vec", ".vec.gz", ".bin", ".npz"):
        file, name = inputs.vectors(suffix), f"saved{suffix}"
        loads, saves = partial(load_in_gensim, file), partial(save, keyed, name)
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
        others = {"gensim": partial(ask, keyed, theirs)}
        yield Case(f"query/{name}", partial(ask, npz, ours), others, target)
    yield Case("query/embed", partial(embed, npz, inputs.small_text))
    for question in (["neighbours", text, "fråga"], ["analogy", text, "år", "året", "land"]):
        side = partial(command, *question)
        yield Case(f"command/{question[0]}", side, {RELEASE: side})
    yield Case("command/similarity", partial(command, "similarity", text, "år", "land"))


def load(file: Path) -> Figures:
    from ordrum import load

    return timed(load, file)[1]


def load_as_released(file: Path) -> Figures:
    from ordrum.vectors.read import read_vectors

    return timed(read_vectors, file)[1]


def load_in_gensim(file: Path) -> Figures:
    from gensim.models import KeyedVectors

    return timed(KeyedVectors.load_word2vec_format, str(file), binary=file.suffix == ".bin")[1]


def opened(file: Path) -> tuple[Any, list[str]]:
    """Vectors and their words, by the library whose own format the file has."""
    if file.suffix == ".kv":
        keyed = import_module("gensim.models").KeyedVectors.load(str(file))
        return keyed, keyed.index_to_key
    vectors = import_module("ordrum").load(file)
    return vectors, vectors.words


def save(file: Path, name: str) -> Figures:
    """With the size, since fewer digits or less compression would also be faster."""
    vectors, _ = opened(file)
    write = vectors.save
    if file.suffix == ".kv":
        write = partial(vectors.save_word2vec_format, binary=name.endswith(".bin"))
    return timed(write, name)[1] | {"file MB": Path(name).stat().st_size / 1e6}


def embed(file: Path, text: Path) -> Figures:
    return timed(opened(file)[0].embed, text.read_text("utf-8").split("\n\n"))[1]


def ask(file: Path, questions: Callable[..., Any]) -> Figures:
    """After a few first questions, at which either library measures the vectors' lengths."""
    vectors, known = opened(file)
    words = random.Random(1).choices(known, k=QUERIES)
    questions(vectors, words[:3])
    return timed(questions, vectors, words)[1]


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
