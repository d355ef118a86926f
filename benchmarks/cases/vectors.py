"""Loading and saving vectors, asking them, and putting them to use."""

import random
import re
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from cases.case import RELEASE, Case, Figures, Input, command, timed
from cases.inputs import Inputs, data

QUERIES = 1000
TEXTS = {"sentences": (100_000, 1), "documents": (10_000, 30)}
"""How many texts of each kind are embedded, and how many sentences each has."""


def general(inputs: Inputs, language: str = "sv") -> Input:
    """The default model."""
    text = data() / "corpus" / language if inputs.is_large else inputs.text_in(language)
    return Input(f"general-{language}.npz", partial(train_general, text, language))


def compact(inputs: Inputs) -> Input:
    return Input("compact.npz", partial(write_compact, general(inputs)))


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
    model = general(inputs)
    folder = Input("model2vec", partial(write_model2vec, model))
    for kind, (count, length) in TEXTS.items():
        count //= 1 if inputs.is_large else 100
        texts, tenfold = (
            Input(f"{kind}-{n}.txt", partial(write_texts, inputs.text, n, length))
            for n in (count, 10 * count)
        )
        others = {"model2vec": partial(encode, folder, texts)}
        yield Case(f"embed/{kind}", partial(embed, model, texts), others, ("model2vec", 2))
        yield Case(f"scale/embed-{kind}-10", partial(embed, model, tenfold))
    yield Case("load/compact", partial(load, compact(inputs)))
    yield Case("command/explore", partial(explore, model))
    for question in (["neighbours", text, "fråga"], ["analogy", text, "år", "året", "land"]):
        side = partial(command, *question)
        yield Case(f"command/{question[0]}", side, {RELEASE: side})
    yield Case("command/similarity", partial(command, "similarity", text, "år", "land"))


def load(file: Path) -> Figures:
    from ordrum import load

    return timed(load, file)[1] | {"file MB": file.stat().st_size / 1e6}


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


def train_general(path: Path, text: Any, language: str) -> None:
    """On one thread, so that its scores repeat."""
    import_module("ordrum").train(text, language, threads=1).save(path)


def write_compact(path: Path, vectors: Path) -> None:
    opened(vectors)[0].compact(words=50_000).save(path)


def write_model2vec(path: Path, vectors: Path) -> None:
    opened(vectors)[0].to_model2vec(path)


def write_texts(path: Path, text: Path, count: int, length: int) -> None:
    """Write runs of sentences from anywhere in a text, one on each line."""
    sentences = re.findall(r"[^\n.!?]{20,}[.!?]", text.read_text("utf-8"))
    starts = random.Random(1).choices(range(len(sentences) - length), k=count)
    lines = (" ".join(sentences[start : start + length]) for start in starts)
    path.write_text("\n".join(lines), "utf-8")


def after_a_first_call(function: Callable[..., Any], file: Path) -> Figures:
    """Time a call, and apart from it a first one on other texts, which loads what it needs."""
    texts = file.read_text("utf-8").split("\n")
    first = timed(function, ["Ett första anrop med ett påhittatord."] * 30_000)[1]
    return timed(function, texts)[1] | {"first call's seconds": first["seconds"]}


def embed(file: Path, texts: Path) -> Figures:
    return after_a_first_call(opened(file)[0].embed, texts)


def encode(folder: Path, texts: Path) -> Figures:
    """model2vec reads whole texts too, on all cores, and is fastest with 8 bits a number."""
    model = import_module("model2vec").StaticModel.from_pretrained(folder, quantize_to="int8")
    return after_a_first_call(partial(model.encode, max_length=None), texts)


def explore(file: Path) -> Figures:
    return command("explore", file) | {"file MB": Path("map.html").stat().st_size / 1e6}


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
