"""Each task in Python and in a study of a file of vectors, and the usual ones by the command.

Also what `embed` scores on whole texts, beside TF-IDF.
"""

import csv
import gzip
import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from cases.case import RELEASE, Case, Figures, Input, command, timed
from cases.inputs import Inputs, data
from cases.studies import run_study
from cases.vectors import compact, general, train_general

TASKS = {
    "sv": ("supersim", "analogy", "qvec", "qvec-saldo", "sentences", "ner"),
    "en": ("wordsim", "multisimlex", "analogy", "qvec", "sentences", "ner"),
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
            if task not in ("qvec-saldo", "sentences", "multisimlex"):
                sides = in_a_study(vectors, language, keys | {"evaluate": [task]})
                yield Case(f"study/{task}-{language}", *sides)
    own = {"tests": {"rated": {"pairs": data() / "mirror/wordsim353.tsv"}}}
    yield Case("task/pairs-en", partial(score, inputs.vectors(language="en"), "en", [], own))
    yield Case("command/score", partial(command, "score", inputs.vectors(), "--language", "sv"))
    tenfold = Input("tenfold.vec", partial(write_copies, inputs.vectors(), 10))
    for times, vectors in ((1, inputs.vectors()), (10, tenfold)):
        yield Case(f"scale/score-{times}", *in_a_study(vectors, "sv", {}))
    yield from text_cases(inputs)


def text_cases(inputs: Inputs) -> Iterator[Case]:
    def sides(judge: partial[Figures], model: Input) -> tuple[Any, dict[str, Any]]:
        others = {
            "plain mean": partial(judge, partial(embedded, model, "mean")),
            "TF-IDF": partial(judge, partial(tf_idf, token_pattern=r"\w+")),
            "TF-IDF of characters": partial(
                judge, partial(tf_idf, analyzer="char_wb", ngram_range=(3, 5))
            ),
        }
        return partial(judge, partial(embedded, model, "weighted")), others

    for language in ("sv", "en"):
        judge = partial(rated_sentences, language)
        yield Case(f"texts/sentences-{language}", *sides(judge, general(inputs, language)))
    abstracts = Input("scifact.npz", partial(train_on_abstracts))
    yield Case("texts/scifact", *sides(partial(scifact), abstracts))
    whole, small = general(inputs), compact(inputs)
    others = {"whole": partial(on_words_of, whole, small)}
    yield Case("texts/compact", partial(on_words_of, small, small), others)


Encode = Callable[[list[str]], Any]


def embedded(file: Path, pooling: str, texts: list[str]) -> Any:
    from sklearn.preprocessing import normalize

    from ordrum import load

    return normalize(load(file).embed(texts, pooling))


def tf_idf(texts: list[str], **keys: Any) -> Any:
    from scipy.sparse import csr_array
    from sklearn.feature_extraction.text import TfidfVectorizer

    return csr_array(TfidfVectorizer(sublinear_tf=True, **keys).fit_transform(texts))


def rated_sentences(language: str, encode: Encode) -> Figures:
    """Read and score the files without the task `sentences`, so that each checks the other."""
    from scipy.stats import spearmanr

    figures = {}
    for split in ("dev", "test"):
        name = f"sweparaphrase_{split}.tsv" if language == "sv" else f"stsb-en-{split}.csv"
        lines = (data() / "mirror" / name).read_text("utf-8").splitlines()
        rows = csv.reader(lines[1:], delimiter="\t") if language == "sv" else csv.reader(lines)
        a, b, ratings = zip(*(row[-3:] for row in rows), strict=True)
        matrix = encode([*a, *b])
        cosines = (matrix[: len(a)] * matrix[len(a) :]).sum(axis=1)
        figures[split] = float(spearmanr(cosines, list(map(float, ratings))).statistic)
    return figures


def abstracts() -> dict[str, str]:
    with gzip.open(data() / "checks/scifact/corpus.jsonl.gz", "rt", encoding="utf-8") as lines:
        return {row["_id"]: f"{row['title']} {row['text']}" for row in map(json.loads, lines)}


def train_on_abstracts(path: Path) -> None:
    train_general(path, list(abstracts().values()), "en")


def scifact(encode: Encode) -> Figures:
    """Let each claim rank the abstracts."""
    import numpy as np
    from sklearn.metrics import ndcg_score
    from sklearn.utils.extmath import safe_sparse_dot

    folder, texts, relevant = data() / "checks/scifact", abstracts(), defaultdict(set)
    for line in (folder / "qrels-test.tsv").read_text().splitlines()[1:]:
        relevant[line.split()[0]].add(line.split()[1])
    queries = map(json.loads, (folder / "queries.jsonl").read_text("utf-8").splitlines())
    claims = {row["_id"]: row["text"] for row in queries if row["_id"] in relevant}
    matrix = encode([*claims.values(), *texts.values()])
    cosines = safe_sparse_dot(matrix[: len(claims)], matrix[len(claims) :].T, dense_output=True)
    truth = np.array([[text in relevant[claim] for text in texts] for claim in claims])
    return {"nDCG@10": float(ndcg_score(truth, cosines, k=10))}


def on_words_of(file: Path, small: Path) -> Figures:
    """Score SweParaphrase, and the pairs of SuperSim that the small file covers."""
    from ordrum import load, score

    vectors = load(file)
    pairs = score(vectors.first(len(load(small))), "supersim").query("split == 'all'")
    texts = score(vectors, "sentences").query("metric == 'spearman'")
    rows = [*pairs[~pairs.task.str.endswith("subwords")].itertuples(), *texts.itertuples()]
    return {f"{row.task}, {row.split}": row.value for row in rows}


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
