"""Looks up the report's words and analogies in each model, so that the report loads none."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ordrum.text.languages import base_language
from ordrum.vectors.queries import ranked, row_of
from ordrum.vectors.vectors import Vectors

CANDIDATES = 300_000
NEIGHBOURS, ANSWERS, ON_THE_MAP = 8, 5, 4
DEFAULT_COUNT = 6
EVERYDAY_WORDS = {
    "sv": ["kung", "hund", "bil", "springa", "vacker", "stockholm"],
    "en": ["king", "dog", "car", "walk", "beautiful", "london"],
}
EVERYDAY_ANALOGIES = {
    "sv": [
        ("man", "kung", "kvinna"),
        ("sverige", "stockholm", "norge"),
        ("hund", "hundar", "katt"),
    ],
    "en": [("man", "king", "woman"), ("france", "paris", "italy"), ("dog", "dogs", "cat")],
}
_FREQUENT_RANKS = 100, 3200
_MAP_STEPS = 300

_Coordinates = NDArray[np.floating]


def look_up_all(
    models: Iterable[Vectors], words: list[str] | None, questions: Sequence[Sequence[str]] | None
) -> Iterator[dict[str, Any]]:
    """Look up the same words in each model. A language's first model settles the default ones."""
    asked: dict[str, list[str]] = {}
    for vectors in models:
        found = look_up(vectors, asked.get(vectors.policy.language, words), questions)
        asked[vectors.policy.language] = list(found["neighbours"])
        yield found


def look_up(
    vectors: Vectors,
    words: list[str] | None = None,
    questions: Sequence[Sequence[str]] | None = None,
) -> dict[str, Any]:
    """Find words' neighbours, analogies' answers and a map. Unknown words get empty lists."""
    space, language = _Space(vectors), base_language(vectors.policy.language)
    words = _default_words(space, language) if words is None else words
    if questions is None:
        questions = EVERYDAY_ANALOGIES.get(language, [])
    near = {word: space.nearest([word], [1], NEIGHBOURS) for word in words}
    answers = [
        {"question": question, "answers": space.nearest(question, [-1, 1, 1], ANSWERS)}
        for question in questions
    ]
    return {"neighbours": near, "analogies": answers, "map": _map(space, near)}


class _Space:
    def __init__(self, vectors: Vectors) -> None:
        self._vectors = vectors
        self._candidates = vectors if vectors.is_alphabetical else vectors.first(CANDIDATES)
        self.words, self.fold = self._candidates.words, vectors.fold

    def knows(self, *words: str) -> bool:
        return all(self.query_vector(word) is not None for word in words)

    def query_vector(self, word: str) -> _Coordinates | None:
        """Return the unit vector of a word as the user typed it, or None if it is unknown."""
        row = row_of(self._vectors, word)
        return None if row is None or not self._vectors.matrix[row].any() else self._unit(row)

    def unit_vector(self, word: str) -> _Coordinates:
        return self._unit(self._vectors.rows[word])

    def nearest(
        self, words: Sequence[str], signs: list[int], count: int
    ) -> list[tuple[str, float]]:
        """Find the best answers by 3CosAdd, with only one spelling of words that differ in case."""
        if not self.knows(*words):
            return []
        target = np.array(signs, np.float32) @ np.array([self.query_vector(word) for word in words])
        rows = (row_of(self._vectors, word) for word in words)
        seen = {self.fold(self._vectors.words[row]) for row in rows if row is not None}
        answers: list[tuple[str, float]] = []
        for word, cosine in ranked(self._candidates, target):
            if len(answers) == count:
                break
            if self.fold(word) not in seen:
                seen.add(self.fold(word))
                answers.append((word, round(cosine, 4)))
        return answers

    def _unit(self, row: int) -> _Coordinates:
        vector: _Coordinates = self._vectors.matrix[row]
        return vector / np.linalg.norm(vector)


def _default_words(space: _Space, language: str) -> list[str]:
    """Choose everyday words to show, and replace unknown ones by words of falling frequency."""
    chosen = list(EVERYDAY_WORDS.get(language, []))
    known = sum(map(space.knows, chosen))
    last = min(_FREQUENT_RANKS[1], len(space.words))
    first = min(_FREQUENT_RANKS[0], last // 4 + 1)
    for rank in np.geomspace(first, last, DEFAULT_COUNT, endpoint=False)[known:]:
        rarer = islice(space.words, int(rank) - 1, None)
        fresh = (word for word in rarer if word.isalpha() and word not in chosen)
        chosen += islice(filter(space.knows, fresh), 1)
    return chosen


def _map(space: _Space, near: dict[str, list[tuple[str, float]]]) -> list[dict[str, Any]]:
    """Place the words and their closest neighbours in a plane, each once."""
    points: dict[str, tuple[str, str, _Coordinates | None]] = {}
    for word in filter(space.knows, near):
        points.setdefault(space.fold(word), (word, word, space.query_vector(word)))
    for word, neighbours in near.items():
        for other, _ in neighbours[:ON_THE_MAP]:
            points.setdefault(space.fold(other), (other, word, space.unit_vector(other)))
    if not points:
        return []
    places = flatten(np.array([vector for *_, vector in points.values()], np.float64))
    return [
        {"word": word, "near": chosen, "x": x, "y": y}
        for (word, chosen, _), (x, y) in zip(points.values(), places.round(4).tolist(), strict=True)
    ]


def flatten(vectors: _Coordinates) -> _Coordinates:
    """Project vectors to a plane by metric MDS (SMACOF), from their two principal components."""
    wanted = _distances(vectors)
    left, sizes, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    places = np.zeros((len(vectors), 2))
    places[:, : len(sizes[:2])] = left[:, :2] * sizes[:2]
    for _ in range(_MAP_STEPS):
        apart = _distances(places)
        pulls = np.divide(wanted, apart, out=np.zeros_like(apart), where=apart > 1e-9)
        places = (pulls.sum(axis=1, keepdims=True) * places - pulls @ places) / len(places)
    return places


def _distances(points: _Coordinates) -> _Coordinates:
    distances: _Coordinates = np.linalg.norm(points[:, None] - points[None], axis=2)
    return distances
