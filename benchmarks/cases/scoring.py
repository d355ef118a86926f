"""Each task in Python and in a study of a file of vectors, and the usual ones by the command."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from cases.case import RELEASE, Case, Figures, Input, command, timed
from cases.inputs import Inputs, data
from cases.studies import run_study

TASKS = {
    "sv": ("supersim", "analogy", "qvec", "qvec-saldo", "ner"),
    "en": ("wordsim", "analogy", "qvec", "ner"),
}


def cases(inputs: Inputs) -> Iterator[Case]:
    def in_a_study(vectors: Input, language: str, keys: dict[str, Any]) -> tuple[Any, Any]:
        keys = keys | {"vectors": {"given": {"language": language, "file": vectors}}}
        side = partial(run_study, keys, "results/speed/scores.tsv")
        return side, {RELEASE: side}

    for language, tasks in TASKS.items():
        vectors = inputs.vectors(language=language)
        for task in tasks:
            tagger = {"repeats": 1, "epochs": 3 if inputs.is_large else 1}
            keys = {"ner": tagger} if task == "ner" else {}
            has_peer = language == "en" and task in ("wordsim", "analogy")
            others = {"gensim": partial(gensim, vectors, task)} if has_peer else None
            ours = partial(score, vectors, language, [task], keys)
            yield Case(f"task/{task}-{language}", ours, others)
            if task != "qvec-saldo":
                sides = in_a_study(vectors, language, keys | {"evaluate": [task]})
                yield Case(f"study/{task}-{language}", *sides)
    own = {"tests": {"rated": {"pairs": data() / "mirror/wordsim353.tsv"}}}
    yield Case("task/pairs-en", partial(score, inputs.vectors(language="en"), "en", [], own))
    yield Case("command/score", partial(command, "score", inputs.vectors(), "--language", "sv"))
    tenfold = Input("tenfold.vec", partial(write_copies, inputs.vectors(), 10))
    for times, vectors in ((1, inputs.vectors()), (10, tenfold)):
        yield Case(f"scale/score-{times}", *in_a_study(vectors, "sv", {}))


def score(file: Path, language: str, tasks: list[str], keys: dict[str, Any]) -> Figures:
    from ordrum import load, score

    table, figures = timed(score, load(file, language), tasks, **keys)
    shown = table.query("split != 'test'").sort_values("split", kind="stable")
    return figures | {"score": float(shown["value"].iloc[0])}


def gensim(file: Path, task: str) -> Figures:
    """It gives no interval, and answers analogies by 3CosAdd alone."""
    from gensim.models import KeyedVectors

    model, mirror = KeyedVectors.load_word2vec_format(str(file)), data() / "mirror"
    if task == "analogy":
        result, figures = timed(model.evaluate_word_analogies, str(mirror / "questions-words.txt"))
        return figures | {"score": result[0]}
    result, figures = timed(model.evaluate_word_pairs, str(mirror / "wordsim353.tsv"))
    return figures | {"score": result[1].statistic}


def write_copies(path: Path, vectors: Path, copies: int) -> None:
    """Each copy's words have a start of their own."""
    header, *rows = vectors.read_bytes().splitlines(True)
    with path.open("wb") as stream:
        stream.write(b"%d %b\n" % (copies * len(rows), header.split()[1]))
        for copy in range(copies):
            stream.writelines(b"qz" * copy + row for row in rows)
