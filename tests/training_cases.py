"""Small training problems, and the examples in a batch as the plain statement takes them."""

import json

import numpy as np
from posterior import Example

from ordrum import Corpus, Vectors
from ordrum.corpus.text import Text
from ordrum.graphs.edges import Edges
from ordrum.training.native.backend import Problem
from ordrum.training.native.cpu.examples import GAP
from ordrum.training.native.parameters import aligned_zeros
from ordrum.training.native.slices import layout_of
from ordrum.training.settings import Settings


def text_of(ids, documents=None, words=None):
    ids = np.asarray(ids, np.int32)
    counts = np.maximum(np.bincount(ids, minlength=len(words or [])), 1)
    words = words or [f"ord{'åäöabcdefg'[i % 10]}{i}" for i in range(len(counts))]
    return Text(words, counts, ids, np.array(documents or [0, len(ids)], np.int64))


def topic_text(tokens=20_000, words=40, topics=4, length=50, seed=0):
    """Word w belongs to topic w % topics, and a document takes most words from one topic."""
    random = np.random.default_rng(seed)
    topic = np.repeat(random.integers(topics, size=tokens // length), length)
    topic = np.where(random.random(tokens) < 0.2, random.integers(topics, size=tokens), topic)
    ids = random.integers(words // topics, size=tokens) * topics + topic
    return text_of(ids, list(range(0, tokens + 1, length)))


def affixed_text(tokens):
    """Twelve words, of which each shares its beginning, its end or both with others."""
    words = [a + b for a in ("hund", "blomm", "stjärn", "ko") for b in ("arna", "lösa", "en")]
    text = text_of(np.random.default_rng(0).integers(12, size=tokens), words=[*words, "och"])
    text.counts[-1] = tokens
    return text


def corpus_of(text):
    policy = {"language": "sv", "recipe": "tokenised", "keep_case": False}
    return Corpus(text.words, text.counts, text.ids, text.documents, policy)


def save_bin(text, model, path, **settings):
    sides = {} if model.context is None else {"context": model.context}
    record = {"settings": settings}
    Vectors(
        text.words, model.word, counts=text.counts, record=record, ngrams=model.ngrams, sides=sides
    ).save(path)


def edges_of(*triples):
    a, b, weight = zip(*triples, strict=True)
    return Edges(np.array(a), np.array(b), np.array(weight, float))


def problem_of(text, edges=None, **settings):
    chosen = Settings(**{"dim": 8, "subsample": 0, **settings})
    return Problem(text, edges or Edges.none(), chosen, layout_of(text, chosen))


def random_theta(layout, scale=0.4, seed=0):
    theta = aligned_zeros(layout.rows, layout.width)
    theta[:, : layout.dim] = np.random.default_rng(seed).normal(0, scale, (layout.rows, layout.dim))
    return theta


def whole_words(layout, theta):
    """Rho on alpha in float64, with n-grams composed."""
    sides = [layout.composed_inputs(theta.copy()), layout.output_vectors(theta)]
    return np.vstack(sides[::-1] if layout.inputs else sides).astype(np.float64)


def turns(batch):
    """For each turn, each stream's target with its window and negatives."""
    noise = iter(batch.drawn)
    for at in np.flatnonzero((batch.targets != GAP).any(axis=1)):
        around = np.delete(batch.words[at - batch.window : at + batch.window + 1], batch.window, 0)
        negatives = list(next(noise))
        yield [
            (target, list(words[words != GAP]), negatives)
            for target, words in zip(batch.targets[at], around.T, strict=True)
            if target != GAP
        ]


def positions(batch):
    return [at for turn in turns(batch) for at in turn]


def examples_at(architecture, target, window, noise):
    if architecture == "cbow":
        return [Example(target, window, True), *(Example(word, window, False) for word in noise)]
    return [
        example
        for word in window
        for example in (Example(word, [target], True), Example(word, noise, False))
    ]


def authors_case(data):
    """The input of the PELP authors' check file, and what their library computed from it."""
    case = json.loads((data / "checks/pelp-posterior.json").read_text(encoding="utf-8"))
    ids = {word: index for index, word in enumerate(case["words"])}

    def vertex(edge, end):
        return ids[edge[end]] + len(ids) * (edge[f"{end}_vector"] == "context")

    case["theta"] = np.array(case["rho"] + case["alpha"])
    case["edges"] = edges_of(
        *((vertex(e, "a"), vertex(e, "b"), e["weight"]) for e in case["edges"])
    )
    case["examples"] = [
        Example(ids[e["target"]], [ids[word] for word in e["context"]], bool(e["label"]))
        for e in case["examples"]
    ]
    case["expected"] = {
        name: (part["value"], np.array(part["grad_rho"] + part["grad_alpha"]))
        for name, part in case["expected"].items()
    }
    return case


STEMS = ["hund", "blomm", "fisk", "stjärn", "vägg", "kastrull"]
ENDINGS = ["", "a", "en", "ar", "arna", "or", "ig", "lös", "ens", "het"]


def stem_sentences(count=3000, stems=STEMS, seed=0):
    """Token lists. Most words of a sentence are forms of one stem."""
    random = np.random.default_rng(seed)
    topics = np.repeat(random.integers(len(stems), size=(count, 1)), 10, axis=1)
    topics = np.where(random.random((count, 10)) < 0.1, random.permuted(topics, axis=0), topics)
    endings = random.integers(len(ENDINGS), size=(count, 10))
    return [
        [stems[stem] + ENDINGS[ending] for stem, ending in zip(*row, strict=True)]
        for row in zip(topics, endings, strict=True)
    ]
