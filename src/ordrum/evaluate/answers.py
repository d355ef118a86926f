"""Which analogy questions some vectors get right."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from itertools import islice
from operator import itemgetter
from typing import TYPE_CHECKING

import numpy as np

from ordrum.evaluate.analogy_search import answers_win
from ordrum.evaluate.lookup import WordVectors, known_vectors, spelling_in, with_unseen
from ordrum.testsets.analogies import Question

if TYPE_CHECKING:
    from ordrum.vectors.vectors import Vectors

CANDIDATES = 300_000

QuestionWords = tuple[str | None, ...]
AnswersByMethod = dict[str, list[int]]
"""The covered questions' `id`, and 0 or 1 for each by `3cosadd` and by `3cosmul`."""


def lacks_candidates(vectors: "Vectors") -> bool:
    """Whether it is unknown which words are the most frequent, and that matters."""
    return len(vectors) > CANDIDATES and vectors.is_alphabetical


def answer_all(
    vectors: "Vectors", questions: Sequence[Question]
) -> tuple[AnswersByMethod, AnswersByMethod | None]:
    """With the known words alone, and with n-gram vectors for unseen ones if there are n-grams."""
    if lacks_candidates(vectors):
        return answer({}, {}, vectors), None
    spell = cache(partial(spelling_in, vectors))
    spelled = {place: tuple(map(spell, q.words)) for place, q in enumerate(questions)}
    needed = {word for words in spelled.values() for word in words if word}
    ranks = {word: vectors.index.get(vectors.policy.spelling(word), CANDIDATES) for word in needed}
    candidates = [word for word, rank in ranks.items() if rank < CANDIDATES]
    frequent, composed = known_vectors(vectors, candidates), with_unseen(vectors, needed)
    # The answer must be a candidate already: adding it would tell the model where to look.
    possible = {place: words for place, words in spelled.items() if words[3] in frequent}
    with_ngrams = None if composed is None else answer(possible, composed, vectors)
    return answer(spelled, frequent, vectors), with_ngrams


def answer(
    spelled: Mapping[int, QuestionWords], known: WordVectors, vectors: "Vectors"
) -> AnswersByMethod:
    rows: dict[str | None, int] = {word: row for row, word in enumerate(sorted(known))}
    covered = [place for place, words in spelled.items() if all(map(rows.__contains__, words))]
    if not covered:
        return {"id": [], "3cosadd": [], "3cosmul": []}
    questions = np.array([itemgetter(*spelled[place])(rows) for place in covered], np.int32)
    fold = vectors.fold if vectors.policy.ignores_case else str
    label_of = {fold(word): row for row, word in enumerate(sorted(known))}
    own = np.array([label_of[fold(word)] for word in sorted(known)], np.int32)
    labels = np.array([label_of.get(fold(w), -1) for w in islice(vectors, CANDIDATES)], np.int32)
    words = np.array([known[word] for word in sorted(known)], np.float32)
    # The answer's own vector plays no part, so its label can stand for it.
    questions[:, 3] = own[questions[:, 3]]
    won = answers_win(words, questions, own[questions], vectors.matrix[:CANDIDATES], labels)
    add, mul = won.astype(int).tolist()
    return {"id": covered, "3cosadd": add, "3cosmul": mul}
